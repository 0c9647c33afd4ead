package org.splicesig.federation.internal.wire;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * What this implementation puts in a batch's id.
 *
 * @param end the place after the batch
 * @param tag tells this store from any that it was restored from or has replaced
 */
public record BatchId(OutboxPlace end, long tag) {
  /** Reads what a receiver names, if it has this form. */
  public static Optional<BatchId> parse(ByteString id) {
    ByteBuffer bytes = id.asReadOnlyByteBuffer();
    return id.size() == 3 * Long.BYTES
        ? Optional.of(
            new BatchId(new OutboxPlace(bytes.getLong(), bytes.getLong()), bytes.getLong()))
        : Optional.empty();
  }

  public ByteString bytes() {
    var bytes = ByteBuffer.allocate(3 * Long.BYTES);
    return ByteString.copyFrom(
        bytes.putLong(end.through()).putLong(end.within()).putLong(tag).array());
  }
}
