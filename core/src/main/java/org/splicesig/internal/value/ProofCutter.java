package org.splicesig.internal.value;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.checkIndex;
import static org.splicesig.internal.tree.Hasher.SALT;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.Inspection;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.Signed;
import org.splicesig.SignedMessage;
import org.splicesig.internal.format.Limits;
import org.splicesig.internal.format.SignatureFields;
import org.splicesig.internal.format.SignatureWriter;
import org.splicesig.internal.tree.PrunedTree;
import org.splicesig.internal.tree.Shape;

/** The one implementation of {@link Cutter}. */
public final class ProofCutter implements Cutter {
  private final Proof proof;
  private final SignatureWriter writer;
  private final long[] splices;

  private ProofCutter(Proof proof, SignatureWriter writer, long[] splices) {
    this.proof = proof;
    this.writer = writer;
    this.splices = splices;
  }

  public static ProofCutter of(Signed signed) throws MalformedException {
    Proof proof = Proof.of(SignedValue.of(signed));
    var writer = new SignatureWriter(proof.tree(), proof.prunedTree(), proof.rootSignature());
    return new ProofCutter(proof, writer, proof.fields().shape().splices());
  }

  @Override
  public String origin() {
    return proof.tree().origin();
  }

  @Override
  public List<Message> messages() {
    return proof.messages();
  }

  @Override
  public Inspection inspection() {
    return proof;
  }

  @Override
  public Cutter withoutSplices() {
    return new ProofCutter(proof, writer, Shape.NONE);
  }

  @Override
  public Cutter withOnlySplice(long size) {
    checkArgument(Longs.contains(splices, size), "there is no splice at %s", size);
    return new ProofCutter(proof, writer, new long[] {size});
  }

  /** Does the work of {@link Cutter#join}. */
  public static Bundle join(List<ProofCutter> parts) {
    record Leaf(Proof proof, int index) {}
    checkArgument(!parts.isEmpty(), "there must be at least one part");
    ProofCutter first = parts.get(0);
    SortedMap<Long, Leaf> leaves = new TreeMap<>();
    for (ProofCutter part : parts) {
      checkArgument(part.proof.claim().equals(first.proof.claim()), "the checkpoints differ");
      long[] own = part.proof.fields().shape().leaves();
      for (int i = 0; i < own.length; i++) {
        checkArgument(leaves.put(own[i], new Leaf(part.proof, i)) == null, "a leaf is there twice");
      }
    }
    checkArgument(leaves.size() <= Limits.MAX_LEAVES, "there are too many messages for a bundle");
    ByteBuffer salts = ByteBuffer.allocate(leaves.size() * SALT);
    List<Message> messages = new ArrayList<>(leaves.size());
    for (Leaf leaf : leaves.values()) {
      salts.put(leaf.proof.salt(leaf.index));
      messages.add(leaf.proof.messages().get(leaf.index));
    }
    byte[] rootSignature = first.writer.rootSignature();
    PrunedTree tree = PrunedTree.union(Lists.transform(parts, part -> part.proof.prunedTree()));
    var shape = new Shape(first.proof.treeSize(), Longs.toArray(leaves.keySet()), first.splices);
    byte[] own =
        new SignatureWriter(first.proof.tree(), tree, rootSignature)
            .writeProof(shape, salts.array(), 0);
    return new BundleValue(first.origin(), messages, own, rootSignature);
  }

  @Override
  public SignedMessage cut(int index) {
    byte[] own = writeProof(new int[] {index});
    return new SignedMessageValue(origin(), messages().get(index), own, writer.rootSignature());
  }

  @Override
  public List<SignedMessage> split() {
    List<Integer> indexes = ContiguousSet.closedOpen(0, proof.count()).asList();
    return Collections.unmodifiableList(Lists.transform(indexes, this::cut));
  }

  @Override
  public Bundle bundle(int... indexes) {
    checkArgument(indexes.length > 0, "a bundle needs at least one message");
    byte[] own = writeProof(indexes);
    List<Message> chosen = Arrays.stream(indexes).mapToObj(messages()::get).toList();
    return new BundleValue(origin(), chosen, own, writer.rootSignature());
  }

  @Override
  public Message forSigningAgain(int index) {
    return MessageValue.of(messages().get(index)).withSalt(proof.salt(index));
  }

  private byte[] writeProof(int[] indexes) {
    SignatureFields fields = proof.fields();
    long[] leaves = new long[indexes.length];
    byte[] salts = new byte[indexes.length * SALT];
    for (int i = 0; i < indexes.length; i++) {
      int index = checkIndex(indexes[i], proof.count());
      checkArgument(i == 0 || index > indexes[i - 1], "the indexes must ascend");
      leaves[i] = fields.shape().leaves()[index];
      System.arraycopy(fields.bytes(), fields.saltsAt() + index * SALT, salts, i * SALT, SALT);
    }
    return writer.writeProof(new Shape(proof.treeSize(), leaves, splices), salts, 0);
  }
}
