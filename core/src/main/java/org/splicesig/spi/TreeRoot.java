package org.splicesig.spi;

import org.splicesig.internal.format.Checkpoint;

/**
 * A claim that a tree had a certain hash at a certain size. It is a value, and is safe as the key
 * of a {@link java.util.HashMap} although a forger chooses every part of it.
 */
public sealed interface TreeRoot permits Checkpoint {
  String origin();

  /** Returns the tree's number of leaves. */
  long size();

  /** Returns a key that is equal for all roots of this tree and size. Two such roots are a fork. */
  TreeRoot withoutHash();
}
