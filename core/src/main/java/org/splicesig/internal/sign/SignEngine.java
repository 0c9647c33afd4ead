package org.splicesig.internal.sign;

import static org.splicesig.internal.run.AbstractQueue.NEVER;

import java.security.SecureRandom;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.Outgoing;
import org.splicesig.SigningException;
import org.splicesig.internal.format.Checkpoint;
import org.splicesig.internal.format.TreeName;
import org.splicesig.internal.tree.GrowingTree;
import org.splicesig.internal.tree.Hasher;
import org.splicesig.spi.Splicer;

/**
 * Turns messages into signed batches, on one thread. One batch is at the key while the next is
 * hashed. Splices are chosen only once a root is signed, so none leads to a batch that failed; such
 * a batch's leaves stay in the tree, but their salts never leave it.
 */
final class SignEngine {
  /** Whose trees these are, and how they are cut. */
  record Plan(String origin, KeyId keyId, int maxBatch, int treeSize, Supplier<Splicer> splicers) {}

  /** How a batch ended. Batches end in the order of their messages. */
  sealed interface Outcome {
    List<Outgoing> messages();
  }

  record Signed(List<Outgoing> messages, SignedTree tree, boolean firstInTree) implements Outcome {}

  record Failed(List<Outgoing> messages, SigningException cause) implements Outcome {}

  private record AtKey(OpenBatch.Closed batch, RootCall call) {}

  private final Plan plan;
  private final KeyGuard key;
  private final SecureRandom random;
  private final Salts salts;
  private final Hasher hasher = new Hasher();

  private OpenBatch.@Nullable Tree tree;
  private @Nullable TreeName lastSignedTree;
  private @Nullable OpenBatch open;
  private @Nullable AtKey atKey;

  SignEngine(Plan plan, KeyGuard key, SecureRandom random) {
    this.plan = plan;
    this.key = key;
    this.random = random;
    salts = new Salts(random);
  }

  /** Has the key sign an empty tree, which no verifier accepts, and checks the result. */
  void testKey(long now) {
    key.test(new Checkpoint(newName(), 0, hasher.digest(new byte[0])).bytes(), now);
  }

  /** Ends the key's work, so that a hung call does not outlive the queue. For any thread. */
  void stopKey() {
    key.stop();
  }

  private TreeName newName() {
    return new TreeName(plan.origin(), plan.keyId(), random.nextLong(), random.nextLong());
  }

  /** Returns how many more leaves the open batch should take. */
  int room() {
    return Math.max(0, plan.maxBatch() - (open == null ? 0 : open.leaves()));
  }

  /** Hashes one or more messages into the open batch. */
  void append(List<Outgoing> messages) {
    if (open == null) {
      if (tree == null || tree.nodes().size() >= plan.treeSize() || tree.splicer().isFull()) {
        GrowingTree nodes = new GrowingTree(hasher, messages.size());
        tree = new OpenBatch.Tree(newName(), nodes, plan.splicers().get());
      }
      open = new OpenBatch(tree);
    }
    open.append(messages, salts, hasher);
  }

  /**
   * Sends the open batch to the key if the key is free, and returns a batch that has ended, if any.
   *
   * @param onAnswer called, from any thread, when the key answers
   */
  @Nullable Outcome step(long now, KeyGuard.Listener onAnswer) {
    Outcome outcome = finish(now);
    if (atKey == null && open != null && key.untilReady(now) == 0) {
      OpenBatch.Closed batch = open.close();
      open = null;
      atKey = new AtKey(batch, key.call(batch.checkpoint().bytes(), now, onAnswer));
    }
    return outcome != null ? outcome : finish(now);
  }

  private @Nullable Outcome finish(long now) {
    if (atKey == null || key.untilOver(atKey.call(), now) > 0) {
      return null;
    }
    OpenBatch.Closed batch = atKey.batch();
    RootCall call = atKey.call();
    atKey = null;
    byte[] rootSignature;
    try {
      rootSignature = key.signature(call);
    } catch (SigningException e) {
      return new Failed(batch.messages(), e);
    }
    Splicer.Plan splices = batch.tree().splicer().signed(batch.messages(), batch.nodes().size());
    boolean firstInTree = !batch.tree().name().equals(lastSignedTree);
    lastSignedTree = batch.tree().name();
    return new Signed(batch.messages(), new SignedTree(batch, splices, rootSignature), firstInTree);
  }

  /** Returns the time until {@link #step} has work. */
  long untilDue(long now) {
    if (atKey != null) {
      return key.untilOver(atKey.call(), now);
    }
    return open == null ? NEVER : key.untilReady(now);
  }
}
