package org.splicesig.gateway.internal.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.NodeKeys;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.config.KeySettings;
import org.splicesig.gateway.internal.config.KeySource;
import org.splicesig.gateway.internal.directory.Directory;
import org.splicesig.gateway.internal.directory.FaultLog;
import org.splicesig.gateway.internal.directory.OwnKeys;

/**
 * Moves the node to the current key. Until that key signs, the old does; but on PostgreSQL only for
 * a second.
 */
final class KeyChanger {
  private static final Logger LOG = LoggerFactory.getLogger(KeyChanger.class);

  private static final long RETRY_NANOS = SECONDS.toNanos(1);

  private record Opened(KeySource source, SigningKey key) {}

  private final Directory directory;
  private final Surroundings surroundings;
  private final NodeKeys keys;
  private final FaultLog faults;
  private volatile String type;

  // Kept between tries: it remembers a refused PIN, and a new one would lock the token.
  private @Nullable Opened opened;

  private @Nullable VerifyingKey failed;
  private long failedAt;

  KeyChanger(
      Directory directory, Surroundings surroundings, NodeKeys keys, String type, FaultLog faults) {
    this.directory = directory;
    this.surroundings = surroundings;
    this.keys = keys;
    this.type = type;
    this.faults = faults;
  }

  /** Returns the {@code key.type} of the key that signs. */
  String type() {
    return type;
  }

  /** Changes the key if that is due. It blocks for as long as the keys take. */
  void step() {
    VerifyingKey wanted = keys.list().current();
    if (wanted.equals(failed) && System.nanoTime() - failedAt < RETRY_NANOS) {
      return;
    }
    boolean worked =
        faults.attempt(
            "the next key",
            () -> {
              if (!wanted.id().equals(keys.signing().id())) {
                change(wanted);
              }
            });
    failed = worked ? null : wanted;
    failedAt = System.nanoTime();
  }

  private void change(VerifyingKey wanted) throws IOException {
    OwnKeys.State state = directory.ownKeys().state();
    if (!state.ring().current().equals(wanted)) {
      return; // Changed again since: it must be trusted and published before it signs.
    }
    KeySettings settings = state.config().key();
    if (opened == null
        || !opened.source().equals(settings.source())
        || !opened.key().verifyingKey().id().equals(wanted.id())) {
      opened = new Opened(settings.source(), open(settings.source(), wanted));
    }
    SigningKey key = opened.key();
    try {
      keys.signWith(key, settings.limits());
    } catch (SigningException e) {
      throw cannotSign(state.config(), e);
    }
    type = settings.source().type();
    opened = null;
    LOG.info("now signing with key {} ({}, {})", wanted.id(), wanted.algorithm(), key.provider());
  }

  private SigningKey open(KeySource source, VerifyingKey wanted) throws IOException {
    try {
      return surroundings.open(source, wanted);
    } catch (IOException e) {
      throw directory.isShared()
          ? new IOException(
              e.getMessage() + "; this process signs nothing until it is given the current key", e)
          : e;
    }
  }

  static IOException cannotSign(Config config, SigningException cause) {
    return new IOException(
        config.file() + ": [key] cannot sign for signing.pub: " + cause.getMessage(), cause);
  }
}
