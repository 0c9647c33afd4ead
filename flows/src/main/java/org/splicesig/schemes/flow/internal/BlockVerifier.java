package org.splicesig.schemes.flow.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.splicesig.schemes.flow.internal.NodeHasher.HASH;

import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.splicesig.VerifyingKey;

/**
 * Decides whether a key signed a packet. For one thread.
 *
 * <p>The cache can only say yes, and only for a packet that yields the very checkpoint and root
 * signature that passed before. Any other packet gets the whole check, so the answer is always that
 * of an empty cache. Only a packet that passes changes the cache, or even its order.
 */
public final class BlockVerifier {
  /** A generous guess at the objects around a cached block's arrays. */
  private static final int ENTRY_BYTES = 400;

  /** The leaf, and the ancestors that it has in the largest block at degree 2. */
  private static final int MAX_PATH = 1 + Integer.numberOfTrailingZeros(BlockHeader.MAX_BLOCK);

  private record BlockName(BlockId tree, int degree, int size) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
  private record Checked(VerifyingKey key, byte[] rootSignature, KnownTree tree, long bytes) {}

  private final long maxBytes;
  private final Map<BlockName, Checked> blocks = new LinkedHashMap<>();
  private final NodeHasher nodeHasher = new NodeHasher();
  private final byte[] path = new byte[MAX_PATH * HASH];
  private long heldBytes;
  private long rootChecks;

  private @Nullable BlockHeader lastHeader;
  private byte[] lastContext = {};

  public BlockVerifier(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Returns whether {@code key} signed the packet. Throws what the key throws. */
  public boolean verify(Packet packet, VerifyingKey key) {
    nodeHasher.leaf(
        packet.signature(), packet.saltAt(), packet.payload(), context(packet.header()), path, 0);
    var name = new BlockName(packet.tree(), packet.header().degree(), packet.size());
    Checked block = blocks.get(name);
    if (block != null
        && block.key().equals(key)
        && packet.hasRootSignature(block.rootSignature())
        && block.tree().admit(packet, path, nodeHasher)) {
      return true;
    }
    int level = 0;
    for (PathCursor climb = packet.climb(); !climb.atRoot(); climb.up()) {
      nodeHasher.step(climb, packet, path, level++);
    }
    byte[] root = Arrays.copyOfRange(path, level * HASH, (level + 1) * HASH);
    byte[] rootSignature = packet.rootSignature();
    rootChecks++;
    if (!key.verify(
        packet.header().checkpoint(packet.tree(), packet.size(), root), rootSignature)) {
      return false;
    }
    remember(name, key, rootSignature, root, packet);
    return true;
  }

  private byte[] context(BlockHeader header) {
    if (!header.equals(lastHeader)) {
      lastContext = header.context().getBytes(US_ASCII);
      lastHeader = header;
    }
    return lastContext;
  }

  private void remember(
      BlockName name, VerifyingKey key, byte[] rootSignature, byte[] root, Packet packet) {
    long bytes = ENTRY_BYTES + rootSignature.length + KnownTree.bytes(name.degree(), name.size());
    if (bytes > maxBytes) {
      return;
    }
    // Anyone can make a second ECDSA signature of a root. Its nodes are the same, and stay known.
    Checked before = blocks.remove(name);
    KnownTree tree =
        before != null && before.tree().hasRoot(root)
            ? before.tree()
            : new KnownTree(name.degree(), name.size(), root);
    tree.learn(packet, path);
    blocks.put(name, new Checked(key, rootSignature, tree, bytes));
    heldBytes += bytes - (before == null ? 0 : before.bytes());
    for (Iterator<Checked> oldest = blocks.values().iterator(); heldBytes > maxBytes; ) {
      heldBytes -= oldest.next().bytes();
      oldest.remove();
    }
  }

  public long rootChecks() {
    return rootChecks;
  }

  /** Returns how many nodes above the leaves were hashed. */
  long nodesHashed() {
    return nodeHasher.hashed();
  }

  long heldBytes() {
    return heldBytes;
  }
}
