package org.splicesig.internal.value;

import org.splicesig.internal.format.SignatureReader;
import org.splicesig.internal.tree.Hasher;
import org.splicesig.internal.tree.ProofHasher;

/** What one thread keeps from proof to proof. It makes them quicker, and never changes a result. */
final class Workspace {
  /** The last proof is remembered for this many trees, so that interleaved senders stay cheap. */
  private static final int TREES = 16;

  /** Where the tree's id ends in a signature whose fields are in the usual order. */
  private static final int TREE_ID_END = 30;

  private static final ThreadLocal<Workspace> LOCAL = ThreadLocal.withInitial(Workspace::new);

  /** What serves the signatures of one tree, or of several that happen to share it. */
  record TreeReaders(SignatureReader reader, ProofHasher proofs) {}

  final Hasher hasher = new Hasher();
  private final TreeReaders[] byTree = new TreeReaders[TREES];

  private boolean taken;

  private Workspace() {}

  /**
   * Returns this thread's, which must be given back unless the work throws what it should not. A
   * stack overflow can strike between any two writes, and a path that was half written would let a
   * forgery pass. So one that never came back is thrown away.
   */
  static Workspace take() {
    Workspace workspace = LOCAL.get();
    if (workspace.taken) {
      workspace = new Workspace();
      LOCAL.set(workspace);
    }
    workspace.taken = true;
    return workspace;
  }

  void giveBack() {
    taken = false;
  }

  static byte[] digest(byte[] message) {
    Workspace workspace = take();
    byte[] digest = workspace.hasher.digest(message);
    workspace.giveBack();
    return digest;
  }

  TreeReaders readersFor(byte[] signature) {
    int slot = signature.length < TREE_ID_END ? 0 : signature[TREE_ID_END - 1] & (TREES - 1);
    if (byTree[slot] == null) {
      byTree[slot] = new TreeReaders(new SignatureReader(), new ProofHasher(hasher));
    }
    return byTree[slot];
  }
}
