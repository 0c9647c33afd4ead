package org.splicesig.gateway.internal.api;

import io.netty.handler.codec.http.HttpRequest;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.splicesig.gateway.internal.directory.Scope;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.netty.internal.http.Call;
import org.splicesig.netty.internal.http.Reply;

/** Answers the reads that may wait. They need the scope {@code read} both before and after. */
record WaitedReads(Access access) {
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
    return await(call, wait, read)
        .thenApplyAsync(
            found -> {
              admit(head);
              return writer.apply(found);
            },
            call.inPlace());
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
