package org.splicesig.spi;

import java.util.function.BinaryOperator;
import org.splicesig.internal.tree.Hasher;
import org.splicesig.internal.tree.Splice;

/** The hashes that show that a newer tree extends an older one. Immutable, and O(log n) in size. */
public sealed interface ConsistencyProof permits Splice {
  /** Returns the number of bytes of hashes that it holds. */
  int length();

  /** Returns a function, for one thread, from proofs of A to B and B to C to the one of A to C. */
  static BinaryOperator<ConsistencyProof> joiner() {
    Hasher hasher = new Hasher();
    return (older, newer) -> ((Splice) older).then((Splice) newer, hasher);
  }
}
