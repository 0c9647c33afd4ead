package org.splicesig.cli.sim;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.splicesig.Algorithm;
import org.splicesig.cli.schemes.ResearchOption;
import org.splicesig.sim.KeySpec;
import org.splicesig.splice.SigningMode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The key, and the modes to use it in. */
final class SimKeyOptions {
  @Option(
      names = "--mode",
      split = ",",
      paramLabel = "MODE",
      description = "simple, merkle or spliced; may be repeated. Default: all three.")
  List<SigningMode> modes = new ArrayList<>();

  @Option(
      names = "--algorithm",
      paramLabel = "NAME",
      description = "The key of every server. Default: ed25519.")
  String algorithm = Algorithm.ED25519.toString();

  @Mixin ResearchOption research = new ResearchOption();

  @Option(
      names = "--sign-ms",
      paramLabel = "MS",
      description = "The time of a root signature, as for a key in an HSM.")
  @Nullable Double signMillis;

  @Option(names = "--verify-ms", paramLabel = "MS", description = "The time of a root check.")
  @Nullable Double verifyMillis;

  @Option(
      names = "--max-roots",
      paramLabel = "N",
      description =
          "The key's quota of root signatures a second; sign calls it --max-signatures-per-second.")
  @Nullable Double maxRoots;

  @Option(
      names = "--costs",
      paramLabel = "SOURCE",
      description =
          "machine (default: measured once and kept), remeasure, or paper (rsa-2048 and dsa-2048).")
  KeySpec.CostSource costs = KeySpec.CostSource.MACHINE;

  @Option(
      names = "--roots",
      paramLabel = "KIND",
      description =
          "Root signatures on the virtual clock: real, digest, or auto (default: real if quick).")
  KeySpec.RootSource roots = KeySpec.RootSource.AUTO;

  List<SigningMode> modes() {
    return modes.isEmpty() ? List.of(SigningMode.values()) : modes;
  }

  KeySpec key() {
    return new KeySpec(
        research.algorithm(algorithm), costs, signMillis, verifyMillis, maxRoots, roots);
  }
}
