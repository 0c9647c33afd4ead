package org.splicesig.gateway.internal.directory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.splicesig.Algorithm;
import org.splicesig.KeyFileException;
import org.splicesig.KeyId;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SimpleSigner;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.config.KeySource;
import org.splicesig.netty.internal.files.TextFiles;

/**
 * Reads, rotates and revokes a gateway's own keys. Which is current is for {@code signing.pub} to
 * say, and {@code keys.json} has the others.
 *
 * <p>A key may take seconds to sign, so a change signs outside the directory's lock and commits
 * only if the keys are as it found them. An endorsement that is not committed is never seen, so no
 * key gets two successors.
 */
public final class OwnKeys {
  private final Path directory;

  /** The keys with the settings that reach the current one, read together. */
  public record State(KeyRing ring, Config config) {}

  private interface MoreChanges {
    void stage(FileTransaction change) throws IOException;
  }

  OwnKeys(Path directory) {
    this.directory = directory;
  }

  KeyRing ring() throws IOException {
    try (FileTransaction reading = FileTransaction.begin(directory)) {
      return readRing();
    }
  }

  public State state() throws IOException {
    try (FileTransaction reading = FileTransaction.begin(directory)) {
      return new State(readRing(), Config.read(directory.resolve(Directory.CONFIG)));
    }
  }

  /** Replaces {@code signing.key} with a new key, by default of the same algorithm. */
  public VerifyingKey rotate(Optional<Algorithm> algorithm) throws IOException {
    State state = state();
    Path file = directory.resolve(Directory.PRIVATE_KEY);
    // Anything else would end with a key that is less well kept than the one before.
    if (!state.config().key().source().equals(new KeySource.InFile(file, Optional.empty()))
        || Files.isSymbolicLink(file)
        || isEncrypted(file)) {
      throw new IOException(
          "only a plain %s can be replaced by a new file; make the next key where it is to be kept, and give --config and --public-key"
              .formatted(Directory.PRIVATE_KEY));
    }
    SigningKey next =
        SigningKey.generate(
            algorithm.orElseGet(() -> Algorithm.parse(state.ring().current().algorithm())));
    commit(
        state,
        state.ring().rotate(next.verifyingKey(), signer(state, Map.of())),
        change -> next.write(change.stage(Directory.PRIVATE_KEY)));
    return next.verifyingKey();
  }

  /**
   * Moves to a key that exists already, once it has signed; {@code config} becomes the settings.
   */
  public void rotate(Path config, VerifyingKey next, Map<String, String> environment)
      throws IOException {
    State state = state();
    String text = TextFiles.read(config);
    Config nextConfig = Config.read(config, directory);
    if (!nextConfig.origin().equals(state.config().origin())) {
      throw new IOException(config + ": origin must stay " + state.config().origin());
    }
    KeyRing rotated = state.ring().rotate(next, signer(state, environment));
    queue(nextConfig, nextConfig.key().source().open(next, environment)).close();
    commit(state, rotated, change -> change.write(Directory.CONFIG, text));
  }

  /** Has the current key revoke a retired one. */
  public void revoke(KeyId id, Map<String, String> environment) throws IOException {
    State state = state();
    commit(state, state.ring().revoke(id, signer(state, environment)), change -> {});
  }

  private void commit(State state, KeyRing next, MoreChanges files) throws IOException {
    try (FileTransaction change = FileTransaction.begin(directory)) {
      if (!readRing().equals(state.ring())) {
        throw new IOException(directory + ": another command changed the keys meanwhile");
      }
      files.stage(change);
      write(change, state.ring(), next);
    }
  }

  void change(UnaryOperator<KeyRing> edit) throws IOException {
    try (FileTransaction change = FileTransaction.begin(directory)) {
      KeyRing before = readRing();
      write(change, before, edit.apply(before));
    }
  }

  /** Also notes a key that was put in place by hand, so that it is known once it is replaced. */
  private void write(FileTransaction change, KeyRing before, KeyRing next) throws IOException {
    if (!next.equals(readHistory())) {
      change.write(Directory.KEYS, StoredJson.write(next));
      if (!next.current().equals(before.current())) {
        change.write(Directory.PUBLIC_KEY, next.current().toPem());
      }
      change.commit();
    }
  }

  private static Function<Message, SignedMessage> signer(
      State state, Map<String, String> environment) throws IOException {
    SigningKey key = state.config().key().source().open(state.ring().current(), environment);
    return message -> {
      try (SignQueue queue = queue(state.config(), key)) {
        return queue.submit(message).toCompletableFuture().join();
      }
    };
  }

  private static SignQueue queue(Config config, SigningKey key) {
    return config.key().limits().applyTo(SimpleSigner.builder(config.origin(), key)).start();
  }

  private static boolean isEncrypted(Path file) throws KeyFileException {
    var asked = new AtomicBoolean();
    try {
      SigningKey.read(
          file,
          () -> {
            asked.set(true);
            return null;
          });
    } catch (KeyFileException e) {
      if (!asked.get()) {
        throw e;
      }
    }
    return asked.get();
  }

  private KeyRing readRing() throws IOException {
    Path file = directory.resolve(Directory.PUBLIC_KEY);
    VerifyingKey current = VerifyingKey.read(file);
    KeyRing history = readHistory();
    try {
      return history.withCurrent(current);
    } catch (IllegalArgumentException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  private KeyRing readHistory() throws IOException {
    return StoredJson.read(directory.resolve(Directory.KEYS), KeyRing.class);
  }
}
