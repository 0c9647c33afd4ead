package org.splicesig.sim.internal.trace;

import java.util.Arrays;

/** For each number from 0, a sorted set of numbers, all in two flat arrays. */
public final class Relation {
  private final int[] starts;
  private final int[] values;

  /** Takes distinct {@linkplain #pair pairs} in any order, and sorts the array. */
  public Relation(int keys, long[] pairs) {
    Arrays.sort(pairs);
    starts = new int[keys + 1];
    values = new int[pairs.length];
    for (int i = 0; i < pairs.length; i++) {
      starts[(int) (pairs[i] >>> 32) + 1]++;
      values[i] = (int) pairs[i];
    }
    for (int key = 0; key < keys; key++) {
      starts[key + 1] += starts[key];
    }
  }

  public static long pair(int key, int value) {
    return (long) key << 32 | value;
  }

  public int keys() {
    return starts.length - 1;
  }

  public int count(int key) {
    return starts[key + 1] - starts[key];
  }

  public int get(int key, int index) {
    return values[starts[key] + index];
  }

  public boolean holds(int key, int value) {
    return Arrays.binarySearch(values, starts[key], starts[key + 1], value) >= 0;
  }
}
