package org.splicesig.sim.internal.flood;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.splicesig.sim.Network;
import org.splicesig.sim.SimReport;
import org.splicesig.sim.internal.report.FloodReport;

/** With costs that are given, so that nothing is timed. */
class FloodTest {
  private static final Flood FLOOD = new Flood(new Network(0, 0, 0, 9), 1);
  private static final Flood.Result RESULT =
      FLOOD.play(
          "toy",
          List.of(new CheckCosts("late", 64, 100, 100, 0), new CheckCosts("early", 64, 100, 10, 0)),
          done -> {});

  /** A message and its nine forgeries are one job of fixed length, so the queue is M/D/1. */
  private static double meanMillis(double jobMillis, double load) {
    return jobMillis * (1 + load / (2 * (1 - load)));
  }

  @Test
  void latencyIsWhatQueueingTheorySays() {
    Flood.FloodPoint late = RESULT.curves().get(0).points().get(0);
    Flood.FloodPoint early = RESULT.curves().get(1).points().get(0);

    assertThat(late.rootsPerSecond()).isEqualTo(early.rootsPerSecond()).isEqualTo(5000);
    assertThat(late.latencyMs().count()).isCloseTo(2000, withinPercentage(10));
    assertThat(late.latencyMs().mean()).isCloseTo(meanMillis(1, 0.5), withinPercentage(10));
    assertThat(early.latencyMs().mean()).isCloseTo(meanMillis(0.19, 0.095), withinPercentage(3));
  }

  @Test
  void earlyRejectionHoldsRatesThatOverloadLateRejection() {
    assertThat(RESULT.curves().get(0).points())
        .extracting(point -> point.latencyMs() == null)
        .containsExactly(false, false, true, true);
    assertThat(RESULT.curves().get(1).points()).allMatch(point -> point.latencyMs().p99() < 10);

    SimReport report = FloodReport.of(FLOOD, List.of(RESULT));
    assertThat(report.text()).contains("90.0% of roots", "52,600 roots", "overloaded");
    assertThat(report.json()).contains("\"latency_ms\" : null", "\"reject_us\" : 10.0");
    assertThat(report.html()).contains("toy: latency of genuine messages");
  }
}
