package org.splicesig.spring.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.KeyStatus;
import org.splicesig.SignQueue;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyQueue;
import org.splicesig.federation.Node;
import org.splicesig.federation.trust.KeyLineage;
import org.splicesig.federation.trust.OwnKey;
import org.splicesig.splice.SplicedVerifier;

/** The signer and the verifier, for messages that the application carries itself. */
public final class ConfiguredQueues {
  private ConfiguredQueues() {}

  /** Starts a signer, once its key has made a test signature. */
  public static SignQueue signer(SplicesigProperties properties, SigningKey key) {
    SignQueue.Builder builder = properties.mode().builder(properties.requireOrigin(), key);
    try {
      return ConfiguredKey.limits(properties.key()).applyTo(builder).start();
    } catch (SigningException e) {
      throw ConfiguredKey.cannotSign(e);
    }
  }

  /** Starts a verifier that trusts these keys, and those that the node does. */
  public static VerifyQueue verifier(TrustedKeys keys, @Nullable Node node) {
    VerifyQueue.Builder builder = SplicedVerifier.builder(keys);
    if (node != null) {
      builder
          .resolver((origin, id) -> completedFuture(status(node, origin, id)))
          .resolvedKeyLifetime(Duration.ofSeconds(1))
          .missedKeyLifetime(Duration.ZERO);
    }
    return builder.start();
  }

  /** It asks only the node's memory, so it never blocks. */
  private static KeyStatus status(Node node, String origin, KeyId id) {
    Optional<KeyStatus> status =
        origin.equals(node.origin())
            ? node.keys().list().find(id).map(ConfiguredQueues::status)
            : ConfiguredPeers.find(node.peers(), origin).map(peer -> status(peer, id));
    return status.orElse(KeyStatus.unknown());
  }

  private static KeyStatus status(OwnKey key) {
    return key.revocation() == null ? KeyStatus.trusted(key.publicKey()) : KeyStatus.revoked();
  }

  private static KeyStatus status(KeyLineage peer, KeyId id) {
    if (peer.standing(id) == KeyLineage.Standing.REVOKED) {
      return KeyStatus.revoked();
    }
    return peer.verifying().stream()
        .filter(key -> key.id().equals(id))
        .findFirst()
        .map(KeyStatus::trusted)
        .orElse(KeyStatus.unknown());
  }
}
