package org.splicesig.sim.internal.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.splicesig.sim.Fixtures.MS;

import java.io.IOException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Fixtures;
import org.splicesig.sim.Playback;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.model.TraceTraffic;
import org.splicesig.sim.internal.run.ServerSetup;
import org.splicesig.splice.SigningMode;

class GatewayModelTest {
  private static final Scenario ONE_SERVER =
      Fixtures.scenario(
          Playback.AS_RECORDED,
          new FederationModel(
              1,
              1,
              FederationModel.FanOut.EVERYTHING,
              60,
              true,
              0.0,
              0,
              FederationModel.Hint.DESTINATION));

  /** Plays messages of 100 bytes in one conversation, with a key of 30 ms and 10 calls a second. */
  private static GatewayEstimate play(SigningMode mode, int rootBytes, int messages, long gapMillis)
      throws IOException {
    StringBuilder csv = new StringBuilder(Fixtures.HEADER);
    LongStream.range(0, messages).forEach(i -> csv.append(i * gapMillis).append(",a,r,100\n"));
    var free = new Costs.ByMode(0, 0, 0);
    var costs = new Costs("fixed", "any", rootBytes, 30 * MS, 0, 0, 0, free, free);
    return GatewayModel.play(
        ServerSetup.virtual(mode, ONE_SERVER, costs, 10.0, false),
        new TraceTraffic(Fixtures.read(csv.toString()), ONE_SERVER),
        done -> {});
  }

  @Test
  void aMessageThatJustMissesABatchWaitsForTwoTurnsOfTheKey() throws IOException {
    GatewayEstimate busy = play(SigningMode.SPLICED, 64, 2000, 5);

    assertThat(busy.latencyMs().p99()).isCloseTo(200, withinPercentage(3));
    assertThat(busy.rootSignatures()).isBetween(100L, 104L);
    assertThat(busy.overloaded()).isFalse();
    assertThat(play(SigningMode.SIMPLE, 64, 2000, 5).overloaded()).isTrue();
  }

  @Test
  void aQuietGatewayAlsoSignsItsSealsAndACheckEachIdleMinute() throws IOException {
    GatewayEstimate hourly = play(SigningMode.SPLICED, 64, 25, 3_600_000);

    assertThat(hourly.sealRounds()).isEqualTo(25);
    assertThat(hourly.keyChecks()).isBetween(24 * 58L, 24 * 60L);
    assertThat(hourly.rootSignatures()).isEqualTo(25 + 25 + hourly.keyChecks());
  }

  @Test
  void aBusyGatewaySealsEarly() throws IOException {
    assertThat(play(SigningMode.MERKLE, 64, 70_000, 1).sealRounds()).isEqualTo(3);
  }

  @Test
  void theLinkCarriesEveryRootAndTheStoreOnlyThoseOfItsLastSeals() throws IOException {
    // 30 rounds of 20 messages fill two blocks, and start a third.
    GatewayEstimate small = play(SigningMode.SPLICED, 200, 600, 30_010);
    GatewayEstimate large = play(SigningMode.SPLICED, 1200, 600, 30_010);

    assertThat(large.rootSignatures()).isEqualTo(630);
    assertThat(large.linkBytes() - small.linkBytes()).isEqualTo(630 * 1000);
    assertThat(large.keptBytes() - small.keptBytes()).isEqualTo(3 * 1000);
  }
}
