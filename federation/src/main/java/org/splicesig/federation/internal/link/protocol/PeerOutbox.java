package org.splicesig.federation.internal.link.protocol;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.OutboxPlace;
import org.splicesig.federation.internal.wire.RefusedRuns;
import org.splicesig.federation.internal.wire.Resumption;

/** One peer's outbox, as its link sees it. */
public interface PeerOutbox {
  /**
   * A frame of messages or notes that are on disk.
   *
   * @param end the place after it
   * @param runs which of the store's runs it has, if this node gives receipts for them
   */
  record Batch(
      Frame.Batch frame, OutboxPlace end, Set<String> origins, int messages, @Nullable Runs runs) {}

  /** The positions of a batch's first and last runs. */
  record Runs(long first, long last) {}

  /** The next batches, and the place after them. That can move with no batch at all. */
  record Page(List<Batch> batches, OutboxPlace end) {}

  /** An answer, and the origins whose key documents must go ahead of it. */
  record Reply(Frame.Answer frame, Set<String> origins) {}

  /** Returns whether the peer names a batch of this outbox, or has never been sent one. */
  boolean recognises(ByteString lastId);

  /**
   * Starts a link with the peer's proof. What lies after the answer's place is unacknowledged
   * again.
   */
  Resumption resume(Frame.Proof proof);

  /** Returns as much of what the peer wants as it may have, and as fits a frame. */
  Reply answer(Frame.Want want);

  /** Returns the origins whose messages have ever been forwarded to the peer. */
  List<String> forwarded();

  /** Returns the next few batches in order; with {@code singly}, those of one conversation. */
  Page after(OutboxPlace place, boolean singly) throws LinkException;

  /** Notes that the peer has answered for all up to a place, whose last batch had this id. */
  void acknowledge(OutboxPlace place, ByteString lastId, List<RefusedRuns> refusals);

  /** Counts messages that the peer acknowledged and did not keep. */
  void refused(long messages, String reason);
}
