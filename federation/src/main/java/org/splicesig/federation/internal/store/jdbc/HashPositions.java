package org.splicesig.federation.internal.store.jdbc;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A map from 128-bit hashes to positions, in one array. A busy node holds hundreds of thousands,
 * which as objects would take three times the memory, and keep the collector busy.
 */
final class HashPositions {
  static final long NONE = -1;

  /** A slot is a hash's two halves, and its position plus one, which is 0 if it is free. */
  private static final int SLOT = 3;

  record Entry(long high, long low, long position) {}

  private final long multiplier;
  private long[] slots = new long[2 * SLOT];
  private int size;

  /** Takes a secret seed, or whoever chooses the ids could make them all want one slot. */
  HashPositions(long seed) {
    multiplier = seed | 1;
  }

  int size() {
    return size;
  }

  long get(long high, long low) {
    return slots[find(high, low) + 2] - 1;
  }

  /** Returns whether the hash is new. */
  boolean put(long high, long low, long position) {
    if (4 * (size + 1) > 3 * (slots.length / SLOT)) {
      grow();
    }
    int at = find(high, low);
    boolean isNew = slots[at + 2] == 0;
    slots[at] = high;
    slots[at + 1] = low;
    slots[at + 2] = position + 1;
    size += isNew ? 1 : 0;
    return isNew;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[SLOT * (old.length / SLOT * 3 / 2)];
    for (int at = 0; at < old.length; at += SLOT) {
      if (old[at + 2] != 0) {
        System.arraycopy(old, at, slots, find(old[at], old[at + 1]), SLOT);
      }
    }
  }

  /** Returns where the hash is, or else the free slot that it would take. */
  private int find(long high, long low) {
    long mixed = (low * multiplier) >>> Integer.SIZE;
    int at = SLOT * (int) ((mixed * (slots.length / SLOT)) >>> Integer.SIZE);
    while (slots[at + 2] != 0 && (slots[at] != high || slots[at + 1] != low)) {
      at = at + SLOT == slots.length ? 0 : at + SLOT;
    }
    return at;
  }

  List<Entry> sorted() {
    List<Entry> entries = new ArrayList<>(size);
    for (int at = 0; at < slots.length; at += SLOT) {
      if (slots[at + 2] != 0) {
        entries.add(new Entry(slots[at], slots[at + 1], slots[at + 2] - 1));
      }
    }
    entries.sort(Comparator.comparingLong(Entry::high));
    return entries;
  }
}
