package org.splicesig.internal.tree;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The tree as the format's text defines it, slowly and with none of the product's code. A range
 * that {@code opaque} accepts has a made-up hash, which lets a test have a tree of 2^40 leaves.
 */
final class Oracle {
  record Range(long lo, long hi) {
    long mid() {
      long half = 1;
      while (2 * half < hi - lo) {
        half *= 2;
      }
      return lo + half;
    }
  }

  private final Predicate<Range> opaque;
  private final Map<Range, HashCode> known = new HashMap<>();

  Oracle() {
    this(range -> false);
  }

  Oracle(Predicate<Range> opaque) {
    this.opaque = opaque;
  }

  byte[] hash(long lo, long hi) {
    Range range = new Range(lo, hi);
    HashCode hash = known.get(range);
    if (hash == null) {
      var hasher = Hashing.sha256().newHasher();
      if (hi - lo == 1 || opaque.test(range)) {
        hasher.putLong(lo).putLong(hi);
      } else {
        hasher.putByte((byte) 1).putBytes(hash(lo, range.mid())).putBytes(hash(range.mid(), hi));
      }
      hash = hasher.hash();
      known.put(range, hash);
    }
    return hash.asBytes();
  }

  static List<Range> stubRanges(Shape shape) {
    List<Range> stubs = new ArrayList<>();
    walk(new Range(0, shape.size()), shape, stubs);
    return stubs;
  }

  private static boolean isOpened(Range range, Shape shape) {
    return Arrays.stream(shape.leaves()).anyMatch(leaf -> range.lo <= leaf && leaf < range.hi)
        || Arrays.stream(shape.splices()).anyMatch(size -> range.lo < size && size < range.hi);
  }

  private static void walk(Range range, Shape shape, List<Range> stubs) {
    if (!isOpened(range, shape)) {
      stubs.add(range);
    } else if (range.hi - range.lo > 1) {
      walk(new Range(range.lo, range.mid()), shape, stubs);
      walk(new Range(range.mid(), range.hi), shape, stubs);
    }
  }

  byte[] stubs(Shape shape) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    stubRanges(shape).forEach(range -> out.writeBytes(hash(range.lo, range.hi)));
    return out.toByteArray();
  }

  byte[] leafHashes(Shape shape) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Arrays.stream(shape.leaves()).forEach(leaf -> out.writeBytes(hash(leaf, leaf + 1)));
    return out.toByteArray();
  }
}
