package org.splicesig.sim.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Fixtures;
import org.splicesig.sim.Playback;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.internal.report.ReplayReport;
import org.splicesig.sim.internal.run.Experiment;
import org.splicesig.sim.internal.run.ModeComparison;
import org.splicesig.sim.internal.run.SigningResult;

class ClockTickTest {
  private static final FederationModel ONE_SERVER =
      new FederationModel(
          1,
          1,
          FederationModel.FanOut.EVERYTHING,
          60,
          true,
          0.0,
          0,
          FederationModel.Hint.DESTINATION);
  private static final Scenario WHOLE = Fixtures.scenario(Playback.AS_RECORDED, ONE_SERVER);

  /** Five minutes of eight messages a second, at random, as a clock with this tick records them. */
  private static String recorded(long tickMillis) {
    return new SplittableRandom(1)
        .longs(2400, 0, 300_000)
        .mapToObj(millis -> millis / tickMillis * tickMillis + ",a,r,1\n")
        .collect(Collectors.joining("", Fixtures.HEADER, ""));
  }

  private static List<Long> times(Trace trace) {
    return IntStream.range(0, trace.rows().size()).mapToObj(trace.rows()::micros).toList();
  }

  @ParameterizedTest
  @ValueSource(longs = {10, 250, 1000, 5000, 60_000})
  void aCoarseClockGivesWhatAFineOneWould(long tickMillis) throws IOException {
    ModeComparison fine = Fixtures.play(Fixtures.read(recorded(1)), WHOLE, 10.0);
    ModeComparison coarse = Fixtures.play(Fixtures.read(recorded(tickMillis)), WHOLE, 10.0);
    SigningResult truth = fine.runs().get(0).signing();
    SigningResult estimate = coarse.runs().get(0).signing();

    assertThat(coarse.experiment().trace().tickMicros()).isEqualTo(1000 * tickMillis);
    assertThat(estimate.messages()).isEqualTo(2400);
    assertThat(estimate.rootSignatures()).isCloseTo(truth.rootSignatures(), withinPercentage(4));
    assertThat(estimate.service().latencyMs().p99())
        .isCloseTo(truth.service().latencyMs().p99(), withinPercentage(4));
    assertThat(ReplayReport.of(coarse).text()).contains("clock ticks every");
    assertThat(ReplayReport.of(fine).text()).doesNotContain("clock ticks every");
  }

  @Test
  void theSeedDecidesTheSpreadAndNoMessagePassesALaterOne() throws IOException {
    // A row's size is its second, and one row is from a finer clock.
    StringBuilder csv = new StringBuilder(Fixtures.HEADER + "7001,a,r,7001\n");
    IntStream.range(0, 300).forEach(i -> csv.append("%d,a,r,%<d\n".formatted(i % 30 * 1000)));
    Trace trace = Fixtures.read(csv.toString());
    Trace spread = ClockTick.spread(trace, 1);

    assertThat(trace.tickMicros()).isEqualTo(1_000_000);
    assertThat(IntStream.range(0, 301).map(spread.rows()::bytes)).isSorted();
    assertThat(times(spread))
        .isSorted()
        .isEqualTo(times(ClockTick.spread(trace, 1)))
        .isNotEqualTo(times(ClockTick.spread(trace, 2)));
  }

  @Test
  void aCounterInTheLastDigitsIsNoFinerClock() throws IOException {
    Trace slack =
        Fixtures.read("ts,user\n1767225600.000100,a\n1767225600.000200,a\n1767225607.000100,a\n");

    assertThat(slack.tickMicros()).isEqualTo(1_000_000);
    assertThat(Experiment.of(slack, WHOLE).spread()).isTrue();
  }

  @Test
  void timesThatAllDifferAreKeptUnlessTheyAreFolded() throws IOException {
    Trace trace = Fixtures.read("time_s,user\n0,a\n1,a\n3600,a\n");
    Scenario folded = Fixtures.scenario(new Playback(1, 1, true, null), ONE_SERVER);

    assertThat(Experiment.of(trace, WHOLE).spread()).isFalse();
    assertThat(Experiment.of(trace, folded).spread()).isTrue();
  }

  @Test
  void aMinutesMessagesAreNotOneSecondsPeak() throws IOException {
    assertThat(TraceStats.of(Fixtures.read(recorded(60_000))).peakPerSecond()).isBetween(8, 10);
  }
}
