package org.splicesig.gateway.internal.config;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.splicesig.federation.NodeBuilder;
import org.splicesig.spi.NodeUrl;

/**
 * The {@code [federation]} table.
 *
 * @param url where peers dial, if the listener does not show that
 * @param listen a listener for peers alone, if they do not use the main one
 * @param tls for that listener
 * @param trust the authorities for peers' certificates, if not the system's
 * @param peerBytes for each peer's messages, if not a share of the disk
 * @param inboxBytes for each peer
 * @param retain how long bodies stay; empty for ever
 * @param resend how long an acknowledged frame can be sent again
 * @param verifyAfter how long a message waits for a reader before it is verified anyway
 */
public record FederationSettings(
    Optional<NodeUrl> url,
    Optional<HostAndPort> listen,
    Optional<Config.Tls> tls,
    Optional<Path> trust,
    boolean allowPlainHttp,
    OptionalLong peerBytes,
    long inboxBytes,
    long storeBytes,
    long minFreeBytes,
    Optional<Duration> retain,
    Duration resend,
    Duration verifyAfter) {
  private static final long MIB = 1 << 20;
  private static final long MAX_BYTES = 1L << 43;
  private static final double MAX_DAYS = 36_500;

  static FederationSettings read(Section table, Optional<Config.Tls> mainTls) throws IOException {
    table.only(
        "url",
        "listen",
        "certificate",
        "key",
        "trust",
        "allow_plain_http",
        "outbox_bytes", // An outbox takes no room, so this bounds nothing. Stored settings have it.
        "peer_bytes",
        "inbox_bytes",
        "store_bytes",
        "min_free_bytes",
        "retain_days",
        "resend_days",
        "verify_after_seconds",
        "seal_after_seconds",
        "keep_erased");
    boolean ownTls = table.has("certificate") || table.has("key");
    if (ownTls && !table.has("listen")) {
      throw table.fault("listen", "is missing; certificate and key are for that listener");
    }
    return new FederationSettings(
        table.optional("url", KeySettings.URL, NodeUrl::parse),
        table.optional("listen", ListenAddress.RULE, ListenAddress::parse),
        ownTls
            ? Optional.of(
                new Config.Tls(table.requiredPath("certificate"), table.requiredPath("key")))
            : mainTls,
        table.path("trust"),
        table.flag("allow_plain_http"),
        table.has("peer_bytes")
            ? OptionalLong.of(table.integer("peer_bytes", 0, 1024, MAX_BYTES))
            : OptionalLong.empty(),
        table.integer("inbox_bytes", 1024 * MIB, 1024, MAX_BYTES),
        table.integer("store_bytes", MAX_BYTES, MIB, MAX_BYTES),
        table.integer("min_free_bytes", 64 * MIB, 0, Long.MAX_VALUE),
        table.has("retain_days")
            ? Optional.of(days(table.number("retain_days", 0, 0.00001, MAX_DAYS)))
            : Optional.empty(),
        days(table.number("resend_days", 7, 0.05, MAX_DAYS)),
        table.seconds("verify_after_seconds", 30, 0));
  }

  private static Duration days(double days) {
    return Duration.ofMillis(Math.round(days * Duration.ofDays(1).toMillis()));
  }

  /** Gives a node these bounds and times. */
  public void applyTo(NodeBuilder node) {
    peerBytes.ifPresent(node::peerBytes);
    node.inboxBytes(inboxBytes)
        .storeBytes(storeBytes)
        .minFreeBytes(minFreeBytes)
        .resend(resend)
        .verifyAfter(verifyAfter);
    retain.ifPresent(node::retain);
  }
}
