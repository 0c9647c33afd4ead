package org.splicesig.internal.value;

import static org.splicesig.internal.tree.Hasher.SALT;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.internal.format.SignatureFields;
import org.splicesig.internal.format.SignatureWriter;
import org.splicesig.internal.format.TreeName;
import org.splicesig.internal.tree.PrunedTree;
import org.splicesig.internal.tree.Shape;
import org.splicesig.internal.tree.Splice;
import org.splicesig.spi.CheckedRoot;
import org.splicesig.spi.ConsistencyProof;

/**
 * One message under a checked checkpoint, kept so that a fork can be shown to others. It copies
 * what it needs out of the signature, which anyone can pad to megabytes.
 */
public final class Witness implements CheckedRoot {
  private final Anchor anchor;
  private final Message message;
  private final TreeName tree;
  private final Shape shape;
  private final byte[] salt;
  private final byte[] stubs;
  private final byte[] leafHashes;

  Witness(Anchor anchor, Message message, SignatureFields fields, byte[] leafHashes) {
    this.anchor = anchor;
    this.message = message;
    this.leafHashes = leafHashes;
    tree = fields.tree();
    shape = fields.shape();
    salt = Arrays.copyOfRange(fields.bytes(), fields.saltsAt(), fields.saltsAt() + SALT);
    int stubsAt = fields.stubsAt();
    stubs = Arrays.copyOfRange(fields.bytes(), stubsAt, stubsAt + fields.stubsLength());
  }

  public Anchor anchor() {
    return anchor;
  }

  @Override
  public long weight() {
    return 700
        + anchor.rootSignature().length
        + MessageValue.of(message).weight()
        + stubs.length
        + leafHashes.length
        + (long) Long.BYTES * shape.leaves().length;
  }

  @Override
  public SignedMessage show(@Nullable ConsistencyProof proof) {
    PrunedTree pruned = PrunedTree.of(shape, stubs, 0, leafHashes);
    long[] splices = Shape.NONE;
    if (proof instanceof Splice bridge) {
      pruned = pruned.graftOnto(bridge.pruned());
      splices = new long[] {bridge.from()};
    }
    Shape one = new Shape(anchor.size(), new long[] {shape.leaves()[0]}, splices);
    byte[] signature =
        new SignatureWriter(tree, pruned, anchor.rootSignature()).write(one, salt, 0);
    return new SignedMessageValue(tree.origin(), message, signature);
  }
}
