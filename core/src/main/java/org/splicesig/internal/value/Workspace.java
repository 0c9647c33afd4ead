package org.splicesig.internal.value;

import org.splicesig.internal.format.SignatureReader;
import org.splicesig.internal.format.TreeName;
import org.splicesig.internal.tree.Hasher;
import org.splicesig.internal.tree.ProofHasher;

/** What one thread keeps from proof to proof. It makes them quicker, and never changes a result. */
final class Workspace {
  /** A path is remembered for this many trees, so that interleaved senders stay cheap. */
  private static final int TREES = 16;

  private static final ThreadLocal<Workspace> LOCAL = ThreadLocal.withInitial(Workspace::new);

  final Hasher hasher = Hasher.local();
  final SignatureReader reader = new SignatureReader();
  private final ProofHasher[] proofHashers = new ProofHasher[TREES];

  private Workspace() {}

  static Workspace local() {
    return LOCAL.get();
  }

  ProofHasher proofHasher(TreeName tree) {
    int slot = (int) tree.idLow() & (TREES - 1);
    if (proofHashers[slot] == null) {
      proofHashers[slot] = new ProofHasher(hasher);
    }
    return proofHashers[slot];
  }
}
