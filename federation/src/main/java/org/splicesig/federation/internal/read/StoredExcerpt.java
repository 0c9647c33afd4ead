package org.splicesig.federation.internal.read;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.splicesig.Cutter;
import org.splicesig.MalformedException;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Excerpt;
import org.splicesig.federation.model.PublishedMessage;
import org.splicesig.federation.trust.KeyLineage;

/**
 * A page as the store gave it, in runs that each share a signature. A run is hashed when reached.
 */
final class StoredExcerpt implements Excerpt {
  /** A run's messages in {@code [from, to)}, and how the key that signed them stands now. */
  record Part(Cutter run, int from, int to, KeyLineage.Standing key) {}

  /** The same before hashing. */
  private record Span(Store.Run run, int from, int to) {
    /** Returns the place just after the message at {@code index}. */
    Cursor after(int index) {
      Cursor last = run.last();
      return new Cursor(last.position() - (run.piece().count() - 1 - index), last.epoch());
    }
  }

  private final List<Span> spans = new ArrayList<>();
  private final Roster roster;
  private final boolean behind;
  private final Cursor next;

  StoredExcerpt(Store.Runs page, int limit, Roster roster, boolean behind) {
    this.roster = roster;
    this.behind = behind;
    Cursor reached = page.start();
    int left = limit;
    for (Store.Run run : page.runs()) {
      int count = run.piece().count();
      int from = (int) Math.max(0, page.start().position() - (run.last().position() - count));
      var span = new Span(run, from, from + Math.min(count - from, left));
      spans.add(span);
      left -= span.to() - from;
      reached = span.after(span.to() - 1);
    }
    next = reached;
  }

  @Override
  public boolean isEmpty() {
    return spans.isEmpty();
  }

  @Override
  public Cursor next() {
    return next;
  }

  /**
   * Returns whether some of the inboxes was left unverified, so that to look again may find more.
   */
  boolean isBehind() {
    return behind;
  }

  Iterable<Part> parts() {
    return Iterables.transform(spans, this::open);
  }

  private Part open(Span span) {
    Cutter cutter;
    try {
      cutter = Cutter.of(span.run().piece().under(span.run().rootSignature()));
    } catch (MalformedException e) {
      throw new IllegalStateException("a run in the store is damaged", e);
    }
    return new Part(
        cutter,
        span.from(),
        span.to(),
        roster.standing(cutter.origin(), cutter.inspection().keyId()));
  }

  @Override
  public Iterator<PublishedMessage> iterator() {
    return Iterators.concat(Iterators.transform(spans.iterator(), this::messages));
  }

  private Iterator<PublishedMessage> messages(Span span) {
    Part part = open(span);
    boolean revoked =
        part.key() == KeyLineage.Standing.REVOKED || part.key() == KeyLineage.Standing.DROPPED;
    return IntStream.range(span.from(), span.to())
        .mapToObj(i -> new PublishedMessage(part.run().cut(i), span.after(i), revoked))
        .iterator();
  }
}
