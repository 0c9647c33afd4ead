package org.splicesig.federation.internal.link.protocol;

import com.google.protobuf.ByteString;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.federation.internal.store.Outboxes;
import org.splicesig.federation.internal.wire.OutboxPlace;
import org.splicesig.federation.internal.wire.Resumption;

/** One peer's outbox, as its link sees it. */
public interface PeerOutbox {
  /**
   * A bundle that fits a frame, of messages that are on disk.
   *
   * @param end the place after it
   * @param runs which of the store's runs it has, if this node gives receipts for them
   */
  record Batch(
      ByteString id,
      OutboxPlace end,
      String origin,
      ByteString bundle,
      int messages,
      @Nullable Runs runs) {}

  /** The positions of a batch's first and last runs. */
  record Runs(long first, long last) {}

  /** The next batches, and the place after them. That can move with no batch at all. */
  record Page(List<Batch> batches, OutboxPlace end) {}

  /**
   * Starts a link. What lies after the answer's place counts as unacknowledged again.
   *
   * @param trusted this node's keys that the peer trusts; empty if it has not said
   */
  Resumption resume(ByteString lastId, List<KeyId> trusted);

  /** Returns the origins whose messages have ever been forwarded to the peer. */
  List<String> forwarded();

  /** Returns the next few batches in order; with {@code singly}, those of one conversation. */
  Page after(OutboxPlace place, boolean singly) throws LinkException;

  /** Notes what the peer has answered, as {@link Outboxes#acknowledge} does. */
  void acknowledge(OutboxPlace place, ByteString lastId, List<Outboxes.Refusal> refusals);

  /** Counts messages that the peer acknowledged and did not keep. */
  void refused(long messages, String reason);
}
