package org.splicesig.federation.internal.read;

import com.google.common.base.Suppliers;
import com.google.common.collect.ContiguousSet;
import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.splicesig.Cutter;
import org.splicesig.federation.internal.store.Conversations;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.ErasedMessage;
import org.splicesig.federation.model.Excerpt;
import org.splicesig.federation.model.PublishedBundle;
import org.splicesig.federation.model.PublishedMessage;
import org.splicesig.federation.model.StreamEntry;
import org.splicesig.federation.trust.KeyLineage;

/**
 * A page as the store gave it, in runs. A run is hashed once, when it is first reached. Safe for
 * any thread, so readers can share it.
 */
final class StoredExcerpt implements Excerpt {
  /** What the page has of one run. */
  private final class Span {
    final Conversations.Run run;
    final StoredRun stored;
    final Supplier<List<StoredRun.Part>> parts = Suppliers.memoize(this::open);

    Span(Conversations.Run run) {
      this.run = run;
      stored = run.stored();
    }

    private List<StoredRun.Part> open() {
      return stored.hasMessages()
          ? stored.parts(run.from(), run.to(), roster, /* withRoots= */ true)
          : List.of();
    }

    /** Returns the place just after the run's message at {@code index}. */
    Cursor after(int index) {
      Cursor last = run.last();
      return new Cursor(last.position() - (run.to() - 1 - index), last.epoch(), last.stream());
    }

    Iterable<StreamEntry> entries() {
      return stored.hasMessages()
          ? FluentIterable.from(parts.get()).transformAndConcat(this::messages)
          : List.of(new ErasedMessage(stored.erasedId(), stored.conversation(), run.last()));
    }

    private Iterable<StreamEntry> messages(StoredRun.Part part) {
      Cutter signed = part.cutter().withoutSplices();
      boolean revoked = roster.isVoid(stored.origin(), part.key());
      return Iterables.transform(
          ContiguousSet.closedOpen(0, part.to() - part.from()),
          i ->
              new PublishedMessage(
                  signed.cut(part.first() + i),
                  signed.inspection().id(part.first() + i),
                  after(part.from() + i),
                  stored.receivedAt(),
                  revoked,
                  part.isSealed()));
    }

    PublishedBundle bundle(StoredRun.Part part) {
      Cutter signed = part.cutter().withoutSplices();
      return new PublishedBundle(
          signed.bundle(part.indexes().toArray()),
          part.indexes().mapToObj(signed.inspection()::id).toList(),
          IntStream.range(part.from(), part.to()).mapToObj(this::after).toList(),
          stored.receivedAt(),
          roster.isVoid(stored.origin(), part.key()),
          part.isSealed());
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
        : spans.stream().findFirst().map(first -> first.after(first.run.from()));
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
    for (Span span : spans) {
      for (StoredRun.Part part : span.parts.get()) {
        keys.addAll(
            Collections.nCopies(
                part.to() - part.from(), roster.standing(span.stored.origin(), part.key())));
      }
    }
    return keys;
  }

  @Override
  public Iterable<StreamEntry> entries() {
    return FluentIterable.from(spans).transformAndConcat(Span::entries);
  }

  @Override
  public List<ErasedMessage> erased() {
    return FluentIterable.from(spans)
        .filter(span -> !span.stored.hasMessages())
        .transformAndConcat(Span::entries)
        .filter(ErasedMessage.class)
        .toList();
  }

  @Override
  public Iterator<PublishedMessage> iterator() {
    return Iterables.filter(entries(), PublishedMessage.class).iterator();
  }

  @Override
  public Iterable<PublishedBundle> bundles() {
    return FluentIterable.from(spans)
        .transformAndConcat(span -> Lists.transform(span.parts.get(), span::bundle));
  }
}
