package org.splicesig.benchmarks.federation;

import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * The rule for "flat": no peak of a run's second half is more than a margin above that of its
 * first. Peaks are compared since the signer's tree fills and empties, and so each half must hold a
 * whole turn of it. The cache of roots must be full from the start.
 */
final class Flatness {
  static final long MIB = 1 << 20;

  /** The leaves of a signer's tree. */
  private static final int TREE = 100_000;

  /** More than the verifier's 12 MiB hold, at 500 bytes a root and 3,309 for its signature. */
  static final int ROOTS = 3_400;

  /** The peaks of one quantity, in the two halves. */
  record Peaks(String name, long unit, long earlier, long later, long margin) {
    boolean isFlat() {
      return later <= earlier + margin;
    }
  }

  private final List<Footprint> first;
  private final List<Footprint> second;

  /** Takes two or more samples, evenly spaced. */
  Flatness(List<Footprint> samples) {
    first = samples.subList(0, samples.size() / 2);
    second = samples.subList(samples.size() / 2, samples.size());
  }

  /** Returns whether the run did enough work for its peaks to mean anything. */
  boolean isLongEnough() {
    return first.get(0).rootChecks() >= ROOTS
        && Stream.of(first, second)
            .allMatch(half -> half.get(half.size() - 1).signed() - half.get(0).signed() >= TREE);
  }

  List<Peaks> peaks() {
    return List.of(
        peaks("live heap, MiB", MIB, Footprint::heap, 2 * MIB),
        peaks("RSS, MiB", MIB, Footprint::resident, 16 * MIB),
        peaks("threads", 1, Footprint::threads, 4),
        peaks("file descriptors", 1, Footprint::descriptors, 4));
  }

  private Peaks peaks(String name, long unit, ToLongFunction<Footprint> quantity, long margin) {
    return new Peaks(
        name,
        unit,
        first.stream().mapToLong(quantity).max().orElseThrow(),
        second.stream().mapToLong(quantity).max().orElseThrow(),
        margin);
  }
}
