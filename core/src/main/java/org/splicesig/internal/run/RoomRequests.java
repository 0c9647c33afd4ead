package org.splicesig.internal.run;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.splicesig.QueueClosedException;

/**
 * Makes and answers the stages of {@code whenRoomFor}. A request is tested under the lock as it is
 * made, and again after room has been offered, so none misses room that comes in between. It stays
 * in the queue's state until its callbacks have run, so closing waits for them.
 */
final class RoomRequests {
  private RoomRequests() {}

  /** Returns a stage that completes once {@code hasRoom} holds, and fails if the queue closes. */
  static <S extends QueueState> CompletionStage<Void> make(
      AbstractQueue<S> queue, Predicate<S> hasRoom) {
    CompletableFuture<Void> request = new CompletableFuture<>();
    try {
      if (queue.accept(state -> state.hasRoomOrKeeps(request, () -> hasRoom.test(state)))) {
        return CompletableFuture.completedFuture(null);
      }
    } catch (QueueClosedException e) {
      return CompletableFuture.failedFuture(e);
    }
    CompletableFuture<Void> stage = request.copy();
    var unused =
        stage.whenComplete(
            (room, thrown) -> {
              if (!request.isDone()) {
                forget(queue, request); // The caller has cancelled it, or timed it out.
              }
            });
    return stage;
  }

  /** Answers the requests that it can, if room has been offered; returns whether any had been. */
  static boolean answerAll(AbstractQueue<?> queue) {
    if (!queue.change(QueueState::takeRoomChange, false)) {
      return false;
    }
    List<CompletableFuture<Void>> ready = queue.change(QueueState::answerableRequests, List.of());
    if (!ready.isEmpty()) {
      queue.callbacks.run(() -> ready.forEach(request -> answer(queue, request)));
    }
    return true;
  }

  /** Tests for room again, since the callbacks of earlier requests may have taken it. */
  private static void answer(AbstractQueue<?> queue, CompletableFuture<Void> request) {
    if (queue.change(state -> !state.closed && state.hasRoomFor(request), false)) {
      request.complete(null);
    } else if (queue.change(state -> state.closed, false)) {
      request.completeExceptionally(queue.closedException());
    } else {
      return;
    }
    forget(queue, request);
  }

  private static void forget(AbstractQueue<?> queue, CompletableFuture<Void> request) {
    queue.change(state -> state.forget(request));
  }
}
