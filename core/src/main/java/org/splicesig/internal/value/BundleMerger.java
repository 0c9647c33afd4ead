package org.splicesig.internal.value;

import static com.google.common.base.Preconditions.checkArgument;
import static org.splicesig.internal.tree.Hasher.SALT;

import com.google.common.collect.Lists;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.splicesig.Bundle;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.internal.format.Limits;
import org.splicesig.internal.format.SignatureWriter;
import org.splicesig.internal.tree.PrunedTree;
import org.splicesig.internal.tree.Shape;

/** Collects single messages of one signed tree, and writes one bundle of them. */
public final class BundleMerger {
  /** What a bundle needs of one message's signature, which leaves out the root signature. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
  private record Part(Message message, long leaf, byte[] salt, PrunedTree tree) {}

  private final SingleLeaf first;
  private final byte[] rootSignature;
  private final List<Part> parts = new ArrayList<>();

  /** The bundle's signature will be no longer than this: the sum of its parts'. */
  private long maxLength;

  private BundleMerger(SingleLeaf first) {
    this.first = first;
    rootSignature = first.rootSignature();
    maxLength = rootSignature.length;
  }

  /** Does the work of {@link Bundle#merge}. */
  public static List<Bundle> merge(List<SignedMessage> messages, int maxMessages) {
    checkArgument(maxMessages > 0, "maxMessages is %s; it must be at least 1", maxMessages);
    int limit = Math.min(maxMessages, Limits.MAX_LEAVES);
    List<Bundle> bundles = new ArrayList<>();
    BundleMerger open = null;
    try {
      for (SignedMessage message : messages) {
        SingleLeaf next = SingleLeaf.of(SignedValue.of(message));
        if (open == null) {
          open = new BundleMerger(next);
        } else if (open.parts.size() == limit || !open.fits(next)) {
          bundles.add(open.bundle());
          open = new BundleMerger(next);
        }
        open.add(next);
      }
    } catch (MalformedException e) {
      throw new IllegalArgumentException(e.reason(), e);
    }
    if (open != null) {
      bundles.add(open.bundle());
    }
    return List.copyOf(bundles);
  }

  private boolean fits(SingleLeaf next) throws MalformedException {
    return next.index() > parts.get(parts.size() - 1).leaf()
        && maxLength + next.proofLength() <= Limits.MAX_SIGNATURE
        && first.isUnderSameRoot(next);
  }

  private void add(SingleLeaf next) {
    parts.add(new Part(next.message(), next.index(), next.salt(), next.prunedTree()));
    maxLength += next.proofLength();
  }

  private Bundle bundle() {
    long[] leaves = parts.stream().mapToLong(Part::leaf).toArray();
    ByteBuffer salts = ByteBuffer.allocate(leaves.length * SALT);
    parts.forEach(part -> salts.put(part.salt()));
    byte[] proof =
        new SignatureWriter(
                first.tree(), PrunedTree.union(Lists.transform(parts, Part::tree)), rootSignature)
            .writeProof(new Shape(first.treeSize(), leaves, Shape.NONE), salts.array(), 0);
    List<Message> messages = parts.stream().map(Part::message).toList();
    return new BundleValue(first.tree().origin(), messages, proof, rootSignature);
  }
}
