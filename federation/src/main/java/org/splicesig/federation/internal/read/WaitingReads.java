package org.splicesig.federation.internal.read;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.splicesig.MessageId;
import org.splicesig.federation.internal.run.NodeThreads;
import org.splicesig.federation.internal.store.Conversations;
import org.splicesig.federation.internal.store.Outboxes;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.verify.Followers;
import org.splicesig.federation.model.ConversationList;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Excerpt;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.federation.model.Receipt;
import org.splicesig.federation.model.StreamEntry;

/**
 * Runs reads that look, and if there is nothing, wait for news and look again. No thread waits.
 * Each look takes its turn as a client's.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each outcome goes to the read's result.
public final class WaitingReads {
  /** What one look found, and whether another might find more with no news in between. */
  private record Found<T>(T value, boolean isEmpty, boolean lookAgain) {}

  /** What makes two readers' pages the same. */
  private record Page(String client, Selection selection, Conversations.Start start, int limit) {}

  private final Outboxes outboxes;
  private final ConversationReader reader;
  private final Followers followers;
  private final NodeThreads threads;
  private final NameWaiters forNews = new NameWaiters();
  private final NameWaiters forAnswers = new NameWaiters();

  /** The looks that have not begun. A reader can join one, and miss nothing that came before it. */
  private final Map<Page, CompletableFuture<StoredExcerpt>> unbegun = new ConcurrentHashMap<>();

  public WaitingReads(
      Store store, ConversationReader reader, Followers followers, NodeThreads threads) {
    this.followers = followers;
    outboxes = store.outboxes();
    this.reader = reader;
    this.threads = threads;
    store.conversations().onNews(forNews::wake);
    outboxes.onAnswered(forAnswers::wake);
    store.cluster().onUnheardChanges(this::wakeAll);
  }

  /** Gives a page once it has a message, or once {@code giveUp} has completed. */
  public CompletableFuture<Excerpt> page(
      String client, Selection selection, ReadFrom from, int limit, CompletionStage<?> giveUp) {
    // The start is found once, so that a wait does not move it past the news that it waits for.
    CompletableFuture<Conversations.Start> start =
        from instanceof ReadFrom.Last
            ? threads.read(client, () -> reader.start(selection, from))
            : CompletableFuture.completedFuture(reader.start(selection, from));
    boolean mayWait = !giveUp.toCompletableFuture().isDone();
    return threads.call(
        () -> {
          CompletableFuture<Excerpt> page =
              start.thenCompose(found -> page(new Page(client, selection, found, limit), giveUp));
          return mayWait ? followers.during(selection, from instanceof ReadFrom.After, page) : page;
        });
  }

  private CompletableFuture<Excerpt> page(Page first, CompletionStage<?> giveUp) {
    var wanted = new AtomicReference<>(first);
    return repeat(
        () -> forNews.register(first.selection),
        giveUp,
        () ->
            share(requireNonNull(wanted.get()))
                .thenApply(
                    page -> {
                      if (first.selection.isPrefix() || first.selection.hasChanges()) {
                        // The next look need not read through other conversations' messages again.
                        // Any news wakes it, so what expires while it waits is theirs too.
                        var further =
                            new Conversations.Start(
                                Optional.of(page.next()), /* mustBeKept= */ false);
                        wanted.set(new Page(first.client, first.selection, further, first.limit));
                      }
                      return new Found<>(page, page.isEmpty(), page.isBehind());
                    }));
  }

  private CompletableFuture<StoredExcerpt> share(Page page) {
    var own = new CompletableFuture<StoredExcerpt>();
    CompletableFuture<StoredExcerpt> other = unbegun.putIfAbsent(page, own);
    if (other != null) {
      return other;
    }
    threads
        .read(
            page.client,
            () -> {
              unbegun.remove(page, own);
              return reader.page(page.client, page.selection, page.start, page.limit);
            })
        .whenComplete(
            (found, failure) -> {
              unbegun.remove(page, own);
              if (failure == null) {
                own.complete(found);
              } else {
                own.completeExceptionally(failure);
              }
            });
    return own;
  }

  /** Gives the page that ends just before a cursor's message. */
  public CompletableFuture<Excerpt> before(
      String client, Selection selection, Cursor cursor, int limit) {
    return threads.read(client, () -> reader.before(selection, cursor, limit));
  }

  /** Gives the conversations with news once there is one, or once {@code giveUp} has completed. */
  public CompletableFuture<ConversationList> conversations(
      String client, String prefix, ReadFrom from, int limit, CompletionStage<?> giveUp) {
    Supplier<Optional<Cursor>> after = Suppliers.memoize(() -> reader.listStart(prefix, from));
    return repeat(
        () -> forNews.register(Selection.under(prefix)),
        giveUp,
        () ->
            threads.read(
                client,
                () -> {
                  ConversationList list = reader.conversations(prefix, after.get(), limit);
                  return new Found<>(list, list.names().isEmpty(), /* lookAgain= */ false);
                }));
  }

  /** Gives a message's receipts once none is queued, or once {@code giveUp} has completed. */
  public CompletableFuture<SortedMap<String, Receipt>> receipts(
      String client, String conversation, MessageId id, CompletionStage<?> giveUp) {
    // It waits for one peer at a time, so that other peers' answers cost it nothing.
    var awaited = new AtomicReference<>("");
    Supplier<Found<SortedMap<String, Receipt>>> look =
        () -> {
          SortedMap<String, Receipt> receipts =
              outboxes
                  .receipts(conversation, id)
                  .orElseThrow(
                      () ->
                          new FederationException(
                              FederationException.Reason.UNKNOWN_MESSAGE,
                              "no message with this leaf is kept that was sent from here in this conversation"));
          String queued =
              Maps.filterValues(receipts, each -> each.state() == Receipt.State.QUEUED)
                  .keySet()
                  .stream()
                  .findFirst()
                  .orElse("");
          return new Found<>(
              receipts, !queued.isEmpty(), !queued.equals(awaited.getAndSet(queued)));
        };
    return repeat(
        () -> forAnswers.register(Selection.of(requireNonNull(awaited.get()))),
        giveUp,
        () -> threads.read(client, look));
  }

  /**
   * Gives a listener each message in turn. The next page is read when the listener has returned
   * from the last, so a slow one costs no memory. It ends when its result is completed.
   */
  public CompletableFuture<Void> subscribe(
      String client, Selection selection, ReadFrom from, Consumer<StreamEntry> listener) {
    var ended = new CompletableFuture<Void>();
    follow(start -> page(client, selection, start, 1000, ended), from, listener, ended);
    return ended;
  }

  private void follow(
      Function<ReadFrom, CompletableFuture<Excerpt>> pages,
      ReadFrom from,
      Consumer<StreamEntry> listener,
      CompletableFuture<Void> ended) {
    Function<Excerpt, Cursor> deliver =
        page -> {
          for (Iterator<StreamEntry> rest = page.entries().iterator();
              rest.hasNext() && !ended.isDone(); ) {
            listener.accept(rest.next());
          }
          return page.next();
        };
    threads
        .call(() -> pages.apply(from).thenApplyAsync(deliver, threads.onDemand()))
        .whenComplete(
            (next, failure) -> {
              if (failure != null) {
                ended.completeExceptionally(failure);
              } else if (!ended.isDone()) {
                follow(pages, ReadFrom.after(next), listener, ended);
              }
            });
  }

  /** Has every read look again. Once the threads are closed, each fails as it does. */
  public void wakeAll() {
    forNews.wakeAll();
    forAnswers.wakeAll();
  }

  private <T> CompletableFuture<T> repeat(
      Supplier<CompletableFuture<Void>> register,
      CompletionStage<?> giveUp,
      Supplier<CompletableFuture<Found<T>>> look) {
    var result = new CompletableFuture<T>();
    attempt(register, giveUp.toCompletableFuture(), look, result);
    return result;
  }

  private <T> void attempt(
      Supplier<CompletableFuture<Void>> register,
      CompletableFuture<?> giveUp,
      Supplier<CompletableFuture<Found<T>>> look,
      CompletableFuture<T> result) {
    boolean last = giveUp.isDone();
    CompletableFuture<Void> news = last ? new CompletableFuture<>() : register.get();
    threads
        .call(look)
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
                          attempt(register, giveUp, look, result);
                        });
                if (found.lookAgain()) {
                  news.complete(null);
                }
              }
            });
  }
}
