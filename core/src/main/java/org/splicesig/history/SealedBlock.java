package org.splicesig.history;

import static com.google.common.base.Preconditions.checkArgument;
import static org.splicesig.internal.tree.Hasher.HASH;
import static org.splicesig.internal.tree.Hasher.SALT;

import com.google.common.primitives.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.splicesig.Bundle;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.internal.format.SignatureFields;
import org.splicesig.internal.format.SignatureWriter;
import org.splicesig.internal.tree.PrunedTree;
import org.splicesig.internal.tree.Shape;
import org.splicesig.internal.value.BundleValue;
import org.splicesig.internal.value.Proof;
import org.splicesig.internal.value.SignedMessageValue;
import org.splicesig.internal.value.SignedValue;

/**
 * A signed seal with its block's leaf hashes, from which signatures are cut for the block's
 * messages. It needs no key and checks none: what it cuts is valid if the seal is. Making one
 * hashes the block once, and cutting hashes nothing. Safe for any thread.
 *
 * <p>A position counts from the start of the sequence, from 0.
 */
public final class SealedBlock {
  private final Seal seal;
  private final String origin;
  private final byte[] leafHashes;
  private final long treeSize;

  /** Where the block starts in the signer's tree. */
  private final long firstLeaf;

  private final SignatureWriter writer;

  private SealedBlock(Seal seal, Proof proof, byte[] leafHashes) throws MalformedException {
    this.seal = seal;
    this.leafHashes = leafHashes;
    origin = proof.tree().origin();
    treeSize = proof.treeSize();
    firstLeaf = proof.leaves().get(0) - leafHashes.length / HASH;
    if (firstLeaf < 0 || !proof.splices().equals(firstLeaf == 0 ? List.of() : List.of(firstLeaf))) {
      throw new MalformedException("the seal's signature is not spliced where its block starts");
    }
    PrunedTree tree = openedAtBlock(proof, firstLeaf, leafHashes);
    byte[] root = new byte[HASH];
    tree.copy(0, treeSize, root, 0);
    if (!Arrays.equals(root, proof.root(treeSize))) {
      throw new MalformedException("the seal was signed after other leaves than these");
    }
    writer = new SignatureWriter(proof.tree(), tree, proof.rootSignature());
  }

  /**
   * Joins a seal and its block. Whether the seal {@linkplain Seal#matches matches} the whole
   * sequence is for the caller to check.
   *
   * @param block the sequence's leaf hashes from {@link Seal#blockStart} to {@link Seal#size}
   * @throws MalformedException unless it is a seal that was signed directly after these leaves
   * @throws IllegalArgumentException unless there is a hash for each leaf of the block
   */
  public static SealedBlock of(SignedMessage signedSeal, List<byte[]> block)
      throws MalformedException {
    Seal seal = Seal.parse(signedSeal);
    return new SealedBlock(seal, Proof.of(SignedValue.of(signedSeal)), seal.join(block));
  }

  /** Returns the seal's proof, with the block's own leaves in place of the stubs that cover it. */
  private static PrunedTree openedAtBlock(Proof proof, long firstLeaf, byte[] block) {
    SignatureFields fields = proof.fields();
    long sealLeaf = proof.leaves().get(0);
    int start = fields.stubsAt();
    int end = start + fields.stubsLength();
    int before = Long.bitCount(firstLeaf) * HASH;
    int after = Shape.stubsToEnd(sealLeaf + 1, proof.treeSize()) * HASH;
    byte[] stubs =
        Bytes.concat(
            Arrays.copyOfRange(fields.bytes(), start, start + before),
            Arrays.copyOfRange(fields.bytes(), end - after, end));
    long[] leaves = LongStream.rangeClosed(firstLeaf, sealLeaf).toArray();
    byte[] hashes = Bytes.concat(block, proof.id(0).leafHash());
    return PrunedTree.of(new Shape(proof.treeSize(), leaves, Shape.NONE), stubs, 0, hashes);
  }

  /** Returns what the seal says. */
  public Seal seal() {
    return seal;
  }

  /**
   * Returns a message with a signature that stands alone, under the seal's key.
   *
   * @throws IllegalArgumentException unless the block has this message at this position
   */
  public SignedMessage cut(long position, SaltedMessage message) {
    var shape = new Shape(treeSize, new long[] {leaf(position, message)}, Shape.NONE);
    byte[] proof = writer.writeProof(shape, message.salt(), 0);
    return new SignedMessageValue(origin, message.message(), proof, writer.rootSignature());
  }

  /**
   * Returns one or more messages under one signature, in the order of their positions.
   *
   * @throws IllegalArgumentException unless the block has each message at its position
   */
  public Bundle bundle(Map<Long, SaltedMessage> byPosition) {
    checkArgument(!byPosition.isEmpty(), "a bundle needs at least one message");
    long[] leaves = new long[byPosition.size()];
    byte[] salts = new byte[leaves.length * SALT];
    Message[] messages = new Message[leaves.length];
    int i = 0;
    for (Map.Entry<Long, SaltedMessage> entry : new TreeMap<>(byPosition).entrySet()) {
      leaves[i] = leaf(entry.getKey(), entry.getValue());
      System.arraycopy(entry.getValue().salt(), 0, salts, i * SALT, SALT);
      messages[i++] = entry.getValue().message();
    }
    byte[] proof = writer.writeProof(new Shape(treeSize, leaves, Shape.NONE), salts, 0);
    return new BundleValue(origin, List.of(messages), proof, writer.rootSignature());
  }

  /** Returns the message's index in the signer's tree. */
  private long leaf(long position, SaltedMessage message) {
    checkArgument(
        position >= seal.blockStart() && position < seal.size(),
        "position %s is outside the block, which is %s to %s",
        position,
        seal.blockStart(),
        seal.size() - 1);
    int place = (int) (position - seal.blockStart());
    checkArgument(
        Arrays.equals(leafHashes, place * HASH, (place + 1) * HASH, message.leafHash(), 0, HASH),
        "the block has another message at position %s",
        position);
    return firstLeaf + place;
  }
}
