package org.splicesig.gateway.internal.federation;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.util.List;
import org.splicesig.Cutter;
import org.splicesig.MalformedException;
import org.splicesig.SignedMessage;
import org.splicesig.gateway.internal.directory.Lineage;
import org.splicesig.gateway.internal.store.Conversations;
import org.splicesig.gateway.internal.store.Cursor;

/**
 * The messages of one conversation that follow a cursor. They are cut out as they are asked for.
 */
public final class Excerpt {
  /** Takes a message, and returns whether it wants another. */
  public interface Sink {
    boolean take(SignedMessage message, boolean revoked, Cursor cursor) throws IOException;
  }

  /** A run's messages from index {@code from} on, and how their key stands. */
  record Part(Cutter run, int from, Lineage.Standing key, Cursor last) {}

  private final Cursor start;
  private final List<Conversations.Run> runs;
  private final Roster roster;
  private final boolean behind;

  Excerpt(Cursor start, List<Conversations.Run> runs, Roster roster, boolean behind) {
    this.start = start;
    this.runs = runs;
    this.roster = roster;
    this.behind = behind;
  }

  public boolean isEmpty() {
    return runs.isEmpty();
  }

  /** Returns whether pieces were left unverified, so that to look again may find more. */
  public boolean isBehind() {
    return behind;
  }

  public Cursor start() {
    return start;
  }

  Iterable<Part> parts() {
    return Iterables.transform(runs, this::open);
  }

  private Part open(Conversations.Run run) {
    Cutter cutter;
    try {
      cutter = Cutter.of(run.piece().under(run.rootSignature()));
    } catch (MalformedException e) {
      throw new IllegalStateException("a run in the store is damaged", e);
    }
    int from = (int) Math.max(0, start.position() - (run.last().position() - run.piece().count()));
    return new Part(
        cutter, from, roster.standing(cutter.origin(), cutter.inspection().keyId()), run.last());
  }

  /** Gives out up to {@code limit} messages, and returns the cursor after the last. */
  public Cursor read(int limit, Sink sink) throws IOException {
    Cursor cursor = start;
    int left = limit;
    for (Part part : parts()) {
      boolean revoked =
          part.key == Lineage.Standing.REVOKED || part.key == Lineage.Standing.DROPPED;
      int count = part.run.messages().size();
      for (int i = part.from; i < count; i++) {
        cursor = new Cursor(part.last.position() - (count - 1 - i), part.last.epoch());
        if (!sink.take(part.run.cut(i), revoked, cursor) || --left == 0) {
          return cursor;
        }
      }
    }
    return cursor;
  }
}
