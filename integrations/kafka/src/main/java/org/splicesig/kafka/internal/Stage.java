package org.splicesig.kafka.internal;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.splicesig.kafka.WorkerException;

/**
 * What a worker does to records. No method may wait for a key, or the worker would stop polling.
 */
public interface Stage extends AutoCloseable {
  /** Starts on a few consecutive records of one partition. */
  Job begin(List<ConsumerRecord<byte[], byte[]>> records, long now);

  /**
   * Does what has come due, and throws if the stage cannot go on. Every {@code now} is in
   * nanoseconds, on one clock.
   */
  default void step(long now) throws WorkerException {}

  /** Gives up on all that is left. */
  @Override
  void close();

  /** The work on some records. */
  interface Job {
    /** Returns what becomes of a record, or null if it is not settled. It may be asked again. */
    @Nullable Outcome outcome(int index, long now);

    /** Hears that the partition is paused until this job is done. */
    default void hurry() {}

    /** Hears that the partition has gone. */
    default void cancel() {}
  }
}
