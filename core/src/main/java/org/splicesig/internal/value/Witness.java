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

/**
 * One message under a checked checkpoint, kept so that a fork can be shown to others. It copies
 * what it needs out of the signature, which anyone can pad to megabytes.
 */
public final class Witness {
  private final Message message;
  private final TreeName tree;
  private final Shape shape;
  private final byte[] salt;
  private final byte[] stubs;
  private final byte[] leafHashes;

  Witness(Message message, SignatureFields fields, byte[] leafHashes) {
    this.message = message;
    this.leafHashes = leafHashes;
    tree = fields.tree();
    shape = fields.shape();
    salt = Arrays.copyOfRange(fields.bytes(), fields.saltsAt(), fields.saltsAt() + SALT);
    int stubsAt = fields.stubsAt();
    stubs = Arrays.copyOfRange(fields.bytes(), stubsAt, stubsAt + fields.stubsLength());
  }

  /** Returns about how much memory this holds. */
  public long weight() {
    return 700
        + MessageValue.of(message).weight()
        + stubs.length
        + leafHashes.length
        + (long) Long.BYTES * shape.leaves().length;
  }

  /**
   * Returns the message, signed under {@code anchor}, which is its own checkpoint.
   *
   * @param bridge leads from an older root to the anchor's, and becomes the signature's one splice
   */
  public SignedMessage show(Anchor anchor, @Nullable Splice bridge) {
    PrunedTree pruned = PrunedTree.of(shape, stubs, 0, leafHashes);
    long[] splices = Shape.NONE;
    if (bridge != null) {
      pruned = pruned.graftOnto(bridge.pruned());
      splices = new long[] {bridge.from()};
    }
    Shape one = new Shape(anchor.size(), new long[] {shape.leaves()[0]}, splices);
    byte[] signature =
        new SignatureWriter(tree, pruned, anchor.rootSignature()).write(one, salt, 0);
    return new SignedMessageValue(tree.origin(), message, signature);
  }
}
