package org.splicesig.internal.sign;

import static java.util.Objects.checkIndex;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.ImmutableIntArray;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.splicesig.Bundle;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.SpliceHint;
import org.splicesig.internal.format.Limits;

/** The one implementation of {@link SignedBatch}: runs of messages out of signed batches. */
public final class SignedSlices implements SignedBatch {
  /**
   * The messages {@code [from, to)} of a batch, within 65,536 leaves, so that any bundle of them
   * keeps the limits on leaves and on bytes, however they are spread.
   */
  private record Slice(SignedTree tree, int from, int to) {}

  /** By the index, here, of their first message. */
  private final NavigableMap<Integer, Slice> slices = new TreeMap<>();

  private int size;

  SignedSlices() {}

  /** Adds to a batch that no other thread has seen yet. */
  void add(SignedTree tree, int from, int to) {
    int at = from;
    while (at < to) {
      int end = Math.min(to, at + Limits.MAX_LEAVES);
      // Seals' blocks lie between the messages.
      while (tree.leaf(end - 1) - tree.leaf(at) >= Limits.MAX_LEAVES) {
        end--;
      }
      slices.put(size + at - from, new Slice(tree, at, end));
      at = end;
    }
    size += to - from;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public SignedMessage cut(int index) {
    Map.Entry<Integer, Slice> holder = requireNonNull(slices.floorEntry(checkIndex(index, size)));
    Slice slice = holder.getValue();
    return slice.tree.message(slice.from + index - holder.getKey());
  }

  @Override
  public List<SignedMessage> split() {
    List<SignedMessage> messages = new ArrayList<>(size());
    for (Slice slice : slices.values()) {
      for (int i = slice.from; i < slice.to; i++) {
        messages.add(slice.tree.message(i));
      }
    }
    return Collections.unmodifiableList(messages);
  }

  @Override
  public List<Bundle> bundles() {
    return slices.values().stream().map(SignedSlices::bundleOfAll).toList();
  }

  private static Bundle bundleOfAll(Slice slice) {
    TreeSet<Long> splices = new TreeSet<>();
    for (int i = slice.from; i < slice.to; i++) {
      for (long splice : slice.tree.splices(slice.tree.hints(i))) {
        if (splices.add(splice) && splices.size() > Limits.MAX_SPLICES) {
          splices.pollFirst();
        }
      }
    }
    int[] all = IntStream.range(slice.from, slice.to).toArray();
    return slice.tree.bundle(all, Longs.toArray(splices));
  }

  @Override
  public Map<SpliceHint, List<Bundle>> bundlesByHint() {
    Map<SpliceHint, List<Bundle>> bundles = new LinkedHashMap<>();
    for (Slice slice : slices.values()) {
      Map<SpliceHint, ImmutableIntArray.Builder> members = new LinkedHashMap<>();
      for (int i = slice.from; i < slice.to; i++) {
        List<SpliceHint> hints = slice.tree.hints(i);
        for (SpliceHint hint : hints.size() > 1 ? new LinkedHashSet<>(hints) : hints) {
          members.computeIfAbsent(hint, unused -> ImmutableIntArray.builder()).add(i);
        }
      }
      members.forEach(
          (hint, indexes) -> {
            long[] splices = slice.tree.splices(List.of(hint));
            Bundle bundle = slice.tree.bundle(indexes.build().toArray(), splices);
            bundles.computeIfAbsent(hint, unused -> new ArrayList<>()).add(bundle);
          });
    }
    bundles.replaceAll((hint, list) -> List.copyOf(list));
    return Collections.unmodifiableMap(bundles);
  }
}
