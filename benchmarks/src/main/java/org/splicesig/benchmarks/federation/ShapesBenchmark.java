package org.splicesig.benchmarks.federation;

import static com.google.common.base.Preconditions.checkArgument;
import static org.splicesig.benchmarks.gateway.Part.report;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.splicesig.benchmarks.gateway.Load;

/** The loads that users have, on this build's gateways and on those of release 0.1.0. */
final class ShapesBenchmark {
  static final SendLoad MIXED = new SendLoad(100, 64, /* ids= */ true, 1000, /* bundles= */ true);
  static final SendLoad SINGLE = new SendLoad(1, 256, /* ids= */ true);

  private static final int UNTIMED = 2000;
  private static final int TIMED = 1000;

  private ShapesBenchmark() {}

  /** The release has no bundles, so it is asked in its own format. */
  static void compare(String part, SendLoad shape, String targets)
      throws IOException, InterruptedException {
    Path baseline = Path.of(System.getProperty("baseline", "the release's benchmarks.jar"));
    checkArgument(Files.exists(baseline), "there is no %s", baseline);
    try (var earlier = new LinkedGateways("", "-cp", baseline.toString());
        var current = new LinkedGateways("")) {
      var release = new Contender(earlier, shape.withoutBundles(), /* seals= */ false);
      var build = new Contender(current, shape, /* seals= */ true);
      Contender.race(release, build);
      for (Contender each : List.of(release, build)) {
        report(
            "%s, %s: %,.0f messages/s, %,d to a batch, %.1f bytes on the link beside each body, %.0f us of a core",
            part,
            each == release ? "the release" : shape,
            each.flow().rate(),
            each.flow().messages() / each.flow().batches(),
            each.flow().overhead(),
            each.microsEach());
      }
      report(
          "%s: %.2f times the release (%s)",
          part, build.flow().rate() / release.flow().rate(), targets);
    }
  }

  /** Times one message at a time, from its send to a reader who is already waiting. */
  static void idle() throws IOException, InterruptedException {
    var shape = new SendLoad(1, 1, /* ids= */ true);
    ExecutorService waiter = Executors.newSingleThreadExecutor();
    List<Double> millis = new ArrayList<>();
    try (var pair = new LinkedGateways("")) {
      String conversation = pair.newConversation();
      var reader = new CheckingReader(pair.receiver, conversation, shape);
      try (var load = new Load(pair.sender.address(), pair.sources(conversation, shape))) {
        for (int sent = 1; sent <= UNTIMED + TIMED; sent++) {
          long total = sent;
          Future<Long> heard =
              waiter.submit(
                  () -> {
                    reader.readTo(total, 1);
                    return System.nanoTime();
                  });
          Thread.sleep(sent > UNTIMED ? 20 : 1);
          long start = System.nanoTime();
          load.saturate(1);
          millis.add((heard.get() - start) / 1e6);
        }
      }
    } catch (ExecutionException e) {
      throw new IOException("reading failed", e);
    } finally {
      waiter.shutdown();
    }
    Map<Integer, Double> at =
        Quantiles.percentiles().indexes(50, 99).compute(millis.subList(UNTIMED, millis.size()));
    report(
        "idle: from a send to a waiting reader, p50 %.1f ms and p99 %.1f ms",
        at.get(50), at.get(99));
  }
}
