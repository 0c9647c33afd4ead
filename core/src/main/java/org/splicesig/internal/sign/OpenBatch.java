package org.splicesig.internal.sign;

import static org.splicesig.internal.tree.Hasher.HASH;
import static org.splicesig.internal.tree.Hasher.SALT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
  private final int start;
  private final List<Outgoing> messages = new ArrayList<>();
  private final Map<Integer, Integer> blockSizes = new HashMap<>();
  private byte[] salts = new byte[0];

  OpenBatch(Tree tree) {
    this.tree = tree;
    start = tree.nodes().size();
  }

  /** Returns the number of leaves: one for each message, and those of the seals' blocks. */
  int leaves() {
    return tree.nodes().size() - start;
  }

  void append(List<Outgoing> more, Salts source, Hasher hasher) {
    int from = 0;
    for (int i = 0; i < more.size(); i++) {
      MessageValue message = MessageValue.of(more.get(i).message());
      if (message.leaves() > 1) {
        appendMessages(more.subList(from, i), source, hasher);
        appendBlock(message.block());
        // Without its block, so that the signed seal does not keep that in memory.
        appendMessages(List.of(Outgoing.of(message.withoutBlock())), source, hasher);
        from = i + 1;
      }
    }
    appendMessages(from == 0 ? more : more.subList(from, more.size()), source, hasher);
  }

  private void appendBlock(byte[] block) {
    int count = block.length / HASH;
    blockSizes.put(messages.size(), count);
    tree.nodes()
        .append(count, (i, out, outAt) -> System.arraycopy(block, i * HASH, out, outAt, HASH));
  }

  private void appendMessages(List<Outgoing> more, Salts source, Hasher hasher) {
    if (more.isEmpty()) {
      return;
    }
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
  Closed close() {
    var places = new LeafPlaces(start, messages.size(), blockSizes);
    return new Closed(tree, tree.nodes().snapshot(), messages, salts, places);
  }

  /** A batch that waits for its root signature, while the tree grows past it. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
  record Closed(
      Tree tree,
      GrowingTree.Snapshot nodes,
      List<Outgoing> messages,
      byte[] salts,
      LeafPlaces places) {
    Checkpoint checkpoint() {
      return new Checkpoint(tree.name(), nodes.size(), nodes.root());
    }
  }
}
