package org.splicesig.federation.internal.read;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.splicesig.Cutter;
import org.splicesig.MalformedException;
import org.splicesig.federation.internal.store.Conversations;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Excerpt;
import org.splicesig.federation.model.PublishedBundle;
import org.splicesig.federation.model.PublishedMessage;
import org.splicesig.federation.trust.KeyLineage;

/**
 * A page as the store gave it, in runs that each share a signature. A run is hashed once, when it
 * is first reached. Safe for any thread, so readers can share it.
 */
final class StoredExcerpt implements Excerpt {
  /** A run's messages in {@code [from, to)}. */
  private final class Span {
    final Conversations.Run run;
    final int from;
    final int to;
    final Supplier<Cutter> cutter = Suppliers.memoize(this::open);

    Span(Conversations.Run run) {
      this.run = run;
      long start = run.last().position() - run.piece().count();
      from = (int) Math.max(0, page.start().position() - start);
      to = (int) Math.min(run.piece().count(), page.end().position() - start);
    }

    private Cutter open() {
      try {
        return Cutter.of(run.piece().under(run.rootSignature())).withoutSplices();
      } catch (MalformedException e) {
        throw new IllegalStateException("a run in the store is damaged", e);
      }
    }

    IntStream indexes() {
      return IntStream.range(from, to);
    }

    /** Returns the place just after the message at {@code index}. */
    Cursor after(int index) {
      Cursor last = run.last();
      return new Cursor(
          last.position() - (run.piece().count() - 1 - index), last.epoch(), last.stream());
    }

    KeyLineage.Standing key() {
      return roster.standing(cutter.get().origin(), cutter.get().inspection().keyId());
    }

    boolean isRevoked() {
      return key() == KeyLineage.Standing.REVOKED || key() == KeyLineage.Standing.DROPPED;
    }

    Iterator<PublishedMessage> messages() {
      Cutter signed = cutter.get();
      boolean revoked = isRevoked();
      return indexes()
          .mapToObj(
              i ->
                  new PublishedMessage(
                      signed.cut(i),
                      signed.inspection().id(i),
                      after(i),
                      run.receivedAt(),
                      revoked))
          .iterator();
    }

    PublishedBundle bundle() {
      Cutter signed = cutter.get();
      return new PublishedBundle(
          signed.bundle(indexes().toArray()),
          indexes().mapToObj(signed.inspection()::id).toList(),
          indexes().mapToObj(this::after).toList(),
          run.receivedAt(),
          isRevoked());
    }
  }

  private final Conversations.Runs page;
  private final Roster roster;
  private final boolean behind;
  private final List<Span> spans;

  StoredExcerpt(Conversations.Runs page, Roster roster, boolean behind) {
    this.page = page;
    this.roster = roster;
    this.behind = behind;
    spans = page.runs().stream().map(Span::new).toList();
  }

  @Override
  public boolean isEmpty() {
    return spans.isEmpty();
  }

  Cursor start() {
    return page.start();
  }

  @Override
  public Cursor next() {
    return page.end();
  }

  @Override
  public Optional<Cursor> previous() {
    return page.isFirst()
        ? Optional.empty()
        : spans.stream().findFirst().map(first -> first.after(first.from));
  }

  /**
   * Returns whether some of the inboxes was left unverified, so that to look again may find more.
   */
  boolean isBehind() {
    return behind;
  }

  /** Returns how the key of each message stands now. */
  List<KeyLineage.Standing> keys() {
    List<KeyLineage.Standing> keys = new ArrayList<>();
    spans.forEach(span -> keys.addAll(Collections.nCopies(span.to - span.from, span.key())));
    return keys;
  }

  @Override
  public Iterator<PublishedMessage> iterator() {
    return Iterators.concat(Iterators.transform(spans.iterator(), Span::messages));
  }

  @Override
  public Iterable<PublishedBundle> bundles() {
    return Iterables.transform(spans, Span::bundle);
  }
}
