package org.splicesig.internal.value;

import static org.splicesig.internal.tree.Hasher.HASH;
import static org.splicesig.internal.tree.Hasher.SALT;

import com.google.common.primitives.ImmutableLongArray;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.splicesig.Inspection;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.MessageId;
import org.splicesig.Signed;
import org.splicesig.internal.format.Checkpoint;
import org.splicesig.internal.format.SignatureFields;
import org.splicesig.internal.format.SignatureWriter;
import org.splicesig.internal.format.TreeName;
import org.splicesig.internal.tree.PrunedTree;
import org.splicesig.internal.tree.Roots;
import org.splicesig.internal.tree.Shape;
import org.splicesig.internal.tree.Splice;

/** A well-formed message or bundle, hashed to its roots, and not authenticated. Immutable. */
public final class Proof implements Inspection {
  private final SignedValue signed;
  private final SignatureFields fields;
  private final byte[] leafHashes;
  private final Roots roots;

  private Proof(SignedValue signed, Workspace workspace) throws MalformedException {
    this.signed = signed;
    byte[] signature = signed.rawSignature();
    Workspace.TreeReaders readers = workspace.readersFor(signature);
    fields = readers.reader().read(signed.origin(), signature, signed.count());
    leafHashes = new byte[signed.count() * HASH];
    for (int i = 0; i < signed.count(); i++) {
      MessageValue message = signed.message(i);
      String problem = message.contextProblem();
      if (problem != null) {
        throw new MalformedException(problem);
      }
      int saltAt = fields.saltsAt() + i * SALT;
      message.hashLeaf(workspace.hasher, signature, saltAt, leafHashes, i * HASH);
    }
    roots =
        readers
            .proofs()
            .hash(fields.shape(), signature, fields.stubsAt(), fields.stubsLength(), leafHashes);
  }

  public static Proof of(SignedValue signed) throws MalformedException {
    Workspace workspace = Workspace.take();
    Proof proof;
    try {
      proof = new Proof(signed, workspace);
    } catch (MalformedException e) {
      workspace.giveBack();
      throw e;
    }
    workspace.giveBack();
    return proof;
  }

  /** Returns a copy of the salt of the message at {@code index}. */
  public byte[] salt(int index) {
    int at = fields.saltsAt() + index * SALT;
    return Arrays.copyOfRange(fields.bytes(), at, at + SALT);
  }

  @Override
  public MessageId id(int index) {
    Objects.checkIndex(index, count());
    return MessageId.of(
        tree().origin(), Arrays.copyOfRange(leafHashes, index * HASH, (index + 1) * HASH));
  }

  public SignatureFields fields() {
    return fields;
  }

  public TreeName tree() {
    return fields.tree();
  }

  public List<Message> messages() {
    return signed.messages();
  }

  /** Returns the number of messages. */
  public int count() {
    return fields.shape().leaves().length;
  }

  /** Returns the roots. Neighbouring messages of a batch usually share one instance. */
  public Roots roots() {
    return roots;
  }

  /** Returns the checkpoint that the root signature must cover. */
  public Checkpoint claim() {
    return new Checkpoint(tree(), treeSize(), roots.root());
  }

  /** Returns what can show this proof's first message, and holds no message's bytes. */
  public Witness witness(Anchor anchor) {
    return new Witness(anchor, signed.message(0).withoutBytes(), fields, leafHashes);
  }

  PrunedTree prunedTree() {
    return PrunedTree.of(fields.shape(), fields.bytes(), fields.stubsAt(), leafHashes);
  }

  /**
   * Returns the same message or bundle, signed under {@code anchor}, with no splices.
   *
   * @param bridge leads from this proof's root to the anchor's; null if they are one
   */
  public Signed evidence(Anchor anchor, @Nullable Splice bridge) {
    PrunedTree pruned = prunedTree();
    if (bridge != null) {
      pruned = pruned.graftOnto(bridge.pruned());
    }
    Shape shape = new Shape(anchor.size(), fields.shape().leaves(), Shape.NONE);
    byte[] root = anchor.rootSignature();
    byte[] proof =
        new SignatureWriter(tree(), pruned, root)
            .writeProof(shape, fields.bytes(), fields.saltsAt());
    return signed instanceof SignedMessageValue one
        ? new SignedMessageValue(one.origin(), one.message(), proof, root)
        : new BundleValue(signed.origin(), signed.messages(), proof, root);
  }

  @Override
  public KeyId keyId() {
    return tree().keyId();
  }

  @Override
  public String treeId() {
    return tree().idHex();
  }

  @Override
  public long treeSize() {
    return fields.shape().size();
  }

  @Override
  public List<Long> leaves() {
    return ImmutableLongArray.copyOf(fields.shape().leaves()).asList();
  }

  @Override
  public List<Long> splices() {
    return ImmutableLongArray.copyOf(fields.shape().splices()).asList();
  }

  @Override
  public int stubCount() {
    return fields.stubsLength() / HASH;
  }

  @Override
  public byte[] root(long size) {
    if (size == treeSize()) {
      return roots.root().clone();
    }
    int index = Arrays.binarySearch(fields.shape().splices(), size);
    if (index < 0) {
      throw new IllegalArgumentException("the signature has no root at size " + size);
    }
    return roots.olderRoot(index).clone();
  }

  @Override
  public String checkpoint() {
    return claim().text();
  }

  @Override
  public byte[] rootSignature() {
    return fields.rootSignature();
  }
}
