package org.splicesig.kafka;

import java.util.concurrent.CompletionStage;
import org.splicesig.kafka.internal.WorkerThread;

/**
 * One member of a consumer group, with a thread of its own that is not a daemon. Every method is
 * safe for any thread.
 *
 * <p>It reads only committed records, and writes its output and its offsets in one transaction. So
 * whichever workers stop, join or are killed, a {@code read_committed} consumer sees each record
 * once. In the output a record keeps its partition number, key, value, other headers and order. It
 * keeps its timestamp too, unless that would leave it less than half of the topic's retention time:
 * see {@link SignedRecords#TIMESTAMP}. A worker outlasts a broker that is away, for however long,
 * and stops if input was deleted before the group had read it.
 */
public abstract sealed class Worker implements AutoCloseable
    permits SigningWorker, VerifyingWorker {
  static final long DEFAULT_MAX_BYTES = 64 << 20;

  private final WorkerThread runner;

  Worker(WorkerThread runner) {
    this.runner = runner;
  }

  /**
   * Returns the counters, as they stood after the worker's latest step, even once it has stopped.
   */
  public final WorkerStats stats() {
    return runner.stats();
  }

  /**
   * Returns a stage that completes once the worker has left its group: normally after {@link
   * #close}, or with a {@link WorkerException} if it could not go on, or with whatever unchecked
   * exception or error ended its thread. In each case the group goes on from the last commit.
   * Callbacks that were added by then run on the worker's thread.
   */
  public final CompletionStage<Void> stopped() {
    return runner.stopped();
  }

  /**
   * Ends the transaction in progress, leaves the group, and returns once that is done. Records that
   * were read but not committed are left to the partitions' next owners. An interrupt does not cut
   * it short. It may be called again, and from a callback of {@link #stopped}, where it does not
   * wait.
   */
  @Override
  public final void close() {
    runner.close();
  }

  static long checkMaxBytes(long bytes) {
    if (bytes < 64 << 10 || bytes > 1L << 40) {
      throw new IllegalArgumentException("the buffer must have from 64 KiB to 1 TiB");
    }
    return bytes;
  }
}
