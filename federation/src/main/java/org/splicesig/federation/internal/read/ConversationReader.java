package org.splicesig.federation.internal.read;

import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.splicesig.federation.internal.store.Conversations;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.verify.InboxPublisher;
import org.splicesig.federation.model.ConversationList;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.ReadFrom;

/** Reads conversations, and has as much of the inboxes verified as a page needs. It blocks. */
public final class ConversationReader {
  /** How often one page goes round the peers, so that no flood of duplicates holds it for ever. */
  private static final int MAX_PASSES = 64;

  private static final int MAX_ROUND = 4096;

  private final Conversations store;
  private final LiveTrust trust;
  private final InboxPublisher publisher;
  private final Function<String, Executor> ahead;
  private final Set<Selection> readingAhead = ConcurrentHashMap.newKeySet();

  /**
   * Makes one that has a client's executor in {@code ahead} verify the next page of a reader who
   * has a backlog.
   */
  public ConversationReader(
      Conversations store,
      LiveTrust trust,
      InboxPublisher publisher,
      Function<String, Executor> ahead) {
    this.store = store;
    this.trust = trust;
    this.publisher = publisher;
    this.ahead = ahead;
  }

  Conversations.Start start(Selection selection, ReadFrom from) {
    if (from instanceof ReadFrom.After after) {
      return new Conversations.Start(Optional.of(after.cursor()), /* mustBeKept= */ true);
    }
    if (!(from instanceof ReadFrom.Last last)) {
      return new Conversations.Start(Optional.empty(), /* mustBeKept= */ false);
    }
    // Messages are published in order, so the newest come only after the backlog.
    try {
      catchUp(selection);
    } catch (FederationException e) {
      // A full disk publishes nothing, but what is published can still be read.
    }
    // The reader has not seen this cursor, so it has missed nothing if retention passes it.
    return new Conversations.Start(
        Optional.of(store.beforeLast(selection, last.count())), /* mustBeKept= */ false);
  }

  /** Publishes what is waiting, as far as one call may. */
  public void catchUp(Selection selection) {
    int passes = 0;
    while (passes < MAX_PASSES && publisher.forReader(selection, MAX_ROUND).worked()) {
      passes++;
    }
  }

  StoredExcerpt before(Selection selection, Cursor cursor, int limit) {
    return new StoredExcerpt(
        store.readBefore(selection, cursor, limit), trust.roster(), /* behind= */ false);
  }

  StoredExcerpt page(String client, Selection selection, Conversations.Start start, int limit) {
    int ready = store.count(selection, start, limit);
    boolean behind = false;
    FederationException failure = null;
    try {
      behind = ready < limit && verify(selection, ready, limit);
    } catch (FederationException e) {
      failure = e; // As above.
    }
    var page = new StoredExcerpt(store.read(selection, start, limit), trust.roster(), behind);
    if (failure != null && page.isEmpty()) {
      throw failure;
    }
    if (start.after().isPresent() && !page.isEmpty() && (behind || ready >= limit)) {
      readAhead(client, selection, start, limit);
    }
    return page;
  }

  /** Verifies the page after this one while the caller is busy with this one. */
  private void readAhead(String client, Selection selection, Conversations.Start start, int limit) {
    if (readingAhead.add(selection)) {
      ahead
          .apply(client)
          .execute(
              () -> {
                try {
                  int ready = store.count(selection, start, 2 * limit);
                  if (ready < 2 * limit) {
                    verify(selection, ready, 2 * limit);
                  }
                } catch (FederationException e) {
                  // The reader meets the same failure, and is told.
                } finally {
                  readingAhead.remove(selection);
                }
              });
    }
  }

  /** Publishes until {@code limit} are ready, and returns whether it stopped with more waiting. */
  private boolean verify(Selection selection, int ready, int limit) {
    int found = ready;
    int size = limit - ready;
    long bytes = 0;
    for (int pass = 0; pass < MAX_PASSES; pass++) {
      InboxPublisher.Progress progress = publisher.forReader(selection, size);
      if (!progress.worked()) {
        return false;
      }
      found += progress.published();
      bytes += progress.bytes();
      boolean stalled = progress.published() == 0;
      if (found >= limit || (found > 0 && (stalled || bytes >= Conversations.PAGE_BYTES))) {
        return true;
      }
      size = stalled ? Math.min(4 * size, MAX_ROUND) : limit - found;
    }
    return true;
  }

  Optional<Cursor> listStart(String prefix, ReadFrom from) {
    if (from instanceof ReadFrom.Last last) {
      return Optional.of(store.beforeLastNews(prefix, last.count()));
    }
    return from instanceof ReadFrom.After after ? Optional.of(after.cursor()) : Optional.empty();
  }

  ConversationList conversations(String prefix, Optional<Cursor> after, int limit) {
    return store.news(prefix, after, limit);
  }
}
