package org.splicesig.internal.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import org.splicesig.spi.TreeRoot;

/**
 * A claim that a tree had this root at this size. A forger chooses every part of it, so it is
 * comparable: a {@link java.util.HashMap} then stays fast when the hash codes collide.
 */
public final class Checkpoint implements TreeRoot, Comparable<Checkpoint> {
  private static final byte[] NO_ROOT = new byte[0];

  private final TreeName tree;
  private final long size;
  private final byte[] root;
  private final int hashCode;

  public Checkpoint(TreeName tree, long size, byte[] root) {
    this.tree = tree;
    this.size = size;
    this.root = root;
    int rootBits = root.length == 0 ? 0 : root[0] << 8 ^ root[1];
    hashCode = (Long.hashCode(tree.idLow()) * 31 + Long.hashCode(size)) * 31 + rootBits;
  }

  public TreeName tree() {
    return tree;
  }

  @Override
  public String origin() {
    return tree.origin();
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public Checkpoint withoutHash() {
    return new Checkpoint(tree, size, NO_ROOT);
  }

  public String text() {
    String name = tree.origin() + "/splicesig/v1/" + tree.idHex();
    return name + '\n' + size + '\n' + Base64.getEncoder().encodeToString(root) + '\n';
  }

  /** Returns what the key signs. */
  public byte[] bytes() {
    return text().getBytes(US_ASCII);
  }

  @Override
  public int compareTo(Checkpoint other) {
    int order = Long.compare(size, other.size);
    if (order == 0) {
      order = Arrays.compare(root, other.root);
    }
    return order != 0 ? order : tree.compareTo(other.tree);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Checkpoint that
        && size == that.size
        && Arrays.equals(root, that.root)
        && tree.equals(that.tree);
  }

  @Override
  public int hashCode() {
    return hashCode;
  }
}
