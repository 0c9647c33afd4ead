package org.splicesig.internal.verify;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.Group;
import org.splicesig.Submitter;
import org.splicesig.internal.format.TreeName;
import org.splicesig.internal.run.Waiter;
import org.splicesig.spi.Chain;

/**
 * Decides whether an entry may enter a verifying queue, and keeps those whose threads wait to.
 *
 * <p>An entry needs room in its submitter's share, in the whole queue, and, if its key must be
 * looked up, among the entries that wait for keys. It stands in the line for the first of these
 * that it lacks. The lines for memory go in order, or a large entry could starve. The line for keys
 * holds nobody up, since each key and submitter has room of its own.
 */
final class WaitingLines {
  /** An entry whose thread waits. */
  static final class Blocked extends Chain.Link<Blocked> {
    final Entry entry;
    final @Nullable Submitter submitter;
    final List<Group> groups;
    final Waiter waiter;
    private @Nullable Chain<Blocked> line;

    Blocked(Entry entry, @Nullable Submitter submitter, List<Group> groups, Waiter waiter) {
      this.entry = entry;
      this.submitter = submitter;
      this.groups = groups;
      this.waiter = waiter;
    }
  }

  /** Which lines an entry need not stand in, since its turn there has come. */
  private enum Passed {
    NONE,
    SHARE,
    ALL
  }

  private final VerifyEngine engine;
  private final ObjLongConsumer<Blocked> admit;
  private final Chain<Blocked> whole;
  private final Chain<Blocked> forKeys = new Chain<>();

  /** Holds every submitter's line that is not empty. */
  private final Set<Chain<Blocked>> shareLines = new LinkedHashSet<>();

  /** Whether the line for keys may have room, which only the end of a lookup gives. */
  private boolean lookupEnded;

  WaitingLines(VerifyEngine engine, ObjLongConsumer<Blocked> admit) {
    this.engine = engine;
    this.admit = admit;
    whole = engine.whole().line;
  }

  /**
   * Returns whether a newcomer may enter now.
   *
   * @param tree null if the entry is malformed
   * @param mayOvertake whether it goes ahead of the lines, as a callback's does, which cannot wait
   */
  boolean hasRoom(
      long weight,
      @Nullable TreeName tree,
      @Nullable Submitter submitter,
      BooleanSupplier mayOvertake,
      long now) {
    boolean overtakes = !(whole.isEmpty() && shareLines.isEmpty()) && mayOvertake.getAsBoolean();
    return lineFor(weight, tree, submitter, overtakes ? Passed.ALL : Passed.NONE, now) == null;
  }

  /** Returns the line in which to wait, or null if there is room. */
  private @Nullable Chain<Blocked> lineFor(
      long weight, @Nullable TreeName tree, @Nullable Submitter from, Passed passed, long now) {
    Share share = engine.shareOf(from);
    if (share != null && from != null && !makeRoom(share, weight, passed != Passed.NONE)) {
      return share.line;
    }
    if (!makeRoom(engine.whole(), weight, passed == Passed.ALL)) {
      return whole;
    }
    return engine.hasRoomToAwaitKey(weight, tree, share, now) ? null : forKeys;
  }

  private boolean makeRoom(Share share, long weight, boolean isFirst) {
    return (isFirst || share.line.isEmpty()) && engine.makeRoom(share, weight);
  }

  /** Admits a newcomer, or puts it at the end of its line. */
  void join(Blocked blocked, long now) {
    move(blocked, Passed.NONE, now);
  }

  void leave(Blocked blocked) {
    requireNonNull(blocked.line).remove(blocked);
    blocked.line = null;
  }

  boolean isEmpty() {
    return whole.isEmpty() && shareLines.isEmpty() && forKeys.isEmpty();
  }

  void lookupEnded() {
    lookupEnded = true;
  }

  /**
   * Moves up the lines. The first of the whole queue's line also has its share's turn. Otherwise
   * the entries of one share would send each other from line to line, and none get in.
   */
  void advance(long now) {
    shareLines.forEach(line -> advance(line, Passed.SHARE, now));
    shareLines.removeIf(Chain::isEmpty);
    advance(whole, Passed.ALL, now);
    if (lookupEnded) {
      lookupEnded = false;
      advanceForKeys(now);
    }
  }

  private void advance(Chain<Blocked> line, Passed passed, long now) {
    for (Blocked first = line.first(); first != null && move(first, passed, now); ) {
      first = line.first();
    }
  }

  private void advanceForKeys(long now) {
    Blocked next;
    for (Blocked blocked = forKeys.first(); blocked != null; blocked = next) {
      next = blocked.next();
      Entry entry = blocked.entry;
      Share share = engine.shareOf(blocked.submitter);
      if (engine.hasRoomToAwaitKey(entry.weight, entry.tree(), share, now)) {
        move(blocked, Passed.NONE, now);
      }
    }
  }

  /** Admits an entry or puts it in the line that it needs; returns false if it was there. */
  private boolean move(Blocked blocked, Passed passed, long now) {
    Entry entry = blocked.entry;
    Chain<Blocked> line = lineFor(entry.weight, entry.treeIfAny(), blocked.submitter, passed, now);
    if (blocked.line != null) {
      if (line == blocked.line) {
        return false;
      }
      leave(blocked);
    }
    if (line == null) {
      admit.accept(blocked, now);
      return true;
    }
    line.add(blocked);
    blocked.line = line;
    if (line != whole && line != forKeys) {
      shareLines.add(line);
    }
    return true;
  }
}
