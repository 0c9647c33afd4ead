package org.splicesig.sim.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.SpliceHint;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Fixtures;
import org.splicesig.sim.Network;
import org.splicesig.sim.Playback;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.Tuning;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.model.Post;
import org.splicesig.sim.internal.model.SteadyTraffic;
import org.splicesig.sim.internal.model.Traffic;
import org.splicesig.sim.internal.model.VerifierEvent;
import org.splicesig.splice.SigningMode;

/** Small cases whose every figure can be worked out by hand, and one from queueing theory. */
class QueueingTest {
  private static final long MS = Fixtures.MS;
  private static final long SECOND = 1000 * MS;
  private static final Scenario ONE_PEER =
      Fixtures.scenario(
          Playback.AS_RECORDED,
          new FederationModel(
              2,
              1,
              FederationModel.FanOut.MEMBERS,
              60,
              true,
              0.0,
              0,
              FederationModel.Hint.DESTINATION));

  private static Replay steady(
      SigningMode mode, Costs costs, Double quota, double rate, long seconds, boolean even) {
    return new Replay(
        ServerSetup.virtual(mode, ONE_PEER, costs, quota, false),
        new SteadyTraffic(rate, seconds * SECOND, even, 10, 1, ONE_PEER));
  }

  @Test
  void randomArrivalsWaitAsAnMD1QueueSays() {
    Replay replay = steady(SigningMode.SIMPLE, Fixtures.costs(MS, MS, 0), null, 500, 60, false);

    // At a load of 1/2 the mean wait is half the service time.
    assertThat(replay.sign(done -> {}).service().latencyMs().mean()).isCloseTo(1.5, within(0.05));
    assertThat(replay.verify(done -> {}).service().latencyMs().mean()).isCloseTo(1.5, within(0.05));
  }

  @Test
  void overloadBeginsWhenAMessageHasWaitedASecond() {
    Replay replay = steady(SigningMode.MERKLE, Fixtures.costs(MS, 10 * MS, 0), null, 125, 10, true);
    QueueTimings verifier = replay.verify(done -> {}).service();

    // Waits grow by a quarter of a second in a second: the message of 4 s is not done at 5 s.
    assertThat(verifier.overloadBeganS()).isCloseTo(5, within(0.1));
    assertThat(verifier.backlog().get(verifier.backlog().size() - 1).waiting())
        .isCloseTo(250, within(2L));
    assertThat(verifier.latencyMs().max()).isCloseTo(2500, within(20.0));
  }

  @Test
  void aSlowKeyMakesLargerBatchesAndIsNotOverload() {
    SigningResult signing =
        steady(SigningMode.MERKLE, Fixtures.costs(2 * SECOND, 0, 0), null, 100, 60, true)
            .sign(done -> {});

    assertThat(signing.batchSize().p50()).isEqualTo(200);
    assertThat(signing.service().latencyMs().mean()).isCloseTo(3000, within(20.0));
    assertThat(signing.service().overloaded()).isFalse();
  }

  @Test
  void aQuotaIsKeptEvenWhenTheQueueFills() {
    SigningResult signing =
        steady(SigningMode.SIMPLE, Fixtures.costs(0, 0, 0), 1.0, 70_000, 1, true).sign(done -> {});

    assertThat(signing.messages()).isGreaterThan(65_536);
    assertThat(signing.service().latencyMs().max() / 1000)
        .isCloseTo((double) signing.messages(), withinPercentage(1));
  }

  @ParameterizedTest
  @CsvSource({"true, 5, 1", "false, 0, 1"})
  void aLoginForcesTheBacklogWithOneCheck(boolean loginForce, int forced, int checks) {
    Scenario scenario =
        new Scenario(
            Playback.AS_RECORDED,
            new FederationModel(
                2,
                1,
                FederationModel.FanOut.MEMBERS,
                60,
                loginForce,
                0.0,
                3,
                FederationModel.Hint.DESTINATION),
            Network.PERFECT,
            new Tuning(60_000, false, 1000),
            1);
    Traffic traffic =
        new Traffic() {
          @Override
          public long durationNanos() {
            return 20 * SECOND;
          }

          @Override
          public Iterator<Post> outgoing() {
            return Collections.emptyIterator();
          }

          @Override
          public Iterator<Post> incoming() {
            return LongStream.range(0, 5)
                .mapToObj(i -> new Post(i * SECOND, 0, 7, 10, false, List.of(SpliceHint.of(0))))
                .iterator();
          }

          @Override
          public Iterator<VerifierEvent.Attendance> attendance() {
            return List.of(new VerifierEvent.Attendance(10 * SECOND, 7, true)).iterator();
          }
        };
    ServerSetup setup =
        ServerSetup.virtual(
            SigningMode.SPLICED, scenario, Fixtures.costs(0, 2 * MS, 0), null, false);
    VerifyingResult result = new Replay(setup, traffic).verify(done -> {});

    assertThat(result.verified()).isEqualTo(5);
    assertThat(result.forced()).isEqualTo(forced);
    assertThat(result.rootChecks()).isEqualTo(checks);
    assertThat(result.service().latencyMs().max()).isCloseTo(loginForce ? 2 : 0, within(0.01));
  }
}
