package org.splicesig.gateway.internal.api;

import com.google.common.collect.Comparators;
import io.netty.handler.codec.http.HttpRequest;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.splicesig.gateway.internal.directory.Scope;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.netty.internal.http.Call;
import org.splicesig.netty.internal.http.Reply;

/**
 * Answers the reads that may wait. They need the scope {@code read} both before and after.
 *
 * @param silence the longest that a client is sent nothing, since a proxy gives up on a quiet
 *     server
 */
record WaitedReads(Access access, Duration silence) {
  /** So that proxies keep a quiet stream open, and a dead client is noticed. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(15);

  private static final int FIRST_SLICE = 16 << 10;

  Token admit(HttpRequest head) {
    return access.require(head, Scope.READ);
  }

  /**
   * Waits for a read, and then asks for the token again, which may have been removed meanwhile. The
   * reply is written on the node's thread that did the reading, so within the client's turn.
   *
   * @param read is given the stage that ends its wait
   */
  <T> CompletionStage<Reply> await(
      Call call,
      HttpRequest head,
      Duration wait,
      Function<CompletionStage<?>, CompletionStage<T>> read,
      Function<T, Reply> writer) {
    CompletableFuture<T> result = await(call, wait, read).toCompletableFuture();
    Supplier<CompletionStage<Reply>> answer =
        () ->
            result.thenApplyAsync(
                found -> {
                  admit(head);
                  return writer.apply(found);
                },
                call.inPlace());
    return wait.compareTo(silence) <= 0 ? answer.get() : padded(call, result, answer);
  }

  /**
   * Breaks each silence with a space, which JSON allows before a value. The first commits the
   * status 200, so a failure after it can only cut the answer short.
   */
  private CompletionStage<Reply> padded(
      Call call, CompletableFuture<?> result, Supplier<CompletionStage<Reply>> answer) {
    return call.within(silence, result)
        .thenCompose(
            unused ->
                result.isDone()
                    ? answer.get()
                    : CompletableFuture.completedFuture(
                        Reply.of(200, Reply.JSON, new byte[] {' '})
                            .downloaded(() -> padded(call, result, answer))));
  }

  /** Returns how long each part of an event stream waits: never so long that it is padded. */
  Duration heartbeat() {
    return Comparators.min(HEARTBEAT, silence);
  }

  /** Gives a read the stage that ends its wait: in time, or when its client has left. */
  <T> CompletionStage<T> await(
      Call call, Duration wait, Function<CompletionStage<?>, CompletionStage<T>> read) {
    CompletableFuture<Void> giveUp = call.timer(wait);
    return read.apply(giveUp).whenComplete((found, failure) -> giveUp.complete(null));
  }

  /** Returns a reply whose size is not known beforehand. */
  static Reply reply(Call call, Call.Writer writer) {
    return call.reply(FIRST_SLICE, writer);
  }
}
