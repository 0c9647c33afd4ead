package org.splicesig.internal.tree;

import java.util.List;

/** What hashing a proof yields: its root, and each older root with the splice that leads to it. */
public final class Roots {
  private final byte[] root;
  private final List<Splice> splices;
  private final byte[][] olderRoots;

  Roots(byte[] root, List<Splice> splices, NodeMemo memo) {
    this.root = root;
    this.splices = splices;
    olderRoots = new byte[splices.size()][];
    for (int i = 0; i < olderRoots.length; i++) {
      olderRoots[i] = splices.get(i).olderRoot(memo);
    }
  }

  /** Returns the root, which the caller must not change. */
  public byte[] root() {
    return root;
  }

  /** Returns the splices, oldest first. */
  public List<Splice> splices() {
    return splices;
  }

  /** Returns the root at which splice {@code index} starts, which the caller must not change. */
  public byte[] olderRoot(int index) {
    return olderRoots[index];
  }
}
