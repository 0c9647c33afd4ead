package org.splicesig.gateway.internal.directory;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.PostgresStore;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.gateway.internal.config.StoreLines;
import org.splicesig.gateway.internal.config.StoreSettings;
import org.splicesig.gateway.internal.config.StoreUrl;
import org.splicesig.netty.internal.files.TextFiles;

/**
 * Moves a stopped gateway between SQLite and PostgreSQL. The new store is whole before the settings
 * name it, and they change in one step, so after a crash the gateway is on one or the other.
 */
final class StoreMove {
  private static final List<String> ONLY_ON_SQLITE =
      List.of(Directory.TOKENS, Directory.PEERS, Directory.PURGES);

  private StoreMove() {}

  /** Returns the new name of the SQLite file. */
  static Path toPostgres(Directory directory, StoreUrl url, Map<String, String> environment)
      throws IOException {
    Path path = directory.path();
    try (Closeable claim = directory.claim();
        FileTransaction change = FileTransaction.begin(path)) {
      StoreSettings settings = directory.config().store();
      if (settings.url().isPresent()) {
        throw new IOException(path + ": is on PostgreSQL already; it can be copied only to sqlite");
      }
      KeyRing ring =
          directory
              .ownKeys()
              .complete(StoredJson.read(path.resolve(Directory.KEYS), KeyRing.class));
      Map<String, String> documents =
          documents(directory.tokens(), directory.peers(), ring, directory.purges());
      KeyJournal.note(path, ring, change);
      stageSettings(change, TextFiles.read(path.resolve(Directory.CONFIG)), url);
      new PostgresLogin(
              url, url.password().isPresent() ? StoreSettings.SQLITE : settings, environment)
          .unpooled()
          .copyFrom(directory.store(), documents);
      change.commit();
      for (String name : ONLY_ON_SQLITE) {
        Files.deleteIfExists(path.resolve(name));
      }
      return setAside(path);
    }
  }

  static void toSqlite(Directory directory, PostgresStore store) throws IOException {
    Path path = directory.path();
    Path file = path.resolve(Directory.STORE);
    try (Closeable claim = directory.claim()) {
      var unusedState =
          directory.ownKeys().state(); // Refuses unsound settings, and another's database.
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        setAside(path); // A move that was cut short has left it.
      }
      var switched = new AtomicBoolean();
      try {
        store.moveTo(
            file,
            documents -> {
              PrivateFiles.adopt(file);
              try (FileTransaction change = FileTransaction.begin(path)) {
                for (Map.Entry<String, String> each : filesForSqlite(path, documents).entrySet()) {
                  change.write(each.getKey(), each.getValue());
                }
                change.commit();
              }
              switched.set(true);
            });
      } catch (IOException e) {
        throw switched.get()
            ? new IOException(
                "%s is on SQLite now, but the database may not know; drop its schema, and serve no other copy of the directory: %s"
                    .formatted(path, e.getMessage()),
                e)
            : e;
      }
      Files.deleteIfExists(path.resolve(Directory.STORE_PASSWORD));
    }
  }

  static Map<String, String> documents(Tokens tokens, PeerList peers, KeyRing keys, Purges purges)
      throws IOException {
    return Map.of(
        Directory.TOKENS, StoredJson.write(tokens),
        Directory.PEERS, StoredJson.write(peers),
        Directory.KEYS, StoredJson.write(keys),
        Directory.PURGES, StoredJson.write(purges));
  }

  /** Writes settings that name a database. A password in its URL gets a file of its own. */
  static void stageSettings(FileTransaction change, String settings, StoreUrl url)
      throws IOException {
    change.write(Directory.CONFIG, StoreLines.forPostgres(settings, url, Directory.STORE_PASSWORD));
    if (url.password().isPresent()) {
      change.write(Directory.STORE_PASSWORD, url.password().get() + "\n");
    }
  }

  /**
   * Returns, by name, the files that make a directory on PostgreSQL into one on SQLite. Call it
   * under the directory's lock.
   */
  static Map<String, String> filesForSqlite(Path path, Map<String, String> documents)
      throws IOException {
    KeyRing ring =
        KeyJournal.complete(
            path, DatabaseDocuments.parse(documents, Directory.KEYS, KeyRing.class));
    Map<String, String> files =
        new HashMap<>(
            documents(
                DatabaseDocuments.parse(documents, Directory.TOKENS, Tokens.class),
                DatabaseDocuments.parse(documents, Directory.PEERS, PeerList.class),
                ring,
                DatabaseDocuments.parse(documents, Directory.PURGES, Purges.class)));
    if (!ring.current().equals(VerifyingKey.read(path.resolve(Directory.PUBLIC_KEY)))) {
      files.put(Directory.PUBLIC_KEY, ring.current().toPem());
    }
    files.put(
        Directory.CONFIG, StoreLines.forSqlite(TextFiles.read(path.resolve(Directory.CONFIG))));
    return files;
  }

  /** Renames the SQLite file, with any log that it has, so that nothing serves it by mistake. */
  private static Path setAside(Path path) throws IOException {
    String name = Directory.STORE + ".moved";
    for (int n = 2; Files.exists(path.resolve(name), LinkOption.NOFOLLOW_LINKS); n++) {
      name = Directory.STORE + ".moved-" + n;
    }
    for (String suffix : List.of("-wal", "-shm", "")) {
      Path file = path.resolve(Directory.STORE + suffix);
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        Files.move(file, path.resolve(name + suffix), StandardCopyOption.ATOMIC_MOVE);
      }
    }
    PrivateFiles.sync(path);
    return path.resolve(name);
  }
}
