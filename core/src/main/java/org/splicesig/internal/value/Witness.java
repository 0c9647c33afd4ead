package org.splicesig.internal.value;

import org.jspecify.annotations.Nullable;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.internal.format.SignatureFields;
import org.splicesig.internal.format.SignatureWriter;
import org.splicesig.internal.tree.PrunedTree;
import org.splicesig.internal.tree.Shape;
import org.splicesig.internal.tree.Splice;

/** One message under a checked checkpoint, kept so that a fork can be shown to others. */
public final class Witness {
  private final Message message;
  private final SignatureFields fields;
  private final byte[] leafHashes;

  Witness(Message message, SignatureFields fields, byte[] leafHashes) {
    this.message = message;
    this.fields = fields;
    this.leafHashes = leafHashes;
  }

  /** Returns about how much memory this holds. */
  public long weight() {
    return 400
        + MessageValue.of(message).weight()
        + fields.bytes().length
        + leafHashes.length
        + (long) Long.BYTES * fields.shape().leaves().length;
  }

  /**
   * Returns the message, signed under {@code anchor}, which is its own checkpoint.
   *
   * @param bridge leads from an older root to the anchor's, and becomes the signature's one splice
   */
  public SignedMessage show(Anchor anchor, @Nullable Splice bridge) {
    PrunedTree pruned = Proof.prunedTree(fields, leafHashes);
    long[] splices = Shape.NONE;
    if (bridge != null) {
      pruned = pruned.graftOnto(bridge.pruned());
      splices = new long[] {bridge.from()};
    }
    Shape shape = new Shape(anchor.size(), new long[] {fields.shape().leaves()[0]}, splices);
    byte[] signature =
        new SignatureWriter(fields.tree(), pruned, anchor.rootSignature())
            .write(shape, fields.bytes(), fields.saltsAt());
    return new SignedMessageValue(fields.tree().origin(), message, signature);
  }
}
