package org.splicesig.benchmarks.gateway;

import static org.splicesig.benchmarks.gateway.Part.report;

import java.io.IOException;
import java.time.Duration;
import org.splicesig.Algorithm;

/**
 * Measures {@code /v1/sign} beside Vault Transit's own sign route, for docs/key-services.md. The
 * argument is the seconds of a round.
 */
public final class VaultBenchmark {
  private static final int CONNECTIONS = 64;
  private static final int ROUNDS = 3;

  /** On two busy cores the JVM's compiler takes about 20 s to finish. Vault has none. */
  private static final int WARM_UP_ROUNDS = 7;

  private VaultBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    String seconds = arguments.length == 0 ? "3" : String.join(" ", arguments);
    if (!seconds.matches("[1-9][0-9]{0,2}")) {
      System.err.println("benchmarks/vault: the argument is the seconds of a round, from 1 to 999");
      System.exit(2);
    }
    Duration round = Duration.ofSeconds(Long.parseLong(seconds));
    try (var vault = new VaultProcess();
        var gateway = new GatewayProcess(Algorithm.ED25519, "")) {
      vault.prepare();
      compare(gateway, vault, 1, round);
      compare(gateway, vault, 100, round);
    }
  }

  /** The two take turns, so that the machine's drift falls on both. */
  private static void compare(
      GatewayProcess gateway, VaultProcess vault, int messages, Duration round)
      throws IOException, InterruptedException {
    var ours = new RequestTotals();
    var theirs = new RequestTotals();
    try (var onGateway = new Load(gateway.address(), gateway.signRequest(messages), CONNECTIONS)) {
      onGateway.saturate(round.multipliedBy(WARM_UP_ROUNDS));
      // Only now, since Vault closes a connection that brings no request within 10 s.
      try (var onVault = new Load(vault.address(), vault.signRequest(messages), CONNECTIONS)) {
        onVault.saturate(round);
        for (int i = 0; i < ROUNDS; i++) {
          ours.add(onGateway.saturate(round));
          theirs.add(onVault.saturate(round));
        }
      }
    }
    report(
        "%d a request: /v1/sign %,.0f messages/s, Vault Transit %,.0f: %.1f times",
        messages, ours.rate() * messages, theirs.rate() * messages, ours.rate() / theirs.rate());
  }
}
