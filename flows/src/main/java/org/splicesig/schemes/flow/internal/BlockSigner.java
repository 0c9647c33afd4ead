package org.splicesig.schemes.flow.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.splicesig.schemes.flow.internal.NodeHasher.HASH;
import static org.splicesig.schemes.flow.internal.NodeHasher.SALT;

import com.google.common.base.Throwables;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;

/** Signs the blocks of one flow, and numbers their packets. For one thread at a time. */
public final class BlockSigner {
  private final String origin;
  private final SigningKey key;
  private final int degree;
  private final SecureRandom random;
  private final NodeHasher nodeHasher = new NodeHasher();
  private final long flow;
  private final int rootSignatureBytes;
  private long nextSequence;

  /** Makes a test signature, over an empty tree, which no verifier takes for a block. */
  public BlockSigner(String origin, SigningKey key, int degree, SecureRandom random) {
    this.origin = origin;
    this.key = key;
    this.degree = degree;
    this.random = random;
    flow = random.nextLong();
    byte[] checkpoint =
        new BlockHeader(degree, flow, 0, 0).checkpoint(newTree(), 0, nodeHasher.emptyRoot());
    byte[] signature = callKey(checkpoint);
    check(checkpoint, signature);
    // ECDSA's and DSA's DER is often a byte or two short of its longest, a multiple of 8.
    rootSignatureBytes = (signature.length + 7) & -8;
  }

  /** Returns the room that each datagram keeps for the root signature. */
  public int rootSignatureBytes() {
    return rootSignatureBytes;
  }

  /** Returns the most that a datagram has beside its payload, in a block of up to {@code size}. */
  public int maxOverhead(int size) {
    return PacketWriter.maxOverhead(degree, size, rootSignatureBytes);
  }

  /** Returns a datagram for each payload, of which there is at least one. */
  public List<byte[]> sign(List<byte[]> payloads, long time) {
    int size = payloads.size();
    var header = new BlockHeader(degree, flow, nextSequence, time);
    byte[] context = header.context().getBytes(US_ASCII);
    byte[] salts = new byte[size * SALT];
    random.nextBytes(salts);
    byte[] leaves = new byte[size * HASH];
    for (int i = 0; i < size; i++) {
      nodeHasher.leaf(salts, i * SALT, payloads.get(i), context, leaves, i * HASH);
    }
    var tree = new BlockTree(degree, leaves, nodeHasher);
    BlockId name = newTree();
    // A key that seems to fail may have signed, so these numbers are never used again.
    nextSequence += size;
    byte[] rootSignature = signRoot(header.checkpoint(name, size, tree.root()));
    var writer = new PacketWriter(header, name, tree, salts, rootSignature);
    List<byte[]> datagrams = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      datagrams.add(writer.write(i, payloads.get(i)));
    }
    return datagrams;
  }

  private BlockId newTree() {
    return new BlockId(origin, key.verifyingKey().id(), random.nextLong(), random.nextLong());
  }

  private byte[] signRoot(byte[] checkpoint) {
    byte[] signature = callKey(checkpoint);
    if (!key.inMemory()) {
      check(checkpoint, signature);
    }
    return signature;
  }

  private byte[] callKey(byte[] checkpoint) {
    try {
      CompletableFuture<byte[]> answer =
          key.signer().sign(checkpoint.clone()).toCompletableFuture();
      try {
        return answer.get().clone();
      } catch (InterruptedException e) {
        answer.cancel(true);
        Thread.currentThread().interrupt();
        throw new SigningException("interrupted while waiting for the key", e);
      }
    } catch (SigningException e) {
      throw e;
    } catch (Exception e) {
      Throwable cause = e instanceof ExecutionException && e.getCause() != null ? e.getCause() : e;
      Throwables.throwIfInstanceOf(cause, Error.class);
      String why = cause.getMessage() == null ? cause.toString() : cause.getMessage();
      throw new SigningException("the key failed: " + why, cause);
    }
  }

  private void check(byte[] checkpoint, byte[] signature) {
    boolean passes;
    try {
      passes = key.verifyingKey().verify(checkpoint, signature);
    } catch (Exception e) {
      throw new SigningException("the key's signature could not be checked: " + e, e);
    }
    if (!passes) {
      throw new SigningException(
          "the key's signature does not verify with the public key " + key.verifyingKey().id(),
          null);
    }
  }
}
