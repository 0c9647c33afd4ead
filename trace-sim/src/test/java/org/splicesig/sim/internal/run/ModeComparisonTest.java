package org.splicesig.sim.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Fixtures;
import org.splicesig.sim.KeySpec;
import org.splicesig.sim.Network;
import org.splicesig.sim.Playback;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.Timebase;
import org.splicesig.sim.Tuning;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.trace.Trace;
import org.splicesig.splice.SigningMode;

class ModeComparisonTest {
  private static final Costs COSTS = Fixtures.costs(Fixtures.MS, 2 * Fixtures.MS, 5000);
  private static final FederationModel FEW_PEERS =
      new FederationModel(
          4,
          3,
          FederationModel.FanOut.MEMBERS,
          60,
          true,
          null,
          16,
          FederationModel.Hint.DESTINATION);
  private static final Network ROUGH = new Network(0.1, 0.2, 200, 0.1);

  private static Trace trace;

  @BeforeAll
  static void generate() throws IOException {
    trace = Fixtures.wave(100, 10, 1);
  }

  private static ModeResult play(
      SigningMode mode, Scenario scenario, KeySpec.RootSource roots, Timebase clock)
      throws IOException {
    return ModeComparison.play(
            Experiment.of(trace, scenario),
            List.of(mode),
            Fixtures.key(roots),
            COSTS,
            clock,
            false,
            (task, done) -> {})
        .runs()
        .get(0);
  }

  private static ModeResult play(SigningMode mode, Scenario scenario) throws IOException {
    return play(mode, scenario, KeySpec.RootSource.DIGEST, Timebase.VIRTUAL);
  }

  private static Scenario scenario(Network network, long seed) {
    return new Scenario(
        new Playback(4, 1000, false, null), FEW_PEERS, network, Tuning.LIBRARY, seed);
  }

  @ParameterizedTest
  @EnumSource(SigningMode.class)
  void aDigestGivesTheSameRunAsARealKey(SigningMode mode) throws IOException {
    Scenario scenario = scenario(ROUGH, 1);
    assertThat(play(mode, scenario, KeySpec.RootSource.REAL, Timebase.VIRTUAL))
        .isEqualTo(play(mode, scenario));
  }

  @Test
  void theSeedDecidesTheRun() throws IOException {
    assertThat(play(SigningMode.SPLICED, scenario(ROUGH, 5)))
        .isEqualTo(play(SigningMode.SPLICED, scenario(ROUGH, 5)))
        .isNotEqualTo(play(SigningMode.SPLICED, scenario(ROUGH, 6)));
  }

  @ParameterizedTest
  @EnumSource(SigningMode.class)
  void everyGenuineMessageThatArrivesIsValidAndNoForgery(SigningMode mode) throws IOException {
    long sent = play(mode, scenario(Network.PERFECT, 1)).verifying().messages();
    VerifyingResult rough = play(mode, scenario(ROUGH, 1)).verifying();

    assertThat(rough.lost()).isCloseTo(sent / 10, withinPercentage(30));
    assertThat(rough.forgeries()).isCloseTo(sent / 10, withinPercentage(30));
    assertThat(rough.verified())
        .isEqualTo(sent - rough.lost())
        .isEqualTo(rough.messages() - rough.forgeries());
    assertThat(rough.wrongVerdicts()).isZero();
    assertThat(rough.failedRootChecks()).isPositive();
  }

  @Test
  void splicesSaveChecksAsFarAsTheirHintReaches() throws IOException {
    Scenario slower =
        new Scenario(
            new Playback(4, 10, false, null), FEW_PEERS, Network.PERFECT, Tuning.LIBRARY, 1);
    List<Long> checks = new ArrayList<>();
    for (var hint :
        List.of(
            FederationModel.Hint.DESTINATION,
            FederationModel.Hint.CONVERSATION,
            FederationModel.Hint.PREVIOUS)) {
      FederationModel lazy =
          new FederationModel(4, 3, FederationModel.FanOut.MEMBERS, 0, false, null, 16, hint);
      checks.add(play(SigningMode.SPLICED, slower.with(lazy)).verifying().rootChecks());
    }
    checks.add(play(SigningMode.MERKLE, slower).verifying().rootChecks());

    assertThat(checks).isSorted().doesNotHaveDuplicates();
  }

  @Test
  void theRealClockPlaysTheSameMessages() throws IOException {
    Scenario scenario = scenario(ROUGH, 1);
    ModeResult real = play(SigningMode.SPLICED, scenario, KeySpec.RootSource.AUTO, Timebase.REAL);
    ModeResult virtual = play(SigningMode.SPLICED, scenario);

    assertThat(real.verifying())
        .usingRecursiveComparison()
        .comparingOnlyFields(
            "messages", "verified", "lost", "forgeries", "wrongVerdicts", "signatureBytes")
        .isEqualTo(virtual.verifying());
    assertThat(real.signing().service().latencyMs().count())
        .isEqualTo(virtual.signing().messages());
  }

  @Test
  void aTraceWithOneUserIsSentWhole() throws IOException {
    Trace alone = Fixtures.read(Fixtures.HEADER + "0,a,r,1\n5,a,r,1\n");
    Experiment experiment =
        Experiment.of(alone, Fixtures.scenario(Playback.AS_RECORDED, FederationModel.PAPER));

    assertThat(experiment.widened()).isTrue();
    assertThat(experiment.traffic().incoming()).toIterable().hasSize(2);
  }
}
