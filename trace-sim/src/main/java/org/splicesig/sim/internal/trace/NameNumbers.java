package org.splicesig.sim.internal.trace;

import static com.google.common.base.Preconditions.checkArgument;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Numbers the users, or the conversations, of a trace. */
final class NameNumbers {
  static final int MAX = 2_000_000;

  private final String what;
  private final Object2IntMap<String> numbers = new Object2IntOpenHashMap<>();
  private final List<String> names = new ArrayList<>();

  NameNumbers(String what) {
    this.what = what;
  }

  /** Returns a provisional number. */
  int see(String name) {
    int number = numbers.getOrDefault(name, -1);
    if (number < 0) {
      number = names.size();
      checkArgument(number < MAX, "more than %s %s", MAX, what);
      numbers.put(name, number);
      names.add(name);
    }
    return number;
  }

  /**
   * Returns the final number for each provisional one. They go by the time of the first message, so
   * the order of the rows in the file changes no result.
   *
   * @param name gives the provisional number in a row
   */
  int[] renumbering(TraceRows rows, IntUnaryOperator name) {
    long[] firstSeen = new long[names.size()];
    Arrays.fill(firstSeen, Long.MAX_VALUE);
    for (int row = 0; row < rows.size(); row++) {
      int number = name.applyAsInt(row);
      firstSeen[number] = Math.min(firstSeen[number], rows.micros(row));
    }

    int[] order = IntStream.range(0, names.size()).toArray();
    IntArrays.quickSort(
        order,
        (a, b) -> {
          int byTime = Long.compare(firstSeen[a], firstSeen[b]);
          return byTime != 0 ? byTime : names.get(a).compareTo(names.get(b));
        });
    int[] numbering = new int[order.length];
    for (int i = 0; i < order.length; i++) {
      numbering[order[i]] = i;
    }
    return numbering;
  }

  List<String> inOrder(int[] renumbering) {
    String[] ordered = new String[names.size()];
    for (int i = 0; i < ordered.length; i++) {
      ordered[renumbering[i]] = names.get(i);
    }
    return List.of(ordered);
  }
}
