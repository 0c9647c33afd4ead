package org.splicesig.cli.lines;

import com.google.common.base.Throwables;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads a stream on a thread of its own, which is the only way to wait for a pipe with a timeout.
 *
 * <p>The input has <em>paused</em> once the consumer has waited {@link #PATIENCE_NANOS} for it in
 * all since the last pause. Adding the waits up catches a steady trickle as well as a silence,
 * while a pipe that is empty for an instant does not count. A file never pauses, however slow its
 * disk, since it always has bytes available.
 */
final class ReadAhead implements AutoCloseable {
  private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long LIVENESS_MILLIS = 200;
  private static final int CHUNK_BYTES = 1 << 16;
  private static final int CHUNKS = 32;

  /** No bytes means the end, or a failure. */
  @SuppressWarnings("ArrayRecordComponent") // Handed over once, and never compared.
  private record Chunk(byte[] bytes, @Nullable IOException failure) {}

  private final BlockingQueue<Chunk> chunks = new ArrayBlockingQueue<>(CHUNKS);
  private final String name;
  private final Thread thread;
  private volatile boolean sourceIsDry;

  /** The error or unchecked exception that ended the thread, if one did. */
  private volatile @Nullable Throwable crash;

  private Flushable onPause = () -> {};
  private long patience = PATIENCE_NANOS;
  private byte[] current = {};
  private int at;
  private boolean ended;

  ReadAhead(InputStream source, String name) {
    this.name = name;
    thread = new Thread(() -> pump(source), "splicesig-input");
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((ended, cause) -> crash = cause);
    thread.start();
  }

  /** Sets what {@link #read} calls, on its caller's thread, when the input has paused. */
  void onPause(Flushable action) {
    onPause = action;
  }

  /** Reads at least one byte, or returns -1 at the end. */
  int read(byte[] into, int offset, int length) throws IOException {
    if (at == current.length && !ended) {
      Chunk chunk = await();
      current = chunk.bytes();
      at = 0;
      ended = current.length == 0;
      if (chunk.failure() != null) {
        throw new IOException(name + ": " + chunk.failure().getMessage(), chunk.failure());
      }
    }
    if (ended) {
      return -1;
    }
    int count = Math.min(length, current.length - at);
    System.arraycopy(current, at, into, offset, count);
    at += count;
    return count;
  }

  private Chunk await() throws IOException {
    try {
      Chunk chunk = chunks.poll();
      while (chunk == null) {
        long start = System.nanoTime();
        chunk = chunks.poll(patience, TimeUnit.NANOSECONDS);
        patience -= System.nanoTime() - start;
        if (chunk == null) {
          rethrowCrash();
          patience = PATIENCE_NANOS;
          if (sourceIsDry && chunks.isEmpty()) {
            onPause.flush();
            while ((chunk = chunks.poll(LIVENESS_MILLIS, TimeUnit.MILLISECONDS)) == null) {
              rethrowCrash();
            }
          }
        }
      }
      return chunk;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException(name + ": interrupted");
    }
  }

  /**
   * Throws on the consumer's thread what ended the reading one. The consumer looks for it, since a
   * thread that is out of memory cannot be relied on to hand anything over.
   */
  private void rethrowCrash() {
    Throwable cause = crash;
    if (cause != null) {
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException(cause);
    }
  }

  private void pump(InputStream source) {
    byte[] buffer = new byte[CHUNK_BYTES];
    try {
      Chunk chunk;
      do {
        chunk = readChunk(source, buffer);
        chunks.put(chunk);
      } while (chunk.bytes().length > 0);
    } catch (InterruptedException closed) {
      // Nobody wants the rest.
    }
  }

  private Chunk readChunk(InputStream source, byte[] buffer) {
    try {
      sourceIsDry = source.available() == 0;
      int count = source.read(buffer);
      sourceIsDry = false;
      return new Chunk(Arrays.copyOf(buffer, Math.max(0, count)), null);
    } catch (IOException e) {
      return new Chunk(new byte[0], e);
    }
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
