package org.splicesig.spring.internal;

import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.SECONDS;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.splicesig.federation.model.Contexts;
import org.splicesig.splice.SigningMode;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;

/**
 * The starter's properties. Each {@code @param} is what an editor shows for one. Files are strings,
 * since Spring would look for a {@code Path} on the class path first.
 *
 * @param enabled Whether to make any of splicesig's beans.
 * @param origin Name that this application signs as, such as a.example.
 * @param mode How to sign. Every verifier takes all modes.
 * @param peers Origins to trust, each with its origin and keys, and perhaps a url, prefixes and
 *     revoked-keys.
 */
@ConfigurationProperties(prefix = "splicesig", ignoreUnknownFields = false)
public record SplicesigProperties(
    @DefaultValue("true") boolean enabled,
    @Nullable String origin,
    @DefaultValue("spliced") SigningMode mode,
    @DefaultValue List<PeerGroup> peers,
    @DefaultValue KeyGroup key,
    @DefaultValue SignerGroup signer,
    @DefaultValue NodeGroup node,
    @DefaultValue LinksGroup links) {

  /** Returns the origin, which only an application that signs must have. */
  public String requireOrigin() {
    if (origin == null) {
      throw new PropertyException(
          "splicesig.origin", "set it to the name that this application signs as, like a.example");
    }
    return PropertyException.get("splicesig.origin", () -> Contexts.origin(origin));
  }

  /**
   * The private key, and its limits.
   *
   * @param file File of the private key. It is never made for you.
   * @param pem Text of the private key, in place of a file.
   * @param password Password of the private key, if it is encrypted.
   * @param maxSignaturesPerSecond Most calls to the key in a second, by the node and by the signer
   *     each. There is no limit by default.
   * @param deadline Time that the key may take for one signature.
   * @param checkEvery Time in which an idle node signs once, to know the key's health. 0 is never.
   */
  public record KeyGroup(
      @Nullable String file,
      @Nullable String pem,
      @Nullable String password,
      @Nullable Double maxSignaturesPerSecond,
      @DefaultValue("10s") @DurationUnit(SECONDS) Duration deadline,
      @DefaultValue("60s") @DurationUnit(SECONDS) Duration checkEvery) {
    /** Shows no secret. */
    @Override
    public String toString() {
      return "splicesig.key";
    }
  }

  /**
   * The queue that signs outside conversations.
   *
   * @param enabled Whether to make a SignQueue.
   */
  public record SignerGroup(@DefaultValue("true") boolean enabled) {}

  /**
   * The node and its store.
   *
   * @param enabled Whether to make a Node.
   * @param file SQLite file for the store, in place of the application's DataSource.
   * @param schema Schema of the store on PostgreSQL.
   * @param unlistedPeers What a start does about a peer that is in the store and not in
   *     splicesig.peers.
   * @param retain Time after which messages are dropped, in days if it has no unit. By default they
   *     stay for ever.
   * @param sealAfter Time that a conversation's news may stay unsealed; by default 10 minutes.
   * @param peerBytes Most that each peer may write to the store.
   * @param storeBytes Size past which the store takes nothing new. There is no bound by default.
   */
  public record NodeGroup(
      @DefaultValue("true") boolean enabled,
      @Nullable String file,
      @DefaultValue("splicesig") String schema,
      @DefaultValue("refuse") UnlistedPeers unlistedPeers,
      @Nullable @DurationUnit(DAYS) Duration retain,
      @Nullable @DurationUnit(SECONDS) Duration sealAfter,
      @Nullable DataSize peerBytes,
      @Nullable DataSize storeBytes) {}

  /** A store remembers its peers, so to delete one's properties does not by itself end trust. */
  public enum UnlistedPeers {
    /** Fails the start. */
    REFUSE,
    /** Removes the peer, and gives up what it has not acknowledged. */
    REMOVE,
    /** Keeps it, for an application that adds peers itself. */
    KEEP
  }

  /**
   * The node's own port, which serves only links.
   *
   * @param address Address to listen on. Beyond loopback it needs TLS.
   * @param port Port to listen on. 0 takes a free one.
   * @param certificate PEM file of the chain for TLS.
   * @param certificateKey PEM file of that certificate's key, not encrypted.
   * @param trust PEM file of the authorities for peers' certificates, in place of the system's.
   * @param behindProxy Hosts that a proxy on this machine, which holds the TLS, passes on.
   * @param allowPlainHttp Whether to listen and dial without TLS beyond loopback too.
   * @param proxy URL of an HTTP proxy to dial through, in place of that of HTTPS_PROXY.
   * @param noProxy Hosts to dial directly, and not through splicesig.links.proxy.
   */
  public record LinksGroup(
      @DefaultValue("127.0.0.1") String address,
      @DefaultValue("8448") int port,
      @Nullable String certificate,
      @Nullable String certificateKey,
      @Nullable String trust,
      @DefaultValue List<String> behindProxy,
      @DefaultValue("false") boolean allowPlainHttp,
      @Nullable String proxy,
      @DefaultValue List<String> noProxy) {
    /** Shows no proxy's password. */
    @Override
    public String toString() {
      return "splicesig.links";
    }
  }

  /**
   * One peer.
   *
   * @param origin Name that it signs as.
   * @param url Where to send it messages. With none, it is only trusted.
   * @param keys Its public keys, each a file or the text of a PEM block.
   * @param revokedKeys Ids of its keys that are revoked for good.
   * @param prefixes What the conversations that it shares start with. With none, it shares all.
   */
  public record PeerGroup(
      @Nullable String origin,
      @Nullable String url,
      @DefaultValue List<String> keys,
      @DefaultValue List<String> revokedKeys,
      @DefaultValue List<String> prefixes) {}
}
