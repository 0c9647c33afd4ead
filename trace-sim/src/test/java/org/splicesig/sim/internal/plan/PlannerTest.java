package org.splicesig.sim.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.sim.Budget;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Fixtures;
import org.splicesig.sim.KeySpec;
import org.splicesig.sim.Playback;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.Timebase;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.model.TraceTraffic;
import org.splicesig.sim.internal.model.Traffic;
import org.splicesig.sim.internal.report.PlanReport;
import org.splicesig.sim.internal.run.Experiment;
import org.splicesig.sim.internal.run.ModeComparison;
import org.splicesig.sim.internal.run.ServerSetup;
import org.splicesig.splice.SigningMode;

class PlannerTest {
  private static final long MS = Fixtures.MS;
  private static final Scenario WHOLE =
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

  @Test
  void theSearchFindsTheRateThatArithmeticGives() {
    Costs costs = Fixtures.costs(10 * MS, 4 * MS, MS);
    assertThat(limit(SigningMode.SIMPLE, QueueSide.SIGNING, costs))
        .isCloseTo(1000 / 11.0, withinPercentage(4));
    assertThat(limit(SigningMode.MERKLE, QueueSide.VERIFYING, costs))
        .isCloseTo(200, withinPercentage(4));
    // Batches grow until the root costs next to nothing, and a message's own millisecond is left.
    assertThat(limit(SigningMode.MERKLE, QueueSide.SIGNING, costs))
        .isCloseTo(1000, withinPercentage(4));
  }

  private static double limit(SigningMode mode, QueueSide side, Costs costs) {
    return new Prober(ServerSetup.virtual(mode, WHOLE, costs, null, true), side, 10, 1)
        .overloadPoint()
        .perSecond();
  }

  @Test
  void thePeakRateAllowsABurstOneSecond() throws IOException {
    // 100 at once need 100 a second. 401 over two seconds need a little more.
    StringBuilder csv = new StringBuilder(Fixtures.HEADER + "0,a,r,1\n".repeat(100));
    for (int i = 0; i <= 400; i++) {
      csv.append(60_000 + 5 * i).append(",a,r,1\n");
    }
    Traffic traffic = new TraceTraffic(Fixtures.read(csv.toString()), WHOLE);

    assertThat(PeakRate.of(traffic::outgoing)).isCloseTo(401 / 3.0, withinPercentage(0.2));
  }

  @Test
  void aMeteredKeyIsPlannedByItsQuotaAndPrice() throws IOException {
    StringBuilder csv = new StringBuilder(Fixtures.HEADER);
    IntStream.range(0, 2000).forEach(i -> csv.append(50 * i).append(",a,r,100\n"));
    KeySpec key =
        new KeySpec(
            "ed25519", KeySpec.CostSource.MACHINE, 20.0, null, 5.0, KeySpec.RootSource.DIGEST);
    ModeComparison asRecorded =
        ModeComparison.play(
            Experiment.of(Fixtures.read(csv.toString()), WHOLE),
            List.of(SigningMode.SIMPLE, SigningMode.MERKLE),
            key,
            Fixtures.costs(0, 8 * MS, 2 * MS),
            Timebase.VIRTUAL,
            false,
            (task, done) -> {});
    CapacityPlan plan = new Planner(asRecorded, new Budget(0.001, null)).plan((task, done) -> {});

    ModePlan simple = plan.modes().get(0);
    assertThat(simple.headroom()).isCloseTo(5 / 20.0, withinPercentage(5));
    assertThat(simple.bottleneck()).isEqualTo("key's quota");
    assertThat(simple.overloaded()).isTrue();
    ModePlan merkle = plan.modes().get(1);
    assertThat(merkle.headroom()).isCloseTo(100 / 20.0, withinPercentage(5));
    assertThat(merkle.bottleneck()).isEqualTo("root checks");
    assertThat(merkle.at80().verifying().perSecond()).isCloseTo(80, withinPercentage(5));
    assertThat(merkle.costPerDay()).isCloseTo(5 * 86_400 * 0.001, withinPercentage(1));
    assertThat(merkle.bytesPerDay())
        .isCloseTo(20 * 86_400 * (100 + merkle.signatureBytes()), withinPercentage(1));
    assertThat(plan.advice().mode()).isEqualTo("merkle");
    assertThat(plan.plainIsBetter()).isFalse();
    assertThat(PlanReport.of(plan).text())
        .containsIgnoringWhitespaces("a quota of 5 a second, and a price of 0.001 for each");

    // The library answers within one turn of the key, and a gateway within two.
    CapacityPlan between =
        new Planner(asRecorded, new Budget(null, 300.0)).plan((task, done) -> {});
    assertThat(PlanReport.of(between).text())
        .containsIgnoringWhitespaces("Use merkle", "A gateway misses the latency target");

    Advice hurried =
        new Planner(asRecorded, new Budget(null, 100.0)).plan((task, done) -> {}).advice();
    assertThat(hurried.mode()).isNull();
    assertThat(hurried.reason()).contains("latency target");
  }

