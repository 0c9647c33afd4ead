package org.splicesig;

import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.function.LongSupplier;

/**
 * What {@link SignQueue} and {@link VerifyQueue} promise alike. Every method is safe for any
 * thread. These interfaces may gain methods, so do not implement them.
 *
 * <p><b>Callbacks.</b> The queue completes its stages and calls its listeners one at a time, on its
 * own thread or through the builder's {@code callbackExecutor}. As with any {@link
 * CompletionStage}, a callback that is added after completion runs on the thread that adds it, and
 * a thread that joins a stage may run that stage's callbacks. A callback that throws an exception
 * costs no other message its result; one that blocks delays them all. A started queue runs no
 * callback inside any of its methods but a timed {@code close}, so {@code trySubmit} and the forces
 * may be called under a lock that the callbacks take. {@code submit} may not: it could wait for
 * them.
 *
 * <p><b>When the queue is full,</b> {@code submit} waits for room and {@code trySubmit} returns
 * nothing. {@code submit} throws {@link RejectedExecutionException} instead if its thread is
 * interrupted, which it stays, or if it was called from one of this queue's callbacks, where it
 * would wait for itself. Either way the message was not accepted. Whatever is accepted gets a
 * result.
 *
 * <p>A caller that must not block asks {@code whenRoomFor} after a refusal, and tries again when
 * that stage completes. The stage keeps no message and reserves nothing, so another submitter may
 * take the room first; then ask again. It fails with {@link QueueClosedException} if the queue
 * closes, and cancelling it withdraws the request.
 *
 * <p><b>Labels</b> are the keys of a {@link SpliceHint}, a {@link Group} and a {@link Submitter}.
 * They count as part of each message's memory: a string or a collection by its content, and any
 * other value by the length of its {@code toString}. An object that equals only itself, such as a
 * connection, is the application's own and is not counted.
 *
 * <p><b>An {@link Error} ends the queue,</b> whether it comes from the queue's own work or from a
 * key, a resolver or a listener that it calls. Nothing half done becomes a result. The queue
 * closes, fails all its stages with a {@link QueueClosedException} that names the error, and shows
 * the error in {@link #terminated}. What a dependent stage throws only fails that stage, as it does
 * anywhere.
 */
public interface WorkQueue extends AutoCloseable {
  /**
   * Refuses new work with {@link QueueClosedException}, settles all that was accepted, and returns
   * once the last callback has. Called from a callback, it does not wait. An interrupt does not cut
   * it short.
   */
  @Override
  void close();

  /**
   * Closes as {@link #close()} does, but after {@code patience} of real time fails what is left
   * with {@link QueueClosedException}, on the calling thread. With no patience it forces nothing.
   * If time ran out, a callback or a call to a key that had begun may still be running when it
   * returns. Called from a callback, it does not wait, and unless there is no patience, the queue's
   * first step after that time does the failing.
   */
  void close(Duration patience);

  /**
   * Returns the stage that completes when the queue has ended, after all its other stages. It
   * completes normally once a closed queue has finished, even if its patience ran out, and
   * exceptionally with the error that ended the queue. A server should then exit, for its
   * supervisor to restart. The thread that ends the queue runs the callbacks of this stage and of
   * those that it fails. Completing or cancelling the stage does not affect the queue.
   */
  CompletionStage<Void> terminated();

  /** The options of both kinds of queue. A builder is for one thread, and can be used again. */
  interface Builder<B> {
    /**
     * Runs callbacks through {@code executor}, still one at a time and in order. It must run every
     * task that it accepts, so close the queue first; one that it rejects runs on the queue's
     * thread. If it has only one thread, that thread must not wait for the queue.
     */
    B callbackExecutor(Executor executor);

    /** Makes the threads of a started queue. By default they are daemons. */
    B threadFactory(ThreadFactory threads);

    /** Sets the clock for deadlines, delays and rates. The default is {@link System#nanoTime}. */
    B clock(LongSupplier nanoTime);
  }
}
