package org.splicesig.federation.internal.link.protocol;

import com.google.protobuf.ByteString;
import java.util.List;
import org.splicesig.KeyId;
import org.splicesig.federation.internal.wire.BatchId;
import org.splicesig.federation.internal.wire.Resumption;

/** One peer's outbox, as its link sees it. */
public interface PeerOutbox {
  /** A bundle that is on disk. */
  record StoredBatch(BatchId id, String origin, ByteString bundle) {}

  /**
   * Starts a link. What lies after the answer's position counts as unacknowledged again.
   *
   * @param trusted this node's keys that the peer trusts; empty if it has not said
   */
  Resumption resume(BatchId named, List<KeyId> trusted);

  /** Returns the origins whose messages have ever been forwarded to the peer. */
  List<String> forwarded();

  /** Returns the next few batches, in order, or none if there are no more. */
  List<StoredBatch> after(long position) throws LinkException;

  /** Notes that the peer has stored all up to {@code position}. */
  void acknowledge(long position);

  /** Notes that the peer acknowledged messages that it did not keep. */
  void refused(long messages, String reason);
}
