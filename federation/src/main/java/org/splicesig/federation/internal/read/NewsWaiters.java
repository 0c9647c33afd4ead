package org.splicesig.federation.internal.read;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Those who wait for a conversation to have something new. Register first and then look, or news in
 * between is missed.
 */
final class NewsWaiters {
  /** By conversation; the empty key is for news of any. */
  private final SetMultimap<Optional<String>, CompletableFuture<Void>> waiters =
      Multimaps.synchronizedSetMultimap(HashMultimap.create());

  /** Returns a future for the next news. The caller completes it if it stops waiting. */
  @SuppressWarnings("FutureReturnValueIgnored") // Removing cannot fail.
  CompletableFuture<Void> register(Optional<String> conversation) {
    var news = new CompletableFuture<Void>();
    waiters.put(conversation, news);
    news.thenRun(() -> waiters.remove(conversation, news));
    return news;
  }

  void wake(Set<String> conversations) {
    conversations.forEach(name -> wake(waiters.removeAll(Optional.of(name))));
    wake(waiters.removeAll(Optional.empty()));
  }

  void wakeAll() {
    List<CompletableFuture<Void>> all;
    synchronized (waiters) {
      all = List.copyOf(waiters.values());
    }
    wake(all);
  }

  private static void wake(Collection<CompletableFuture<Void>> some) {
    some.forEach(news -> news.complete(null));
  }
}
