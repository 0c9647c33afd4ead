package org.splicesig.federation.internal.wire;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;

/**
 * What this implementation puts in a batch's id.
 *
 * @param position how many messages had been queued for the peer, these included
 * @param tag random, so that a sender that was restored or wiped never issues an id again
 */
public record BatchId(long position, long tag) {
  /** Stands before the first frame. */
  public static final BatchId NONE = new BatchId(0, 0);

  /** Reads what the receiver names; what this implementation never issued counts as nothing. */
  public static BatchId parse(ByteString id) {
    ByteBuffer bytes = id.asReadOnlyByteBuffer();
    return id.size() == 2 * Long.BYTES ? new BatchId(bytes.getLong(), bytes.getLong()) : NONE;
  }

  public ByteString bytes() {
    return ByteString.copyFrom(
        ByteBuffer.allocate(2 * Long.BYTES).putLong(position).putLong(tag).array());
  }
}
