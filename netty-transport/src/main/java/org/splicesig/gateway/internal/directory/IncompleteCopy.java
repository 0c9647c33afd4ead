package org.splicesig.gateway.internal.directory;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/**
 * The folder in which a backup is made, which takes the backup's name once it is whole.
 *
 * <p>It holds keys, so it is deleted after a failure or a signal. After {@code kill -9} or a loss
 * of power, the next backup beside it deletes it. A lock tells that one which folders are still in
 * use.
 */
final class IncompleteCopy implements Closeable {
  private static final String PREFIX = ".splicesig-incomplete-";
  private static final String LOCK = ".serve.lock";

  private final Path path;
  private final Closeable lock;
  private final Thread onSignal = new Thread(this::abandon);

  IncompleteCopy(Path parent) throws IOException {
    path = Files.createTempDirectory(parent, PREFIX);
    lock =
        Locks.tryLock(path.resolve(LOCK))
            .orElseThrow(() -> new IOException(path + ": another backup has taken it; try again"));
    Runtime.getRuntime().addShutdownHook(onSignal);
  }

  Path path() {
    return path;
  }

  /** Deletes the folders beside this one that this user's killed backups have left. */
  void deleteLeftovers() throws IOException {
    for (Path other : MoreFiles.listFiles(path.resolveSibling(""))) {
      try {
        if (other.getFileName().toString().startsWith(PREFIX)
            && Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
            && Files.getOwner(other).equals(Files.getOwner(path))
            && Files.exists(other.resolve(LOCK))) {
          Optional<Closeable> free = Locks.tryLock(other.resolve(LOCK));
          if (free.isPresent()) {
            free.get().close();
            delete(other);
          }
        }
      } catch (NoSuchFileException e) {
        // Another backup has finished or deleted it.
      }
    }
  }

  void renameTo(Path target) throws IOException {
    Files.delete(path.resolve(LOCK));
    lock.close();
    PrivateFiles.sync(path);
    Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
    PrivateFiles.sync(target.resolveSibling(""));
  }

  /** The backup's thread is still running, and must not find a half-deleted folder to rename. */
  private void abandon() {
    try {
      delete(
          Files.move(
              path,
              path.resolveSibling(path.getFileName() + "-abandoned"),
              StandardCopyOption.ATOMIC_MOVE));
    } catch (IOException e) {
      // It has been renamed already, or is left to the next backup.
    }
  }

  /** The settings go first, since nothing takes a folder without them for a gateway. */
  private static void delete(Path folder) throws IOException {
    Files.deleteIfExists(folder.resolve(Directory.CONFIG));
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  @Override
  public void close() throws IOException {
    try {
      Runtime.getRuntime().removeShutdownHook(onSignal);
    } catch (IllegalStateException shuttingDown) {
      return;
    }
    lock.close();
    if (Files.exists(path)) {
      delete(path);
    }
  }
}
