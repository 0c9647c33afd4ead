package org.splicesig.federation.internal.read;

import com.google.common.base.Suppliers;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.splicesig.federation.internal.run.NodeThreads;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.model.ConversationList;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Excerpt;
import org.splicesig.federation.model.PublishedMessage;
import org.splicesig.federation.model.ReadFrom;

/** Runs reads that look, and if there is nothing, wait for news and look again. No thread waits. */
@SuppressWarnings("FutureReturnValueIgnored") // Each outcome goes to the read's result.
public final class WaitingReads {
  private final ConversationReader reader;
  private final NodeThreads threads;
  private final NewsWaiters waiters = new NewsWaiters();

  public WaitingReads(Store store, ConversationReader reader, NodeThreads threads) {
    this.reader = reader;
    this.threads = threads;
    store.onNews(waiters::wake);
  }

  /** Gives a page once it has a message, or once {@code giveUp} has completed. */
  public CompletableFuture<Excerpt> page(
      String conversation, ReadFrom from, int limit, CompletionStage<?> giveUp) {
    // The start is found once, so that a wait does not move it past the news that it waits for.
    Supplier<Store.Start> start = Suppliers.memoize(() -> reader.start(conversation, from));
    return start(
        Optional.of(conversation),
        giveUp,
        () -> {
          StoredExcerpt page = reader.page(conversation, start.get(), limit);
          return new Found<>(page, page.isEmpty(), page.isBehind());
        });
  }

  /** Gives the conversations with news once there is one, or once {@code giveUp} has completed. */
  public CompletableFuture<ConversationList> conversations(
      String prefix, ReadFrom from, int limit, CompletionStage<?> giveUp) {
    Supplier<Optional<Cursor>> after = Suppliers.memoize(() -> reader.listStart(prefix, from));
    return start(
        Optional.empty(),
        giveUp,
        () -> {
          ConversationList list = reader.conversations(prefix, after.get(), limit);
          return new Found<>(list, list.names().isEmpty(), /* lookAgain= */ false);
        });
  }

  /**
   * Gives a listener each message in turn. The next page is read when the listener has returned
   * from the last, so a slow one costs no memory. It ends when its result is completed.
   */
  public CompletableFuture<Void> subscribe(
      String conversation, ReadFrom from, Consumer<PublishedMessage> listener) {
    var ended = new CompletableFuture<Void>();
    follow(conversation, from, listener, ended);
    return ended;
  }

  private void follow(
      String conversation,
      ReadFrom from,
      Consumer<PublishedMessage> listener,
      CompletableFuture<Void> ended) {
    Function<Excerpt, Cursor> deliver =
        page -> {
          for (Iterator<PublishedMessage> rest = page.iterator();
              rest.hasNext() && !ended.isDone(); ) {
            listener.accept(rest.next());
          }
          return page.next();
        };
    threads
        .call(
            () -> page(conversation, from, 1000, ended).thenApplyAsync(deliver, threads.onDemand()))
        .whenComplete(
            (next, failure) -> {
              if (failure != null) {
                ended.completeExceptionally(failure);
              } else if (!ended.isDone()) {
                follow(conversation, ReadFrom.after(next), listener, ended);
              }
            });
  }

  /** Ends every wait. Call it once the threads are closed, so that each fails as it looks again. */
  public void close() {
    waiters.wakeAll();
  }

  /** What one look found, and whether another might find more with no news in between. */
  private record Found<T>(T value, boolean isEmpty, boolean lookAgain) {}

  private <T> CompletableFuture<T> start(
      Optional<String> conversation, CompletionStage<?> giveUp, Supplier<Found<T>> look) {
    var result = new CompletableFuture<T>();
    attempt(conversation, giveUp.toCompletableFuture(), look, result);
    return result;
  }

  private <T> void attempt(
      Optional<String> conversation,
      CompletableFuture<?> giveUp,
      Supplier<Found<T>> look,
      CompletableFuture<T> result) {
    boolean last = giveUp.isDone();
    CompletableFuture<Void> news =
        last ? new CompletableFuture<>() : waiters.register(conversation);
    threads
        .call(() -> CompletableFuture.supplyAsync(look, threads.readers()))
        .whenComplete(
            (found, failure) -> {
              if (failure != null) {
                news.complete(null);
                result.completeExceptionally(failure);
              } else if (last || !found.isEmpty()) {
                news.complete(null);
                result.complete(found.value());
              } else {
                // Unlike a callback on giveUp, which may live long, anyOf lets go once it fires.
                CompletableFuture.anyOf(news, giveUp)
                    .whenComplete(
                        (any, cancelled) -> {
                          news.complete(null);
                          attempt(conversation, giveUp, look, result);
                        });
                if (found.lookAgain()) {
                  news.complete(null);
                }
              }
            });
  }
}
