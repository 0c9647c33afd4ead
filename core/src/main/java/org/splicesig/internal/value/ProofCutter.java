package org.splicesig.internal.value;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.checkIndex;
import static org.splicesig.internal.tree.Hasher.SALT;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.Inspection;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.Signed;
import org.splicesig.SignedMessage;
import org.splicesig.internal.format.SignatureFields;
import org.splicesig.internal.format.SignatureWriter;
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
