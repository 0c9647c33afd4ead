package org.splicesig.federation.internal.verify;

import com.google.common.util.concurrent.MoreExecutors;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.model.FederationException;

/**
 * Verifies at once what a relay is to pass on, since the other members wait for it though no reader
 * here does. All that such a peer has brought is verified with it, a round for each peer in turn.
 */
public final class RelayPublisher {
  private static final int ROUND_MESSAGES = 2048;

  private final Store store;
  private final InboxPublisher publisher;
  private final PeerActivities activities;
  private final Executor executor;
  private final Set<String> due = ConcurrentHashMap.newKeySet();

  public RelayPublisher(
      Store store, InboxPublisher publisher, PeerActivities activities, Executor threads) {
    this.store = store;
    this.publisher = publisher;
    this.activities = activities;
    executor = MoreExecutors.newSequentialExecutor(threads);
  }

  /** Starts with what the last run has left. */
  public void start() {
    store.onRelayable(peers -> peers.forEach(this::schedule));
    store.cluster().onUnheardChanges(() -> submit(this::scheduleAll));
    scheduleAll();
  }

  private void scheduleAll() {
    try {
      if (store.conversations().hasRelay()) {
        store.peersWithInbox().forEach(this::schedule);
      }
    } catch (FederationException e) { // As in verify.
    }
  }

  private void schedule(String peer) {
    if (due.add(peer)) {
      submit(() -> verify(peer));
    }
  }

  private void submit(Runnable task) {
    try {
      executor.execute(task);
    } catch (RejectedExecutionException e) {
      // The node is closing, and the next start finds the messages.
    }
  }

  private void verify(String peer) {
    due.remove(peer);
    Supplier<List<Store.Waiting>> page =
        () -> store.waitingThrough(Long.MAX_VALUE, peer, ROUND_MESSAGES);
    try {
      if (!activities.of(peer).isCutOff()
          && publisher.of(peer).round(/* readerWaits= */ false, page).worked()) {
        schedule(peer);
      }
    } catch (FederationException e) {
      // The store has logged it, and the sweeper comes to these messages once it works again.
    }
  }
}
