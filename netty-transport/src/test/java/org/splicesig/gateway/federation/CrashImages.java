package org.splicesig.gateway.federation;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.splicesig.federation.HookedSource;

/**
 * Copies a gateway's files after each commit that its history makes. Each copy is what {@code kill
 * -9} would have left at that moment, write-ahead log and all.
 */
final class CrashImages implements HookedSource.Hook {
  private static final Set<String> WORKERS = Set.of("JdbcHistories", "Scrubber");
  private static final List<String> FILES =
      List.of(
          "splicesig.toml",
          "signing.key",
          "signing.pub",
          "token",
          "tokens.json",
          "peers.json",
          "keys.json",
          "store.db",
          "store.db-wal");

  /** A directory, and the method of the store whose commit was its last. */
  record Image(Path path, String after) {}

  private final Path directory;
  private final List<Image> images = new ArrayList<>();
  private volatile boolean taking;

  CrashImages(Path directory) {
    this.directory = directory;
  }

  void begin() {
    taking = true;
  }

  synchronized List<Image> end() {
    taking = false;
    return List.copyOf(images);
  }

  /** Whoever changes the directory's other files holds this object's lock meanwhile. */
  @Override
  public synchronized void around(HookedSource.Commit commit) throws SQLException {
    commit.run();
    Optional<String> step =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .filter(it -> WORKERS.contains(it.getClassName().replaceAll(".*\\.", "")))
                        .map(StackWalker.StackFrame::getMethodName)
                        .findFirst());
    if (taking && step.isPresent()) {
      Path copy = directory.resolveSibling(directory.getFileName() + "-" + images.size());
      try {
        Files.createDirectory(copy);
        for (String name : FILES) {
          Files.copy(directory.resolve(name), copy.resolve(name));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      images.add(new Image(copy, step.get()));
    }
  }
}
