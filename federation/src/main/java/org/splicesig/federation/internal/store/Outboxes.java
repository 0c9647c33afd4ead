package org.splicesig.federation.internal.store;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.Bundle;
import org.splicesig.KeyId;
import org.splicesig.MessageId;
import org.splicesig.federation.internal.wire.BatchId;
import org.splicesig.federation.internal.wire.OutboxPlace;
import org.splicesig.federation.internal.wire.Resumption;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Receipt;

/**
 * The part of a {@link Store} that holds what peers are owed, under the same rules. An outbox has
 * no copy of a conversation's messages: it is a peer's place among them.
 */
public interface Outboxes {
  /** Why something is in an outbox. */
  enum Source {
    /** A run that this node has sent, and gives receipts for. */
    SENT,
    /** A run that is relayed, or is part of a history. */
    PASSED_ON,
    /** A whole bundle that fits a frame, and that no conversation here holds. */
    COPIED
  }

  /**
   * The messages in {@code [from, to)} of a run or a bundle.
   *
   * @param end the place and tag after the last of them
   * @param isOwn whether this node is known to have written them, and so may sign them again
   * @param rootSignature what {@code bundle} lacks; null if it is whole
   */
  record Queued(
      BatchId end,
      Source source,
      boolean isOwn,
      ByteString bundle,
      @Nullable ByteString rootSignature,
      int from,
      int to) {}

  /** What comes next in an outbox, and the place after it. That may have moved past nothing. */
  record Page(List<Queued> queued, OutboxPlace end) {}

  /**
   * A peer has not kept the sent runs from {@code first} to {@code last}, or those in some names.
   */
  record Refusal(long first, long last, List<String> conversations, String reason) {}

  /** What a peer has not acknowledged. */
  record Totals(long messages, long bytes) {}

  /**
   * Puts valid bundles, which each fit a frame, in the outboxes, or refuses as {@link
   * MemberRules#requireMembers} does. <b>Durable.</b>
   */
  void forward(List<Bundle> bundles, List<String> to, Routing routing);

  /** Does the same for a conversation's messages between two of its cursors. <b>Durable.</b> */
  void forward(String conversation, Cursor after, Cursor through, List<String> to, Routing routing);

  /**
   * Decides where a new link goes on, from the last batch that the peer says it has stored. What
   * follows that place counts as unacknowledged again, and so does all from the first message that
   * a key signed which was not {@code stale} on the last link. <b>Durable.</b>
   */
  Resumption resume(String peer, ByteString lastId, Set<KeyId> stale);

  /** Returns about a frame's worth at most, or with {@code singly} one run. */
  Page next(String peer, OutboxPlace after, boolean singly);

  /**
   * Notes that the peer has answered for all up to a place. <b>Not synced.</b>
   *
   * @param lastId of the last batch before that place; no bytes if it is as before
   */
  void acknowledge(String peer, OutboxPlace place, ByteString lastId, List<Refusal> refusals);

  /**
   * Returns, by peer, what has become of a message that this node sent in a conversation; nothing
   * if it holds no such message.
   */
  Optional<SortedMap<String, Receipt>> receipts(String conversation, MessageId id);

  /** Returns the origins that {@link #noteForwarded} has been given for a peer. */
  List<String> forwardedOrigins(String peer);

  /** Notes that a peer is about to be sent another origin's messages. <b>Durable.</b> */
  void noteForwarded(String peer, Set<String> origins);

  Totals totals(String peer);

  /**
   * Adds a listener for peers whose outboxes may have grown. It is called after the write, and must
   * not block.
   */
  void onQueued(Consumer<Set<String>> listener);

  /** Adds one for peers whose receipts may have changed. */
  void onAnswered(Consumer<Set<String>> listener);
}
