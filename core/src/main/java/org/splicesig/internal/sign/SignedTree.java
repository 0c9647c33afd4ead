package org.splicesig.internal.sign;

import static org.splicesig.internal.tree.Hasher.SALT;

import java.util.Arrays;
import java.util.List;
import org.splicesig.Bundle;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.SpliceHint;
import org.splicesig.internal.format.SignatureWriter;
import org.splicesig.internal.tree.Shape;
import org.splicesig.internal.value.BundleValue;
import org.splicesig.internal.value.SignedMessageValue;

/** A batch with its root signature, from which any thread writes signatures without hashing. */
final class SignedTree {
  private final String origin;
  private final long size;
  private final List<Outgoing> messages;
  private final byte[] salts;
  private final Splicer.Plan plan;
  private final SignatureWriter writer;

  SignedTree(OpenBatch.Sealed batch, Splicer.Plan plan, byte[] rootSignature) {
    origin = batch.tree().name().origin();
    size = batch.nodes().size();
    messages = batch.messages();
    salts = batch.salts();
    this.plan = plan;
    writer = new SignatureWriter(batch.tree().name(), batch.nodes(), rootSignature);
  }

  List<SpliceHint> hints(int index) {
    return messages.get(index).hints();
  }

  long[] splices(List<SpliceHint> hints) {
    return plan.splices(hints);
  }

  private long leaf(int index) {
    return size - messages.size() + index;
  }

  SignedMessage message(int index) {
    Outgoing outgoing = messages.get(index);
    Shape shape = new Shape(size, new long[] {leaf(index)}, splices(outgoing.hints()));
    byte[] signature = writer.write(shape, salts, index * SALT);
    return new SignedMessageValue(origin, outgoing.message(), signature);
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
    byte[] signature = writer.write(new Shape(size, leaves, splices), chosenSalts, 0);
    return new BundleValue(origin, Arrays.asList(chosen), signature);
  }
}
