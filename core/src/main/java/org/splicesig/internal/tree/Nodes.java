package org.splicesig.internal.tree;

/** A tree of one size that can give the hashes of its nodes. */
public interface Nodes {
  /** Copies the hash of the node {@code [lo, hi)}. */
  void copy(long lo, long hi, byte[] out, int outAt);
}
