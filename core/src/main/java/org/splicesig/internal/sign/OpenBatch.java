package org.splicesig.internal.sign;

import static org.splicesig.internal.tree.Hasher.SALT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.splicesig.Outgoing;
import org.splicesig.internal.format.Checkpoint;
import org.splicesig.internal.format.TreeName;
import org.splicesig.internal.tree.GrowingTree;
import org.splicesig.internal.tree.Hasher;
import org.splicesig.internal.value.MessageValue;
import org.splicesig.spi.Splicer;

/** A batch that is still taking messages, each hashed into the tree as it comes. */
final class OpenBatch {
  /** A tree, with what lives and ends with it. */
  record Tree(TreeName name, GrowingTree nodes, Splicer splicer) {}

  private final Tree tree;
  private final List<Outgoing> messages = new ArrayList<>();
  private byte[] salts = new byte[0];

  OpenBatch(Tree tree) {
    this.tree = tree;
  }

  int size() {
    return messages.size();
  }

  void append(List<Outgoing> more, Salts source, Hasher hasher) {
    byte[] fresh = source.next(more.size() * SALT);
    tree.nodes()
        .append(
            more.size(),
            (i, out, outAt) -> {
              MessageValue message = MessageValue.of(more.get(i).message());
              message.keepSalt(fresh, i * SALT);
              message.hashLeaf(hasher, fresh, i * SALT, out, outAt);
            });
    int at = messages.size() * SALT;
    if (salts.length < at + fresh.length) {
      salts = Arrays.copyOf(salts, Math.max(at + fresh.length, 2 * salts.length));
    }
    System.arraycopy(fresh, 0, salts, at, fresh.length);
    messages.addAll(more);
  }

  /** Ends the batch, which takes no more messages. */
  Sealed seal() {
    return new Sealed(tree, tree.nodes().snapshot(), messages, salts);
  }

  /** A batch that waits for its root signature, while the tree grows past it. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
  record Sealed(Tree tree, GrowingTree.Snapshot nodes, List<Outgoing> messages, byte[] salts) {
    Checkpoint checkpoint() {
      return new Checkpoint(tree.name(), nodes.size(), nodes.root());
    }
  }
}
