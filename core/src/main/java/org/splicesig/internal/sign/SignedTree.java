package org.splicesig.internal.sign;

import static org.splicesig.internal.tree.Hasher.SALT;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.splicesig.Bundle;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.SpliceHint;
import org.splicesig.internal.format.SignatureWriter;
import org.splicesig.internal.format.Stencil;
import org.splicesig.internal.tree.GrowingTree;
import org.splicesig.internal.tree.Shape;
import org.splicesig.internal.tree.Siblings;
import org.splicesig.internal.value.BundleValue;
import org.splicesig.internal.value.SignedMessageValue;
import org.splicesig.spi.Splicer;

/** A batch with its root signature, from which any thread writes signatures without hashing. */
final class SignedTree {
  private final String origin;
  private final long size;
  private final List<Outgoing> messages;
  private final byte[] salts;
  private final LeafPlaces places;
  private final Splicer.Plan plan;
  private final GrowingTree.Snapshot nodes;
  private final SignatureWriter writer;

  /** The subtree of the last message. Threads may race on it: it has only final fields. */
  private @Nullable Subtree last;

  @SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
  private record Subtree(
      int lo, Siblings siblings, byte[] salts, long[] splices, Stencil stencil) {}

  SignedTree(OpenBatch.Closed batch, Splicer.Plan plan, byte[] rootSignature) {
    origin = batch.tree().name().origin();
    size = batch.nodes().size();
    messages = batch.messages();
    salts = batch.salts();
    places = batch.places();
    this.plan = plan;
    nodes = batch.nodes();
    writer = new SignatureWriter(batch.tree().name(), batch.nodes(), rootSignature);
  }

  List<SpliceHint> hints(int index) {
    return messages.get(index).hints();
  }

  long[] splices(List<SpliceHint> hints) {
    return plan.splices(hints);
  }

  long leaf(int index) {
    return places.leaf(index);
  }

  /**
   * A seal has one splice, where its block starts, so that it shows the hashes around the block.
   */
  private long[] splicesOf(int index) {
    int blockStart = places.blockStart(index);
    if (blockStart == leaf(index)) {
      return splices(hints(index));
    }
    return blockStart == 0 ? Shape.NONE : new long[] {blockStart};
  }

  SignedMessage message(int index) {
    Outgoing outgoing = messages.get(index);
    long[] splices = splicesOf(index);
    int leaf = places.leaf(index);
    int start = leaf - index;
    int height = places.hasSeals() ? 0 : Siblings.heightAround(leaf, start, (int) size);
    int lo = leaf & (-1 << height);
    // A stencil pays only for a caller who takes its neighbours too.
    Subtree known = last;
    boolean isInTurn = leaf == lo || (known != null && known.lo() == lo);
    if (height > 0 && isInTurn) {
      Stencil stencil = stencil(lo, height, lo - start, splices);
      return new SignedMessageValue(origin, outgoing.message(), stencil, leaf - lo);
    }
    Shape shape = new Shape(size, new long[] {leaf}, splices);
    byte[] proof = writer.writeProof(shape, salts, index * SALT);
    return new SignedMessageValue(origin, outgoing.message(), proof, writer.rootSignature());
  }

  /**
   * Returns the stencil of a subtree that lies within the batch, from the message {@code first}.
   */
  private Stencil stencil(int lo, int height, int first, long[] splices) {
    Subtree known = last;
    Siblings siblings;
    byte[] ownSalts;
    if (known == null || known.lo() != lo) {
      siblings = nodes.siblings(lo, height);
      ownSalts = Arrays.copyOfRange(salts, first * SALT, (first + siblings.leaves()) * SALT);
    } else if (Arrays.equals(known.splices(), splices)) {
      return known.stencil();
    } else {
      siblings = known.siblings();
      ownSalts = known.salts();
    }
    Stencil stencil = writer.stencil(new Shape(size, new long[] {lo}, splices), siblings, ownSalts);
    last = new Subtree(lo, siblings, ownSalts, splices, stencil);
    return stencil;
  }

  /** Writes one bundle of the messages at {@code indexes}, which ascend. */
  Bundle bundle(int[] indexes, long[] splices) {
    long[] leaves = new long[indexes.length];
    Message[] chosen = new Message[indexes.length];
    byte[] chosenSalts = new byte[indexes.length * SALT];
    for (int i = 0; i < indexes.length; i++) {
      leaves[i] = leaf(indexes[i]);
      chosen[i] = messages.get(indexes[i]).message();
      System.arraycopy(salts, indexes[i] * SALT, chosenSalts, i * SALT, SALT);
    }
    byte[] proof = writer.writeProof(new Shape(size, leaves, splices), chosenSalts, 0);
    return new BundleValue(origin, Arrays.asList(chosen), proof, writer.rootSignature());
  }
}
