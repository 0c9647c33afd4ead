package org.splicesig.federation.internal.read;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.splicesig.federation.internal.store.Selection;

/**
 * Those who wait for something to happen to a name, or to any name under a prefix. Register first
 * and then look, or what happens in between is missed.
 */
final class NameWaiters {
  @GuardedBy("this")
  private final SetMultimap<String, CompletableFuture<Void>> byName = HashMultimap.create();

  @GuardedBy("this")
  private final SetMultimap<String, CompletableFuture<Void>> byPrefix = HashMultimap.create();

  /** Returns a future for the next news. The caller completes it if it stops waiting. */
  @SuppressWarnings("FutureReturnValueIgnored") // Removing cannot fail.
  synchronized CompletableFuture<Void> register(Selection selection) {
    var news = new CompletableFuture<Void>();
    (selection.isPrefix() ? byPrefix : byName).put(selection.name(), news);
    news.thenRun(() -> remove(selection, news));
    return news;
  }

  private synchronized void remove(Selection selection, CompletableFuture<Void> news) {
    (selection.isPrefix() ? byPrefix : byName).remove(selection.name(), news);
  }

  void wake(Set<String> names) {
    List<CompletableFuture<Void>> due = new ArrayList<>();
    synchronized (this) {
      names.forEach(name -> due.addAll(byName.removeAll(name)));
      NavigableSet<String> sorted = new TreeSet<>(byPrefix.isEmpty() ? Set.of() : names);
      for (String prefix : List.copyOf(byPrefix.keySet())) {
        String nearest = sorted.ceiling(prefix);
        if (nearest != null && nearest.startsWith(prefix)) {
          due.addAll(byPrefix.removeAll(prefix));
        }
      }
    }
    due.forEach(news -> news.complete(null));
  }

  void wakeAll() {
    List<CompletableFuture<Void>> due = new ArrayList<>();
    synchronized (this) {
      due.addAll(byName.values());
      due.addAll(byPrefix.values());
    }
    due.forEach(news -> news.complete(null));
  }
}
