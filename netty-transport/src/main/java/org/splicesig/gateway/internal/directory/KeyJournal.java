package org.splicesig.gateway.internal.directory;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.OwnKey;

/**
 * What a directory's {@code keys.json} and {@code signing.pub} add to the ring in its database.
 *
 * <p>A new private key is in the directory before the database has its public half, and a database
 * can be restored to before a rotation or a revocation. So each directory keeps the ring as it last
 * knew it, and whatever the database then lacks is put back. Call these under the directory's lock.
 */
final class KeyJournal {
  private KeyJournal() {}

  /** Returns the database's ring with what this directory knows beyond it. */
  static KeyRing complete(Path directory, KeyRing stored) throws IOException {
    return merge(
        stored,
        requireOwn(directory, stored),
        VerifyingKey.read(directory.resolve(Directory.PUBLIC_KEY)));
  }

  /** Returns the directory's ring, unless the database is another gateway's. */
  static KeyRing requireOwn(Path directory, KeyRing stored) throws IOException {
    Path file = directory.resolve(Directory.KEYS);
    KeyRing journal = StoredJson.read(file, KeyRing.class);
    if (journal.keys().stream().noneMatch(key -> has(stored, key.publicKey()))) {
      throw new IOException(
          file
              + ": shares no key with the database that store.url names, so that is another gateway's");
    }
    return journal;
  }

  static KeyRing merge(KeyRing stored, KeyRing journal, VerifyingKey placed) {
    List<OwnKey> keys = new ArrayList<>();
    for (OwnKey key : stored.keys()) {
      OwnKey noted = journal.find(key.publicKey().id()).orElse(key);
      keys.add(
          new OwnKey(
              key.publicKey(),
              key.endorsement() != null ? key.endorsement() : noted.endorsement(),
              key.revocation() != null ? key.revocation() : noted.revocation()));
    }
    // Only what follows the current key, so that no key gets two successors.
    journal.keys().stream()
        .dropWhile(key -> !key.publicKey().equals(stored.current()))
        .filter(key -> !has(stored, key.publicKey()))
        .forEach(keys::add);
    var merged = new KeyRing(keys);
    // A key that neither has had was put there by hand, in place of a lost one.
    return has(journal, placed) ? merged : merged.remembering(placed);
  }

  /** Has the directory's files show {@code ring}, once the change is committed. */
  static void note(Path directory, KeyRing ring, FileTransaction change) throws IOException {
    if (!ring.equals(StoredJson.read(directory.resolve(Directory.KEYS), KeyRing.class))) {
      change.write(Directory.KEYS, StoredJson.write(ring));
    }
    if (!ring.current().equals(VerifyingKey.read(directory.resolve(Directory.PUBLIC_KEY)))) {
      change.write(Directory.PUBLIC_KEY, ring.current().toPem());
    }
  }

  private static boolean has(KeyRing ring, VerifyingKey key) {
    return ring.find(key.id()).isPresent();
  }
}
