package org.splicesig.federation.internal.store;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.splicesig.federation.model.ConversationList;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.MemberChange;
import org.splicesig.federation.model.Members;

/**
 * The part of a {@link Store} that readers see, under the same rules. A method that is given a
 * cursor of another stream throws {@code WRONG_CURSOR}.
 */
public interface Conversations {
  /** About the most that one page holds. */
  int PAGE_BYTES = 4 << 20;

  /**
   * Where a read starts; with no cursor, at the oldest that is kept. A cursor that this store did
   * not issue gives {@code CURSOR_EXPIRED}.
   *
   * @param mustBeKept whether one that retention has passed does too. Otherwise the read starts at
   *     what is left
   */
  record Start(Optional<Cursor> after, boolean mustBeKept) {}

  /**
   * A run's messages in {@code [from, to)}, the last of which has the cursor {@code last}. For a
   * change to them, that is later than their own place.
   */
  record Run(Cursor last, StoredRun stored, int from, int to) {}

  /**
   * The runs that hold a page: the messages after {@code start} and up to {@code end}.
   *
   * @param isFirst whether it is known that nothing comes before them
   */
  record Runs(Cursor start, Cursor end, List<Run> runs, boolean isFirst) {}

  /** Returns the next {@code limit} messages, or fewer if they are large. */
  Runs read(Selection selection, Start start, int limit);

  /** Returns those that come just before the message which has this cursor, likewise. */
  Runs readBefore(Selection selection, Cursor before, int limit);

  /** Counts the messages that {@link #read} would find, and stops once there are {@code enough}. */
  int count(Selection selection, Start start, int enough);

  /** Returns the cursor that the newest {@code count} messages follow. */
  Cursor beforeLast(Selection selection, int count);

  /** Returns the first of these names that a conversation has. */
  Optional<String> firstExisting(Collection<String> names);

  /** Returns the conversations under a prefix to which anything has come, verified or not. */
  ConversationList news(String prefix, Optional<Cursor> after, int limit);

  /** Returns the cursor that the news of the latest {@code count} under a prefix follows. */
  Cursor beforeLastNews(String prefix, int count);

  /** Returns the members of each. */
  Map<String, Members> members(Collection<String> conversations);

  /**
   * Changes a conversation's members, or refuses as {@link MemberRules#after} does. A history for
   * those who join goes into their outboxes in the same step. <b>Durable.</b>
   */
  Members changeMembers(String conversation, MemberChange change, Routing routing);

  /** Returns whether the node is the relay of any. */
  boolean hasRelay();

  /**
   * Adds a listener for conversations that may have news. It is called after the write, and must
   * not block.
   */
  void onNews(Consumer<Set<String>> listener);
}
