package org.splicesig.sim;

/**
 * Options that go to the library's queues.
 *
 * @param idleMillis how long the lazy verifier holds a message that nobody has forced
 * @param rootCache whether a verifier remembers the roots that it has checked
 * @param treeSize the leaves at which a spliced signer starts a new tree
 */
public record Tuning(double idleMillis, boolean rootCache, int treeSize) {
  /** The library's defaults. */
  public static final Tuning LIBRARY = new Tuning(1000, true, 100_000);

  /** The paper's verifier, which never rests and remembers no root. */
  public static final Tuning PAPER = new Tuning(0, false, 100_000);

  public Tuning {
    Ranges.checkMillis("idle-ms", idleMillis);
    Ranges.check("tree-size", treeSize, 1, 1 << 22);
  }
}
