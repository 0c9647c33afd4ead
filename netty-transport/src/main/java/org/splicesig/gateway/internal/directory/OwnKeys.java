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
 * say, and {@code keys.json} has the others. On PostgreSQL the database says, with a {@link
 * KeyJournal}.
 *
 * <p>A key may take seconds to sign, so a change signs outside the directory's lock and commits
 * only if the keys are as it found them. An endorsement that is not committed is never seen, so no
 * key gets two successors.
 */
public final class OwnKeys {
  private final Path directory;
  private final Map<String, String> variables;
  private final Documents documents;
  private final boolean isShared;

  /** The keys with the settings that reach the current one, read together. */
  public record State(KeyRing ring, Config config) {}

  private interface MoreChanges {
    void stage(FileTransaction change) throws IOException;
  }

  OwnKeys(Path directory, Map<String, String> variables, Documents documents, boolean isShared) {
    this.variables = variables;
    this.directory = directory;
    this.documents = documents;
    this.isShared = isShared;
  }

  KeyRing ring() throws IOException {
    Optional<KeyRing> shared = shared();
    try (FileTransaction reading = FileTransaction.begin(directory)) {
      return readRing(shared);
    }
  }

  public State state() throws IOException {
    Optional<KeyRing> shared = shared();
    try (FileTransaction reading = FileTransaction.begin(directory)) {
      return new State(
          readRing(shared), Config.read(directory.resolve(Directory.CONFIG), variables));
    }
  }

  /** Gives the database what only the directory knows of the keys, and the other way round. */
  public void settle() throws IOException {
    KeyRing stored = stored();
    try (FileTransaction change = FileTransaction.begin(directory)) {
      if (complete(stored).equals(stored)) {
        KeyJournal.note(directory, stored, change);
        change.commit();
        return;
      }
    }
    change(ring -> ring);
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
    Config nextConfig = Config.read(config, directory, variables);
    if (!nextConfig.origin().equals(state.config().origin())) {
      throw new IOException(config + ": origin must stay " + state.config().origin());
    }
    if (!nextConfig.store().url().equals(state.config().store().url())) {
      throw new IOException(config + ": store.url must stay as it is");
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
    documents.change(
        draft -> {
          if (!complete(draft.read(Directory.KEYS, KeyRing.class)).equals(state.ring())) {
            throw new IOException(directory + ": another command changed the keys meanwhile");
          }
          files.stage(draft.files());
          write(draft, next);
        });
  }

  void change(UnaryOperator<KeyRing> edit) throws IOException {
    documents.change(
        draft -> write(draft, edit.apply(complete(draft.read(Directory.KEYS, KeyRing.class)))));
  }

  /** Also notes a key that was put in place by hand, so that it is known once it is replaced. */
  private void write(Documents.Draft draft, KeyRing next) throws IOException {
    KeyJournal.note(directory, next, draft.files());
    if (isShared) {
      draft.write(Directory.KEYS, next);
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

  /** Reads the database's ring, which is not to be waited for under the directory's lock. */
  private Optional<KeyRing> shared() throws IOException {
    return isShared ? Optional.of(stored()) : Optional.empty();
  }

  private KeyRing readRing(Optional<KeyRing> shared) throws IOException {
    return complete(shared.isPresent() ? shared.get() : stored());
  }

  /** Adds to the stored ring what the directory's files say. Call it under the directory's lock. */
  KeyRing complete(KeyRing history) throws IOException {
    if (isShared) {
      return KeyJournal.complete(directory, history);
    }
    Path file = directory.resolve(Directory.PUBLIC_KEY);
    VerifyingKey current = VerifyingKey.read(file);
    try {
      return history.withCurrent(current);
    } catch (IllegalArgumentException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  private KeyRing stored() throws IOException {
    return documents.read(Directory.KEYS, KeyRing.class);
  }
}
