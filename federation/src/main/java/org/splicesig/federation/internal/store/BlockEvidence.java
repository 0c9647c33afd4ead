package org.splicesig.federation.internal.store;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import java.util.Map;
import java.util.function.Supplier;
import org.splicesig.Bundle;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.history.SaltedMessage;
import org.splicesig.history.SealedBlock;

/** A block with its seal, as evidence for the messages in it. Safe for any thread. */
public final class BlockEvidence {
  private final long sequence;
  private final boolean isCurrent;
  private final KeyId key;
  private final Block block;
  private final Note seal;
  private final long[] positions;
  private final Supplier<SealedBlock> withRoot;
  private final Supplier<SealedBlock> withoutRoot;

  /** Takes the id of the block's sequence, and whether that is still its origin's. */
  public BlockEvidence(long sequence, boolean isCurrent, KeyId key, Block block, Note seal) {
    this.sequence = sequence;
    this.isCurrent = isCurrent;
    this.key = key;
    this.block = block;
    this.seal = seal;
    positions = block.leaves().stream().mapToLong(Block.Leaf::position).toArray();
    withRoot = Suppliers.memoize(() -> open(seal));
    withoutRoot =
        Suppliers.memoize(
            () -> open(Note.ofSeal(seal.origin(), seal.text(), seal.proof(), StoredRun.NO_ROOT)));
  }

  private SealedBlock open(Note signed) {
    try {
      return SealedBlock.of(signed.signed(), block.hashes());
    } catch (MalformedException e) {
      throw new IllegalStateException("a block in the store is damaged", e);
    }
  }

  public long sequence() {
    return sequence;
  }

  boolean isCurrent() {
    return isCurrent;
  }

  KeyId key() {
    return key;
  }

  ByteString rootSignature() {
    return seal.rootSignature();
  }

  /** Returns the place in the sequence of the message at a position of the store, or -1. */
  public long placeOf(long position) {
    int index = Longs.indexOf(positions, position);
    return index < 0 ? -1 : block.start() + index;
  }

  Bundle cut(Map<Long, SaltedMessage> byPlace, boolean hasRoot) {
    return (hasRoot ? withRoot : withoutRoot).get().bundle(byPlace);
  }
}
