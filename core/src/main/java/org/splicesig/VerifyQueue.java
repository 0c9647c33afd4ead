package org.splicesig;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * Verifies messages and bundles of every kind, when they are wanted.
 *
 * <p>{@code submit} hashes on the calling thread and checks no root signature. That waits until the
 * message is <em>forced</em>, or has been held for the idle delay. Forces take turns with each
 * other, and come before idle work.
 *
 * <p>Verdicts come in the order in which messages are settled, which need not be that of
 * submission. Keys count as they stand when the verdict is delivered.
 *
 * <p>Memory is bounded in bytes, in all and for each {@link Submitter}. At a bound the oldest
 * message under it is forced, so that there will be room, and the new one waits or is refused.
 * {@link WorkQueue} has the promises on threads, waiting and closing.
 *
 * <p>The queue keeps nothing across a restart. Store what arrives before you acknowledge it, and
 * submit it again afterwards, in any order: it costs no more than the first time.
 */
public interface VerifyQueue extends WorkQueue {
  /**
   * Accepts {@code signed} into up to 4,096 groups, waiting for room. It counts against no share.
   */
  Pending submit(Signed signed, Group... groups);

  /** Accepts {@code signed} within the share of {@code submitter}, waiting for room. */
  Pending submit(Submitter submitter, Signed signed, Group... groups);

  /** Accepts {@code signed}, or returns nothing at once if the queue is full. */
  Optional<Pending> trySubmit(Signed signed, Group... groups);

  /** Accepts {@code signed}, or returns nothing at once if the queue or the share is full. */
  Optional<Pending> trySubmit(Submitter submitter, Signed signed, Group... groups);

  /**
   * Returns a stage that completes when {@link #trySubmit(Signed, Group...)} would accept {@code
   * signed}, which may be at once. Until then the queue forces its oldest messages, as it does for
   * a thread that waits. See {@link WorkQueue} for its use.
   */
  CompletionStage<Void> whenRoomFor(Signed signed, Group... groups);

  /** Does as {@link #whenRoomFor(Signed, Group...)}, within the share of {@code submitter}. */
  CompletionStage<Void> whenRoomFor(Submitter submitter, Signed signed, Group... groups);

  /**
   * Submits each in order, into all the {@code groups}, waiting for room as it goes. Threads that
   * submit a hundred or so at a time seldom meet at the queue's lock, so they hash side by side.
   *
   * <p>If this throws, the first few may have been accepted. Nobody will hear their verdicts, so it
   * is safe to submit the whole list again.
   */
  List<Pending> submitAll(List<? extends Signed> all, Group... groups);

  /** Does as {@link #submitAll(List, Group...)}, within the share of {@code submitter}. */
  List<Pending> submitAll(Submitter submitter, List<? extends Signed> all, Group... groups);

  /**
   * Asks for a verdict now, and returns its stage.
   *
   * @throws IllegalArgumentException if {@code pending} belongs to another queue
   */
  CompletionStage<Verdict> force(Pending pending);

  /**
   * Forces what {@code group} holds now. The stage completes after all those verdicts have, and the
   * queue has run their callbacks. It fails if the queue gives up.
   */
  CompletionStage<Void> force(Group group);

  /**
   * Forces all that the queue holds now. The stage completes after all those verdicts have, and the
   * queue has run their callbacks. It fails if the queue gives up.
   */
  CompletionStage<Void> forceAll();

  /**
   * Forces what {@code group} holds now, and each arrival in it until the watch is closed.
   *
   * @throws QueueClosedException if the queue is closed
   */
  Watch watch(Group group);

  /** Returns the counters, which already include every verdict that has been delivered. */
  VerifyStats stats();

  /** A queue that its owner drives. */
  interface Manual extends VerifyQueue, Driven {}

  /** Options. A value out of range throws {@link IllegalArgumentException}. */
  interface Builder extends WorkQueue.Builder<Builder> {
    /**
     * Settles a message that nobody forced once it has been held this long. The longer the delay,
     * the more one check settles. The default is 1 s for a lazy queue and 0 for an eager one.
     */
    Builder idleDelay(Duration delay);

    /**
     * Settles messages only when they are forced, memory runs short or the queue closes. This is
     * what a mailbox wants, so that a login settles all its backlog with one check.
     */
    Builder onlyWhenForced();

    /**
     * Bounds the memory for pending messages: 64 MiB by default. A message larger than a bound is
     * accepted when nothing else is held under that bound.
     */
    Builder maxBytes(long bytes);

    /** Bounds the memory for each {@link Submitter}: a quarter of {@link #maxBytes} by default. */
    Builder shareBytes(long bytes);

    /** Bounds the memory for roots that were already judged: 16 MiB by default; 0 keeps none. */
    Builder cacheBytes(long bytes);

    /**
     * Asks {@code resolver} for keys that the trusted keys know nothing of. Lookups of one key are
     * coalesced, and no other key's messages are held for them.
     *
     * <p>So that a slow lookup cannot fill the queue, messages may take a quarter of their
     * submitter's share while they wait for one key, half of it for all keys, and half of the
     * queue. A submitter's first such message may bring that to three quarters of the queue, or to
     * any size if no other waits. Past that, the queue is full for messages that would wait, and
     * for no others. A submitter may have 256 lookups that are open or {@linkplain
     * #missedKeyLifetime have just missed}; a message that needs one more is {@linkplain
     * Verdict.UnknownKey#undecided undecided} at once. Messages with no submitter count as one
     * submitter's.
     */
    Builder resolver(KeyResolver resolver);

    /** Gives up on a lookup after this long: 10 s by default. */
    Builder lookupDeadline(Duration deadline);

    /**
     * Asks the resolver again for a key that it gave this long ago: 1 hour by default. The latest
     * 4,096 are kept. {@link TrustedKeys#revoke} overrides them at once.
     */
    Builder resolvedKeyLifetime(Duration lifetime);

    /**
     * Remembers a <em>miss</em>, which is a lookup that failed or found no key, for this long: 5 s
     * by default, and 0 remembers none. Meanwhile that key's messages are {@linkplain
     * Verdict.UnknownKey#undecided undecided} at once, since the resolver may have it by then.
     * {@link TrustedKeys#add} overrides a miss at once.
     *
     * <p>The latest 4,096 are kept. While there are that many, a submitter with a miss among them
     * gets no new lookup.
     */
    Builder missedKeyLifetime(Duration lifetime);

    /**
     * Gives {@code listener} each fork that a lazy queue comes across; an eager one finds none.
     * While 1,024, or 16 MiB of them, await delivery, further ones are only counted.
     */
    Builder onFork(Consumer<Fork> listener);

    /** Returns a queue with its own thread. */
    VerifyQueue start();

    /** Returns a queue with no thread; see {@link #manual(Runnable)}. */
    default Manual manual() {
      return manual(() -> {});
    }

    /**
     * Returns a queue with no thread.
     *
     * @param wake called, from any thread, when there is new work to process or {@link
     *     Driven#nanosUntilDue} has changed; it must not block, throw or call the queue
     */
    Manual manual(Runnable wake);
  }
}
