package org.splicesig.cli.demo;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.Verdict;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.Progress;
import org.splicesig.cli.Session;
import org.splicesig.cli.lines.LineReader;
import org.splicesig.splice.SigningMode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code splicesig demo}. */
@Command(
    name = "demo",
    description =
        "Sign and verify a text in every mode, show the speed, federate it, and recover from a stolen key.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class DemoCommand implements Callable<Integer> {
  private static final String DEFAULT_TEXT = "harbour.txt";
  private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(70);
  private static final int WARM_UP_TURNS = 4;
  private static final int TURNS = 7;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @Spec private CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "Each line is a message. Default: a made-up chat that comes with splicesig.")
  private @Nullable Path file;

  DemoCommand() {}

  @Override
  public Integer call() throws IOException {
    Session session = Session.of(spec);
    Sample sample = readSample(session);
    session.print(DemoPage.introduction(sample));
    List<ModeTimer> trials = new ArrayList<>();
    for (Algorithm algorithm : List.of(Algorithm.ED25519, Algorithm.ML_DSA_65)) {
      SigningKey key = SigningKey.generate(algorithm);
      for (SigningMode mode : SigningMode.values()) {
        trials.add(new ModeTimer(key, mode, /* bundled= */ false));
      }
      trials.add(new ModeTimer(key, SigningMode.SPLICED, /* bundled= */ true));
    }
    var spliced = new ModeTimer(trials.get(0).key(), SigningMode.SPLICED, /* bundled= */ false);
    boolean caught = showChange(spliced, sample, session);

    List<ModeTimes> tallies = measure(trials, sample, session);
    session.print(DemoPage.heading());
    for (int i = 0; i < trials.size(); i++) {
      session.print(DemoPage.row(trials.get(i), tallies.get(i)));
    }
    ModeTimes total = tallies.stream().reduce(ModeTimes::plus).orElseThrow();
    session.print(DemoPage.notes(sample, total, provider(trials)));
    boolean relayed = showRelay(sample, session);
    boolean recovered = showTheft(sample, session);
    return caught && total.valid() == total.messages() && relayed && recovered
        ? ExitStatus.OK
        : ExitStatus.NOT_VALID;
  }

  private static String provider(List<ModeTimer> trials) {
    return trials.stream()
        .map(trial -> trial.key().provider())
        .distinct()
        .collect(joining(" and "));
  }

  private static boolean showRelay(Sample sample, Session session) throws IOException {
    session.print(DemoPage.relayHeading());
    SigningKey key = SigningKey.generate(Algorithm.ED25519);
    ForwardingDemo.Outcome outcome =
        new ForwardingDemo(key, key.verifyingKey(), PATIENCE)
            .run(sample.excerpt(), temporaryFolder());
    session.print(DemoPage.relay(sample, outcome));
    return outcome.succeeded();
  }

  private static boolean showTheft(Sample sample, Session session) throws IOException {
    session.print(DemoPage.theftHeading());
    TheftDemo.Outcome outcome = new TheftDemo(PATIENCE).run(sample.excerpt(), temporaryFolder());
    session.print(DemoPage.theft(outcome));
    return outcome.succeeded();
  }

  private static Path temporaryFolder() {
    return Path.of(System.getProperty("java.io.tmpdir"));
  }

  /** The trials take turns, so that the last gains no more from the compiler than the first. */
  private static List<ModeTimes> measure(List<ModeTimer> trials, Sample sample, Session session) {
    ModeTimes[] tallies = new ModeTimes[trials.size()];
    try (Progress progress = Progress.start(session, "measuring")) {
      for (int turn = 0; turn < TURNS; turn++) {
        for (int i = 0; i < tallies.length; i++) {
          progress.show((turn + (double) i / tallies.length) / TURNS, () -> "");
          ModeTimes tally = trials.get(i).run(sample, TURN_NANOS, System::nanoTime);
          tallies[i] = turn <= WARM_UP_TURNS ? tally : tallies[i].plus(tally);
        }
      }
    }
    return List.of(tallies);
  }

  private Sample readSample(Session session) throws IOException {
    if (file != null) {
      try (LineReader lines = LineReader.open(file, session)) {
        return Sample.read(lines);
      }
    }
    try (InputStream text = requireNonNull(DemoCommand.class.getResourceAsStream(DEFAULT_TEXT));
        LineReader lines = LineReader.of(text, "a made-up chat")) {
      return Sample.read(lines);
    }
  }

  /** Changes one bit of the first line that has any, and returns whether that was caught. */
  private static boolean showChange(ModeTimer trial, Sample sample, Session session)
      throws IOException {
    int index =
        IntStream.range(0, sample.lines().size())
            .filter(i -> sample.message(i).length > 0)
            .findFirst()
            .orElse(0);
    byte[] signed = sample.message(index);
    byte[] changed = signed.length == 0 ? new byte[] {' '} : signed.clone();
    changed[0] ^= 1;
    Verdict onSigned = trial.verdictOn(signed, sample, index);
    Verdict onChanged = trial.verdictOn(changed, sample, index);
    session.print(DemoPage.change(signed, onSigned, changed, onChanged));
    return onSigned.isValid() && !onChanged.isValid();
  }
}
