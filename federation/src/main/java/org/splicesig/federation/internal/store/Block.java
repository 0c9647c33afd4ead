package org.splicesig.federation.internal.store;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.splicesig.MalformedException;
import org.splicesig.history.Seal;
import org.splicesig.history.Sequence;

/**
 * Up to 256 leaves of a sequence, from the place 256 times {@code number} on.
 *
 * @param peaks the whole sequence up to its last leaf, as {@link Sequence#toBytes} writes it
 */
public record Block(long number, List<Leaf> leaves, ByteString peaks) {
  public static final int HASH_BYTES = 32;

  /**
   * One message of a sequence.
   *
   * @param position where this store has or had the message; 0 if nowhere
   * @param audience for a message of this node's, the id of the peers that it was sent to; else 0
   * @param place in this node's sequence for one peer, its place in the whole sequence; else 0
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  public record Leaf(byte[] hash, long position, long audience, long place) {
    public Leaf at(long newPosition) {
      return new Leaf(hash, newPosition, audience, place);
    }
  }

  public static long numberOf(long place) {
    return place / Seal.BLOCK_LEAVES;
  }

  /** Returns the place in the sequence of its first leaf. */
  public long start() {
    return number * Seal.BLOCK_LEAVES;
  }

  /** Returns the size of the sequence at its end. */
  public long end() {
    return start() + leaves.size();
  }

  public Leaf leafAt(long place) {
    return leaves.get((int) (place - start()));
  }

  public List<byte[]> hashes() {
    return Lists.transform(leaves, Leaf::hash);
  }

  public ByteString joinedHashes() {
    return UnsafeByteOperations.unsafeWrap(Bytes.concat(hashes().toArray(byte[][]::new)));
  }

  /** Returns the positions of those of its messages from an index on that have come. */
  public LongSummaryStatistics positionsFrom(int index) {
    return leaves.subList(index, leaves.size()).stream()
        .mapToLong(Leaf::position)
        .filter(it -> it > 0)
        .summaryStatistics();
  }

  /** Returns the sequence up to its end, to go on from. */
  public Sequence sequence() {
    try {
      return Sequence.fromBytes(peaks.toByteArray());
    } catch (MalformedException e) {
      throw new IllegalStateException("a block in the store is damaged", e);
    }
  }
}
