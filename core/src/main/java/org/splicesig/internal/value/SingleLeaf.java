package org.splicesig.internal.value;

import static org.splicesig.internal.tree.Hasher.HASH;
import static org.splicesig.internal.tree.Hasher.SALT;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.MessageId;
import org.splicesig.internal.format.Checkpoint;
import org.splicesig.internal.format.SignatureFields;
import org.splicesig.internal.format.SignatureWriter;
import org.splicesig.internal.format.TreeName;
import org.splicesig.internal.tree.PrunedTree;

/**
 * One well-formed message's leaf, and the stubs around it. A signature that this library has
 * written is known to be well-formed, so its tree is not hashed and its root signature is not
 * copied. For one thread.
 */
final class SingleLeaf {
  private static final byte[] STAND_IN_ROOT = new byte[1];

  private final SignedValue signed;
  private final SignatureFields fields;
  private final byte[] hash;
  private @Nullable Checkpoint claim;

  private SingleLeaf(SignedValue signed, SignatureFields fields, byte[] hash) {
    this.signed = signed;
    this.fields = fields;
    this.hash = hash;
  }

  static SingleLeaf of(SignedValue signed) throws MalformedException {
    if (!signed.isInParts()) {
      Proof proof = Proof.of(signed);
      var leaf = new SingleLeaf(signed, proof.fields(), proof.id(0).leafHash());
      leaf.claim = proof.claim();
      return leaf;
    }
    byte[] signature = SignatureWriter.withRootSignature(signed.proof(), STAND_IN_ROOT);
    Workspace workspace = Workspace.take();
    SignatureFields fields =
        workspace.readersFor(signature).reader().read(signed.origin(), signature, 1);
    byte[] hash = new byte[HASH];
    signed.message(0).hashLeaf(workspace.hasher, signature, fields.saltsAt(), hash, 0);
    workspace.giveBack();
    return new SingleLeaf(signed, fields, hash);
  }

  Message message() {
    return signed.message(0);
  }

  MessageId id() {
    return MessageId.of(fields.tree().origin(), hash);
  }

  long index() {
    return fields.shape().leaves()[0];
  }

  TreeName tree() {
    return fields.tree();
  }

  long treeSize() {
    return fields.shape().size();
  }

  byte[] salt() {
    return Arrays.copyOfRange(fields.bytes(), fields.saltsAt(), fields.saltsAt() + SALT);
  }

  /** Returns the length of its signature without the root signature. */
  int proofLength() {
    return fields.bytes().length - fields.rootSignatureLength();
  }

  PrunedTree prunedTree() {
    return PrunedTree.of(fields.shape(), fields.bytes(), fields.stubsAt(), hash);
  }

  /** Returns the root signature, which the caller must not change. */
  byte[] rootSignature() {
    return signed.isInParts() ? signed.sharedRootSignature() : fields.rootSignature();
  }

  /** The root signatures must match too, or one damaged copy would spoil its valid neighbours. */
  @SuppressWarnings(
      "ReferenceEquality") // Only what was written from one signed tree shares an array.
  boolean isUnderSameRoot(SingleLeaf other) throws MalformedException {
    return (signed.isInParts()
            && signed.sharedRootSignature() == other.signed.sharedRootSignature())
        || (Arrays.equals(rootSignature(), other.rootSignature()) && claim().equals(other.claim()));
  }

  private Checkpoint claim() throws MalformedException {
    if (claim == null) {
      claim = Proof.of(signed).claim();
    }
    return claim;
  }
}
