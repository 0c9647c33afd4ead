package org.splicesig.benchmarks.federation;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.splicesig.benchmarks.gateway.Part.report;

import com.google.common.io.Closer;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.benchmarks.gateway.Part;
import org.splicesig.federation.trust.Peer;
import org.splicesig.gateway.Letter;
import org.splicesig.gateway.PageRequest;

/**
 * The soak of docs/federation.md. One gateway lives throughout, since a process that starts afresh
 * shows no leak, and writes to and reads from two peers that are killed at random.
 */
public final class Soak {
  private static final Duration SAMPLE_EVERY = Duration.ofSeconds(4);

  /** The heap is resident from the start, so that RSS moves only with what lies outside it. */
  private static final String[] SURVIVOR = {
    "-Xms256m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC", "-XX:MarkSweepDeadRatio=0"
  };

  private static final String[] VICTIM = {
    "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"
  };

  /** A gateway that has not started, as its peers must know it. */
  private record Planned(String origin, SigningKey key, LinkProxy door) {
    Member start(Closer closer, String[] jvmOptions, Planned... peers) throws IOException {
      List<Peer> known = Arrays.stream(peers).map(Planned::peer).toList();
      var process = closer.register(new GatewayProcess(origin, key, "", known, jvmOptions));
      // The door shuts first, so that nobody is led to a port that the gateway has given up.
      closer.register(door::refuse);
      return new Member(origin, process, door);
    }

    Peer peer() {
      return new Peer(origin, door.url(), List.of(), List.of(key.verifyingKey()));
    }
  }

  private final Closer closer;
  private final TrustedKeys keys = TrustedKeys.empty();
  private final List<Footprint> samples = new ArrayList<>();

  private Soak(Closer closer) {
    this.closer = closer;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Map<String, Integer> options = new HashMap<>(Map.of("--minutes", 10, "--seed", 1));
    for (int i = 0; i < arguments.length; i += 2) {
      Integer value = i + 1 < arguments.length ? Ints.tryParse(arguments[i + 1]) : null;
      if (value == null || value < 1 || options.replace(arguments[i], value) == null) {
        System.err.println("usage: benchmarks/soak [--minutes N] [--seed S], each from 1");
        System.exit(2);
      }
    }
    Closer closer = Closer.create();
    boolean flat;
    try (closer) {
      flat =
          new Soak(closer)
              .run(
                  Duration.ofMinutes(options.getOrDefault("--minutes", 0)),
                  new SplittableRandom(options.getOrDefault("--seed", 0)));
    }
    System.exit(flat ? 0 : 1);
  }

  private Planned plan(String origin, Algorithm algorithm) throws IOException {
    SigningKey key = SigningKey.generate(algorithm);
    keys.add(origin, key.verifyingKey());
    return new Planned(origin, key, closer.register(new LinkProxy()));
  }

  private boolean run(Duration length, SplittableRandom random)
      throws IOException, InterruptedException {
    Planned a = plan("a.example", Algorithm.ED25519);
    // Their large root signatures soon fill the survivor's cache of roots.
    Planned b = plan("b.example", Algorithm.ML_DSA_65);
    Planned c = plan("c.example", Algorithm.ML_DSA_65);
    Member survivor = a.start(closer, SURVIVOR, b, c);
    List<Member> victims = List.of(b.start(closer, VICTIM, a), c.start(closer, VICTIM, a));

    runTogether(
        victims.stream()
            .<Part>map(victim -> () -> prime(victim, survivor, Flatness.ROOTS / victims.size()))
            .toList());

    long until = System.nanoTime() + length.toNanos();
    List<Part> jobs = new ArrayList<>();
    List<MemberTraffic> traffic = new ArrayList<>();
    traffic.add(new MemberTraffic(survivor, victims, 3, 200));
    for (Member victim : victims) {
      traffic.add(new MemberTraffic(victim, List.of(survivor), 5, 10));
      SplittableRandom own = random.split();
      jobs.add(() -> victim.harass(own, until));
    }
    Verifier verifier = Verifier.of(keys);
    for (MemberTraffic each : traffic) {
      jobs.add(() -> each.write(until));
      each.readers().forEach(reader -> jobs.add(() -> each.read(reader, verifier, until)));
    }
    jobs.add(() -> sample(survivor, until));
    runTogether(jobs);

    report(
        "%d kills; %,d messages were acknowledged, and each was read once and in order",
        victims.stream().mapToInt(Member::kills).sum(),
        traffic.stream().mapToLong(MemberTraffic::acknowledged).sum());
    return judge();
  }

  /**
   * Each message is read before the next is sent, so each leaves a checked root with the reader.
   */
  private static void prime(Member author, Member reader, int roots)
      throws IOException, InterruptedException {
    String conversation = "priming " + author.origin;
    PageRequest request = PageRequest.first().waitUpTo(Duration.ofMinutes(1));
    for (int i = 0; i < roots; i++) {
      Letter letter = Letter.of(Message.of(new byte[0], conversation), List.of(reader.origin));
      author.call(client -> client.send(letter));
      PageRequest asked = request;
      request = request.after(reader.call(client -> client.read(conversation, asked)).next());
    }
  }

  /** Returns when all are done, or throws as soon as one fails. */
  private static void runTogether(List<Part> jobs) throws IOException, InterruptedException {
    ExecutorService threads = Executors.newCachedThreadPool();
    var results = new ExecutorCompletionService<Part>(threads);
    try {
      for (Part job : jobs) {
        var unused =
            results.submit(
                () -> {
                  job.measure();
                  return job;
                });
      }
      for (int left = jobs.size(); left > 0; left--) {
        results.take().get();
      }
    } catch (ExecutionException e) {
      throw new IOException("the soak failed", e.getCause());
    } finally {
      threads.shutdownNow();
    }
  }

  private void sample(Member survivor, long until) throws IOException, InterruptedException {
    System.err.println("seconds\theap\trss\tthreads\tdescriptors\tsigned\troot_checks");
    long start = System.nanoTime();
    for (long due = start; until - due > 0; due += SAMPLE_EVERY.toNanos()) {
      NANOSECONDS.sleep(due - System.nanoTime());
      Footprint now = Footprint.of(survivor.process);
      samples.add(now);
      System.err.printf(
          "%s\t%s\t%s\t%s\t%s\t%s\t%s%n",
          NANOSECONDS.toSeconds(System.nanoTime() - start),
          now.heap(),
          now.resident(),
          now.threads(),
          now.descriptors(),
          now.signed(),
          now.rootChecks());
    }
  }

  private boolean judge() {
    var flatness = new Flatness(samples);
    if (!flatness.isLongEnough()) {
      report("memory is not judged: a half of the run did not fill a tree; give it longer");
      return false;
    }
    for (Flatness.Peaks peaks : flatness.peaks()) {
      report(
          "%s: peak %.1f in the first half and %.1f in the second (margin %d): %s",
          peaks.name(),
          (double) peaks.earlier() / peaks.unit(),
          (double) peaks.later() / peaks.unit(),
          peaks.margin() / peaks.unit(),
          peaks.isFlat() ? "flat" : "GROWING");
    }
    return flatness.peaks().stream().allMatch(Flatness.Peaks::isFlat);
  }
}
