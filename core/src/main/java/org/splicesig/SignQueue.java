package org.splicesig;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * Signs messages in batches. It takes whatever is waiting, signs one root for it and repeats, so an
 * idle queue adds no delay and a busy one makes larger batches.
 *
 * <p>Leaves are appended, and stages completed, in the order in which messages were accepted. If
 * the key fails, the stages of that batch fail with {@link SigningException} and the next batch
 * tries the key again, unless four calls to it are past their deadlines and have still not ended.
 * Every way to submit throws {@link IllegalArgumentException} for a context that format 1 does not
 * allow. {@link WorkQueue} has the promises on threads, waiting and closing.
 */
public interface SignQueue extends WorkQueue {
  /** Accepts a message, waiting for room if the queue is full. */
  CompletionStage<SignedMessage> submit(Message message, SpliceHint... hints);

  /** Accepts a message, or returns nothing at once if the queue is full. */
  Optional<CompletionStage<SignedMessage>> trySubmit(Message message, SpliceHint... hints);

  /**
   * Accepts all the messages in one step, waiting for room for them all. They get consecutive
   * leaves. The stage fails if the key fails for any of them. An empty list gives an empty batch.
   */
  CompletionStage<SignedBatch> submitAll(List<Outgoing> messages);

  /** Accepts all the messages, or returns nothing at once if there is no room for them all. */
  Optional<CompletionStage<SignedBatch>> trySubmitAll(List<Outgoing> messages);

  /**
   * Returns a stage that completes when {@link #trySubmit} would accept this message, which may be
   * at once. See {@link WorkQueue} for its use.
   */
  CompletionStage<Void> whenRoomFor(Message message, SpliceHint... hints);

  /** Returns a stage that completes when {@link #trySubmitAll} would accept these messages. */
  CompletionStage<Void> whenRoomForAll(List<Outgoing> messages);

  /** Returns the counters, which already include every result that has been delivered. */
  SignStats stats();

  /** A queue that its owner drives. */
  interface Manual extends SignQueue, Driven {}

  /** Options. A value out of range throws {@link IllegalArgumentException}. */
  interface Builder extends WorkQueue.Builder<Builder> {
    /**
     * Bounds a batch: 1 to 2^22 messages, 16,384 by default. Simple signing always has 1. A seal
     * counts with its block's leaves, and seals that are submitted together may pass the bound.
     */
    Builder maxBatch(int messages);

    /**
     * Starts a new tree after the batch that reaches this size: 1 to 2^22 leaves, 100,000 by
     * default. A tree takes 64 to 128 bytes a leaf, and no splice crosses to the next. Only spliced
     * signing keeps a tree from batch to batch.
     */
    Builder treeSize(int leaves);

    /**
     * Spaces the calls to a metered key evenly, the test signature included. No limit by default.
     */
    Builder maxRootsPerSecond(double rate);

    /** Fails a batch if the key has not answered this long after the call: 30 s by default. */
    Builder keyDeadline(Duration deadline);

    /**
     * Verifies each root signature before it is used. By default this is on unless the key is
     * {@linkplain SigningKey#inMemory in memory}.
     */
    Builder checkRoots(boolean check);

    /**
     * Bounds the messages that are accepted and not yet signed: 65,536 by default. A submission
     * larger than a bound is accepted when the queue is empty.
     */
    Builder maxMessages(int messages);

    /** Bounds the memory for those messages and their hints: 64 MiB by default. */
    Builder maxBytes(long bytes);

    /**
     * Sets the one listener that gets each whole batch that is signed, before that batch's stages
     * complete. If it throws an exception, that is logged and the stages still complete. So to
     * store bundles before you acknowledge their messages, take them from {@link
     * SignQueue#submitAll}.
     */
    Builder onBatch(Consumer<SignedBatch> listener);

    /** Sets the source of tree ids and salts, which outside tests must be unpredictable. */
    Builder random(SecureRandom random);

    /**
     * Returns a queue with its own thread. First the key makes one test signature, which this call
     * waits for and verifies. It covers a tree of size 0, and so is of no use to anyone.
     *
     * @throws SigningException if the test signature fails
     */
    SignQueue start();

    /** Returns a queue with no thread; see {@link #manual(Runnable)}. */
    default Manual manual() {
      return manual(() -> {});
    }

    /**
     * Returns a queue with no thread, after the same test as {@link #start}. It calls the key from
     * {@link Driven#process}, so a key that blocks will block that call, past any deadline.
     *
     * @param wake called, from any thread, when there is new work to process; it must not block,
     *     throw or call the queue
     */
    Manual manual(Runnable wake);
  }
}
