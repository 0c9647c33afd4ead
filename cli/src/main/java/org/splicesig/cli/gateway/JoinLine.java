package org.splicesig.cli.gateway;

import java.io.IOException;
import org.splicesig.VerifyingKey;
import org.splicesig.gateway.server.GatewayDirectory;
import org.splicesig.gateway.server.KeyFingerprint;

/** The command that a gateway's operator hands to a peer's, who puts their directory for DIR. */
final class JoinLine {
  private JoinLine() {}

  static String of(GatewayDirectory gateway, VerifyingKey key) throws IOException {
    String origin = gateway.origin();
    return "splicesig peer add DIR --origin%s%s --url %s --fingerprint %s"
        .formatted(
            origin.startsWith("-") ? "=" : " ",
            quoted(origin),
            quoted(gateway.urlForPeers().orElse("URL")),
            KeyFingerprint.of(key));
  }

  private static String quoted(String word) {
    return word.matches("[\\w.:/%-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