  @ParameterizedTest
  @CsvSource({
    "1000, 1, 64, , true",
    "1000, 1, 64, 0.001, true",
    "20, 4, 64, , true",
    "20, 4, 64, 0.001, false", // batches share the key's price
    "1000, 1, 3309, , false" // sealing drops the large signatures
  })
  void plainSignaturesComeFirstWhereBatchesSaveNothing(
      int gapMillis, int burst, int signatureBytes, Double price, boolean isBetter)
      throws IOException {
    StringBuilder csv = new StringBuilder(Fixtures.HEADER);
    IntStream.range(0, 600)
        .forEach(i -> csv.append(i / burst * burst * gapMillis + i % burst).append(",a,r,100\n"));
    var each = new Costs.ByMode(8 * MS, 8 * MS, 8 * MS);
    ModeComparison asRecorded =
        ModeComparison.play(
            Experiment.of(Fixtures.read(csv.toString()), WHOLE),
            List.of(SigningMode.MERKLE),
            Fixtures.key(KeySpec.RootSource.DIGEST),
            new Costs("fixed", "some", signatureBytes, 10 * MS, MS, MS, 0, each, each),
            Timebase.VIRTUAL,
            false,
            (task, done) -> {});

    CapacityPlan plan = new Planner(asRecorded, new Budget(price, null)).plan((task, done) -> {});

    assertThat(PlanReport.of(plan).text().lines().skip(2).findFirst().orElseThrow())
        .startsWith(
            isBetter ? "Plain some signatures are the better choice" : "This key holds the load");
    DailyUse ed25519 = plan.plain().perDay().get("ed25519");
    assertThat(ed25519.linkBytes() / ed25519.signatures())
        .isCloseTo(100 + 16 + 64, withinPercentage(0.01));
  }

  @Test
  void aServerThatSignedNothingHasNoPlan() throws IOException {
    Scenario brief = Fixtures.scenario(new Playback(1, 1, false, 1.0), FederationModel.PAPER);
    ModeComparison asRecorded = Fixtures.play(Fixtures.withALateObservedUser(), brief, null);

    assertThatThrownBy(() -> new Planner(asRecorded, new Budget(null, null)))
        .hasMessageContaining("signed nothing");
  }

  @ParameterizedTest
  @CsvSource({
    "100, 1000, 1000, 0, simple", // all have plenty, so the smallest
    "2, 50, 500, 0, merkle",
    "2, 3, 8, 0, spliced",
    "2, 3, 3.1, 0, merkle",
    "100, 1000, 1000, 9, merkle", // simple costs more
    "0.1, 0.5, 1.2, 0,"
  })
  void adviceWeighsCostThenHeadroomThenSize(
      double simple, double merkle, double spliced, double simpleCost, String mode) {
    List<ModePlan> modes =
        List.of(
            mode("simple", simple, 100, simpleCost),
            mode("merkle", merkle, 200, 0),
            mode("spliced", spliced, 400, 0));
    assertThat(Advice.from(modes).mode()).isEqualTo(mode);
  }

  private static ModePlan mode(String name, double headroom, double bytes, double cost) {
    return new ModePlan(
        name,
        headroom,
        "",
        0,
        0,
        null,
        List.of(),
        false,
        0,
        Planner.hasRoom(headroom),
        bytes,
        0,
        0,
        cost);
  }
}
