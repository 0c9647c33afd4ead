package org.splicesig.internal.sign;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a batch's messages are in the tree. They follow each other, except that the leaves of a
 * seal's block come directly before the seal. Immutable.
 */
final class LeafPlaces {
  private final int start;

  /** Each message's leaf; null in a batch with no seal. */
  private final int @Nullable [] leaves;

  /** Takes the batch's first leaf, and the size of each seal's block by the seal's index. */
  LeafPlaces(int start, int messages, Map<Integer, Integer> blockSizes) {
    this.start = start;
    if (blockSizes.isEmpty()) {
      leaves = null;
      return;
    }
    int[] places = new int[messages];
    int leaf = start - 1;
    for (int i = 0; i < messages; i++) {
      leaf += blockSizes.getOrDefault(i, 0) + 1;
      places[i] = leaf;
    }
    leaves = places;
  }

  boolean hasSeals() {
    return leaves != null;
  }

  int leaf(int index) {
    return leaves == null ? start + index : leaves[index];
  }

  /** Returns where a message's block starts, which is its own leaf unless it is a seal. */
  int blockStart(int index) {
    return index == 0 ? start : leaf(index - 1) + 1;
  }
}
