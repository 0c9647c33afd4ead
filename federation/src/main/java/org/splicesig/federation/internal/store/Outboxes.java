package org.splicesig.federation.internal.store;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Consumer;
import org.splicesig.Bundle;
import org.splicesig.KeyId;
import org.splicesig.MessageId;
import org.splicesig.federation.internal.wire.BatchId;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.federation.internal.wire.OutboxPlace;
import org.splicesig.federation.internal.wire.RefusedRuns;
import org.splicesig.federation.internal.wire.Resumption;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Receipt;

/**
 * The part of a {@link Store} that holds what peers are owed, under the same rules. An outbox has
 * no copy of a conversation's messages: it is a peer's place among them.
 */
public interface Outboxes {
  /** Something in an outbox. */
  sealed interface Queued {
    /** Returns the place and tag after it. */
    BatchId end();
  }

  /** Messages that this node has sent and gives receipts for, or else passes on. */
  record Messages(BatchId end, Histories.Slice slice, boolean isSent) implements Queued {}

  /** A whole bundle that fits a frame. If it {@code isOwn}, this node may sign it again. */
  record Copy(BatchId end, ByteString bundle, boolean isOwn) implements Queued {}

  /** A seal or an erasure. */
  record Notice(BatchId end, Note note) implements Queued {}

  /** What comes next in an outbox, and the place after it. That may have moved past nothing. */
  record Page(List<Queued> queued, OutboxPlace end) {}

  /** What a peer has not acknowledged. */
  record Totals(long messages, long bytes) {}

  /**
   * Puts valid bundles, which each fit a frame, in the outboxes, or refuses as {@link
   * MemberRules#requireMembers} does. <b>Durable.</b>
   */
  void forward(List<Bundle> bundles, List<String> to, Routing routing);

  /**
   * Does the same for a conversation's messages between two cursors, and their seals.
   * <b>Durable.</b>
   */
  void forward(String conversation, Cursor after, Cursor through, List<String> to, Routing routing);

  /** Returns whether this store gave a peer this id, or with no bytes has given it none. */
  boolean recognises(String peer, ByteString lastId);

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
  void acknowledge(String peer, OutboxPlace place, ByteString lastId, List<RefusedRuns> refusals);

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
