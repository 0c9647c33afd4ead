package org.splicesig.internal.sign;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.Outgoing;
import org.splicesig.SignStats;
import org.splicesig.internal.run.QueueState;
import org.splicesig.internal.run.Waiter;
import org.splicesig.internal.sign.SignEngine.Outcome;
import org.splicesig.internal.value.MessageValue;
import org.splicesig.spi.Chain;

/** The submissions in a signing queue, those that wait to enter it, and its counters. */
final class SignState extends QueueState {
  record Capacity(int messages, long bytes) {}

  /** Seals that were submitted together stay in one batch until it has taken this many leaves. */
  private static final int MAX_ROUND_LEAVES = 1 << 20;

  /** A submission whose thread waits for room. */
  private static final class Blocked extends Chain.Link<Blocked> {
    final Submission<?> submission;
    final Waiter waiter;

    Blocked(Submission<?> submission, Waiter waiter) {
      this.submission = submission;
      this.waiter = waiter;
    }
  }

  private final Capacity capacity;

  /** They go in order, or a large one could starve. */
  private final Chain<Blocked> line = new Chain<>();

  /** Submissions whose callbacks have not all returned. */
  private final Chain<Submission<?>> held = new Chain<>();

  /** The first of those with a message that the engine has not taken. */
  private @Nullable Submission<?> untaken;

  private long heldBytes;
  private long submitted;
  private long refused;
  private long signed;
  private long failed;
  private long batches;
  private long failedBatches;
  private long trees;
  private boolean keyFailing;

  SignState(Capacity capacity) {
    this.capacity = capacity;
  }

  /**
   * Accepts a submission if it fits, and returns whether it did.
   *
   * @param mayOvertake whether it goes ahead of the line, as a callback's does, which cannot wait
   * @param isFinal whether to count it as refused if it does not fit
   */
  boolean offer(Submission<?> submission, BooleanSupplier mayOvertake, boolean isFinal) {
    if (submission.size == 0) {
      return true;
    }
    if (fits(submission.size, submission.bytes) && (line.isEmpty() || mayOvertake.getAsBoolean())) {
      add(submission);
      return true;
    }
    refused += isFinal ? submission.size : 0;
    return false;
  }

  /** Returns whether {@link #offer} would accept this much from any thread. */
  boolean hasRoom(int messages, long bytes) {
    return messages == 0 || (line.isEmpty() && fits(messages, bytes));
  }

  private boolean fits(int messages, long bytes) {
    long pending = submitted - signed - failed;
    return pending == 0
        || (pending + messages <= capacity.messages() && bytes <= capacity.bytes() - heldBytes);
  }

  private void add(Submission<?> submission) {
    held.add(submission);
    submitted += submission.size;
    heldBytes += submission.bytes;
    if (untaken == null) {
      untaken = submission;
    }
    requestStep();
  }

  /** Puts a submission in line, and returns what takes it out again. */
  Runnable joinLine(Submission<?> submission, Waiter waiter) {
    Blocked blocked = new Blocked(submission, waiter);
    line.add(blocked);
    admitWaiters();
    return () -> {
      line.remove(blocked);
      offerRoom();
    };
  }

  @Override
  protected void admitWaiters() {
    for (Blocked first = line.first();
        first != null && fits(first.submission.size, first.submission.bytes);
        first = line.first()) {
      line.remove(first);
      add(first.submission);
      first.waiter.admit();
    }
  }

  boolean hasUntaken() {
    return untaken != null;
  }

  /**
   * Takes messages for the engine until they have {@code most} leaves, and then the rest of a run
   * of seals, which are to share a root signature.
   */
  List<Outgoing> take(int most) {
    List<Outgoing> taken = new ArrayList<>((int) Math.min(most, submitted - signed - failed));
    Submission<?> next = untaken;
    int leaves = 0;
    boolean afterSeal = false;
    while (next != null) {
      Outgoing message = next.message(next.taken);
      int own = MessageValue.of(message.message()).leaves();
      boolean inRound = afterSeal && own > 1 && next.taken > 0 && leaves < MAX_ROUND_LEAVES;
      if (leaves >= most && !inRound) {
        break;
      }
      taken.add(message);
      next.taken++;
      leaves += own;
      afterSeal = own > 1;
      if (next.taken == next.size) {
        next = next.next();
      }
    }
    untaken = next;
    return taken;
  }

  /** Notes that the key has answered. */
  void keyAnswered() {
    requestStep();
  }

  /** Counts a batch and frees its room. Returns the submissions that its messages came from. */
  List<Submission<?>> release(Outcome outcome) {
    int size = outcome.messages().size();
    List<Submission<?>> owners = new ArrayList<>(size);
    Submission<?> next = held.first();
    for (int left = size; left > 0; ) {
      Submission<?> owner = requireNonNull(next);
      owners.add(owner);
      left -= owner.size - owner.ended;
      heldBytes -= left >= 0 ? owner.bytes : 0;
      next = owner.next();
    }
    keyFailing = outcome instanceof SignEngine.Failed;
    if (outcome instanceof SignEngine.Signed batch) {
      signed += size;
      batches++;
      trees += batch.firstInTree() ? 1 : 0;
    } else {
      failed += size;
      failedBatches++;
    }
    offerRoom();
    return owners;
  }

  /** Forgets the submissions whose callbacks have all returned. */
  void retire() {
    for (var first = held.first(); first != null && first.ended == first.size; ) {
      held.remove(first);
      first = held.first();
    }
  }

  @Override
  protected boolean isEmpty() {
    return held.isEmpty();
  }

  @Override
  protected void finishAll() {
    // Everything that is accepted is signed as soon as it can be, closed or not.
  }

  /** Counts all that is not signed as failed, and returns the submissions that are held. */
  List<Submission<?>> abandon() {
    failed = submitted - signed;
    List<Submission<?>> all = new ArrayList<>();
    for (var submission = held.first(); submission != null; submission = submission.next()) {
      all.add(submission);
    }
    return all;
  }

  SignStats stats() {
    return new SignCounts(
        submitted, refused, signed, failed, batches, failedBatches, trees, keyFailing);
  }
}
