package org.splicesig.benchmarks.federation;

import static com.google.common.base.Preconditions.checkArgument;
import static org.splicesig.benchmarks.federation.FederationBenchmark.BULK;
import static org.splicesig.benchmarks.gateway.Part.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Sealing cannot be turned off, so the federation's rate is compared with an earlier build's. */
final class SealingCostBenchmark {

  private SealingCostBenchmark() {}

  /** Takes the {@code benchmarks.jar} of a build whose gateways do not seal. */
  static void measure(Path baseline) throws IOException, InterruptedException {
    checkArgument(Files.exists(baseline), "there is no %s", baseline);
    try (var earlier = new LinkedGateways("", "-cp", baseline.toString());
        var current = new LinkedGateways("")) {
      var plain = new Contender(earlier, BULK, /* seals= */ false);
      var sealing = new Contender(current, BULK, /* seals= */ true);
      Contender.race(plain, sealing);
      report(
          "cost: %,.0f messages/s with seals and %,.0f without: %.2f of the rate is lost (target under 0.1); the gateways spend %.1f us of a core on each, against %.1f",
          sealing.flow().rate(),
          plain.flow().rate(),
          1 - sealing.flow().rate() / plain.flow().rate(),
          sealing.microsEach(),
          plain.microsEach());
    }
  }
}
