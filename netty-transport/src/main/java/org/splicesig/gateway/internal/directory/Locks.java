package org.splicesig.gateway.internal.directory;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Locks on files, between threads as well as processes. The system frees a dead process's. */
final class Locks {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  // Closing any channel to a file drops all this process's locks on it, so each is opened once.
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private Locks() {}

  static Optional<Closeable> tryLock(Path file) throws IOException {
    Path real = file.resolveSibling("").toRealPath().resolve(file.getFileName());
    if (!HELD.add(real)) {
      return Optional.empty();
    }
    FileChannel channel;
    try {
      channel = PrivateFiles.open(real);
    } catch (IOException e) {
      HELD.remove(real);
      throw e;
    }
    Closeable release =
        () -> {
          try {
            channel.close();
          } finally {
            HELD.remove(real);
          }
        };
    boolean locked = false;
    try {
      locked = channel.tryLock() != null;
      return locked ? Optional.of(release) : Optional.empty();
    } finally {
      if (!locked) {
        release.close();
      }
    }
  }

  /** Waits for a lock that is only ever held briefly. */
  static Closeable lock(Path file) throws IOException {
    long start = System.nanoTime();
    do {
      Optional<Closeable> lock = tryLock(file);
      if (lock.isPresent()) {
        return lock.get();
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
    } while (System.nanoTime() - start < PATIENCE.toNanos());
    throw new IOException(file + ": another command has held this lock for 10 s");
  }
}
