package org.splicesig.internal.sign;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.QueueClosedException;
import org.splicesig.SignQueue;
import org.splicesig.SignStats;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.SpliceHint;
import org.splicesig.internal.run.AbstractQueue;
import org.splicesig.internal.run.Callbacks;
import org.splicesig.internal.run.RunOptions;
import org.splicesig.internal.sign.SignEngine.Outcome;

/** Feeds a {@link SignEngine} from many threads, within a bound, and hands out its results. */
final class SigningQueue extends AbstractQueue<SignState> implements SignQueue.Manual {
  /** Used by steps alone, so it hashes and signs without the lock. */
  private final SignEngine engine;

  private final @Nullable Consumer<SignedBatch> onBatch;
  private final Runnable onStop;
  private final BooleanSupplier fromCallback = this::isOwnThread;

  SigningQueue(
      RunOptions<?> options,
      SignEngine engine,
      SignState.Capacity capacity,
      @Nullable Consumer<SignedBatch> onBatch,
      Runnable onWake,
      Runnable onStop) {
    super(options, new SignState(capacity), onWake);
    this.engine = engine;
    this.onBatch = onBatch;
    this.onStop = onStop;
    engine.testKey(clock.getAsLong());
  }

  @Override
  public CompletionStage<SignedMessage> submit(Message message, SpliceHint... hints) {
    return submit(new Submission.One(Outgoing.of(message, hints)));
  }

  @Override
  public CompletionStage<SignedBatch> submitAll(List<Outgoing> messages) {
    return submit(new Submission.Many(List.copyOf(messages)));
  }

  private <T> CompletionStage<T> submit(Submission<T> submission) {
    if (!accept(state -> state.offer(submission, fromCallback, /* isFinal= */ false))) {
      awaitAdmission((state, waiter) -> state.joinLine(submission, waiter));
    }
    return submission.result;
  }

  @Override
  public Optional<CompletionStage<SignedMessage>> trySubmit(Message message, SpliceHint... hints) {
    return trySubmit(new Submission.One(Outgoing.of(message, hints)));
  }

  @Override
  public Optional<CompletionStage<SignedBatch>> trySubmitAll(List<Outgoing> messages) {
    return trySubmit(new Submission.Many(List.copyOf(messages)));
  }

  private <T> Optional<CompletionStage<T>> trySubmit(Submission<T> submission) {
    return accept(state -> state.offer(submission, fromCallback, /* isFinal= */ true))
        ? Optional.of(submission.result)
        : Optional.empty();
  }

  @Override
  public CompletionStage<Void> whenRoomFor(Message message, SpliceHint... hints) {
    return whenRoomForAll(List.of(Outgoing.of(message, hints)));
  }

  @Override
  public CompletionStage<Void> whenRoomForAll(List<Outgoing> messages) {
    int count = messages.size();
    long bytes = Submission.weighAll(messages);
    return requestRoom(state -> state.hasRoom(count, bytes));
  }

  @Override
  protected int work() {
    int room = engine.room();
    List<Outgoing> arrivals = change(state -> state.take(room), List.of());
    if (!arrivals.isEmpty()) {
      engine.append(arrivals);
    }
    Outcome outcome = engine.step(clock.getAsLong(), this::keyAnswered);
    if (outcome == null) {
      return arrivals.size();
    }
    callbacks.run(() -> deliver(outcome));
    return outcome.messages().size();
  }

  private void keyAnswered(@Nullable Error error) {
    if (error == null) {
      change(SignState::keyAnswered);
    } else {
      fail(error);
    }
  }

  /** Room is freed before the callbacks run, so that they can submit more. */
  private void deliver(Outcome outcome) {
    List<Submission<?>> owners = change(state -> state.release(outcome), List.of());
    int size = outcome.messages().size();
    if (onBatch != null && !owners.isEmpty() && outcome instanceof SignEngine.Signed batch) {
      SignedSlices whole = new SignedSlices();
      whole.add(batch.tree(), 0, size);
      Callbacks.tell(onBatch, whole);
    }
    int from = 0;
    for (Submission<?> owner : owners) {
      int to = Math.min(size, from + owner.size - owner.ended);
      owner.ended += to - from;
      if (outcome instanceof SignEngine.Signed batch) {
        owner.signed(batch.tree(), from, to);
      } else if (outcome instanceof SignEngine.Failed failure) {
        owner.result.completeExceptionally(failure.cause());
      }
      from = to;
    }
    change(SignState::retire);
  }

  @Override
  protected long untilDue(SignState state, long now) {
    return state.hasUntaken() && engine.room() > 0 ? 0 : engine.untilDue(now);
  }

  @Override
  protected Runnable abandon(SignState state, QueueClosedException cause) {
    List<Submission<?>> held = state.abandon();
    return () -> {
      engine.stopKey();
      held.forEach(submission -> submission.result.completeExceptionally(cause));
    };
  }

  @Override
  protected void onStop() {
    onStop.run();
  }

  @Override
  public SignStats stats() {
    return counters(SignState::stats);
  }
}
