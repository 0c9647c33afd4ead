package org.splicesig.gateway.internal.api;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import org.splicesig.gateway.internal.http.Call;
import org.splicesig.gateway.internal.http.Reply;
import org.splicesig.gateway.internal.server.Federation;

/** Looks, and if there is nothing, waits for news and looks again. No thread waits. */
final class LongPoll {
  /** What one look found. */
  sealed interface Found {
    record Answer(Reply reply) implements Found {}

    /** Nothing yet; {@code soon} if to look again may find something with no news. */
    record Nothing(boolean soon) implements Found {}
  }

  /** Looks on a thread that may wait for the store. If it is the {@code last}, it must answer. */
  interface Look {
    Found look(boolean last);
  }

  private final Federation federation;
  private final Call call;
  private final Optional<String> conversation;
  private final Look look;
  private final long deadline;
  private final CompletableFuture<Reply> reply = new CompletableFuture<>();

  private LongPoll(
      Federation federation,
      Call call,
      Optional<String> conversation,
      Duration patience,
      Look look) {
    this.federation = federation;
    this.call = call;
    this.conversation = conversation;
    this.look = look;
    deadline = System.nanoTime() + patience.toNanos();
  }

  /** Polls for news of one conversation, or of any. */
  static CompletionStage<Reply> of(
      Federation federation,
      Call call,
      Optional<String> conversation,
      Duration patience,
      Look look) {
    var poll = new LongPoll(federation, call, conversation, patience, look);
    poll.schedule();
    return poll.reply;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the reply.
  private void schedule() {
    try {
      CompletableFuture.runAsync(this::attempt, federation.readers)
          .exceptionally(
              failure -> {
                reply.completeExceptionally(failure);
                return null;
              });
    } catch (RejectedExecutionException e) {
      reply.completeExceptionally(e);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the reply.
  private void attempt() {
    CompletableFuture<Void> news = federation.services.bell.listen(conversation);
    try {
      Found found = look.look(deadline - System.nanoTime() <= 0 || call.isHurried());
      if (found instanceof Found.Answer answer) {
        news.complete(null);
        reply.complete(answer.reply());
        return;
      }
      call.completeWithin(
          news, found.equals(new Found.Nothing(true)) ? 0 : deadline - System.nanoTime());
      news.thenRun(this::schedule);
    } catch (RuntimeException e) {
      news.complete(null);
      throw e;
    }
  }
}
