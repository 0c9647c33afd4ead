package org.splicesig.splice.internal;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.splicesig.Outgoing;
import org.splicesig.SpliceHint;
import org.splicesig.spi.Splicer;

/** Remembers, for one tree, where each hint was last seen. */
public final class HintSplicer implements Splicer {
  /** Past this many hints, or this weight of them, the tree ends early, and they go at once. */
  private static final int MAX_HINTS = 1 << 18;

  private static final int MAX_BYTES = 16 << 20;

  /** A heavier hint is remembered by its hash code. */
  private static final int MAX_HINT_BYTES = 600;

  private static final long[] NO_SPLICES = {};

  /** Two hints that share one cost a receiver a root check at worst. */
  private record HashOnly(int hash) {}

  // A size is kept as an array of one, which is the splices of a message with that one hint.
  private Map<Object, long[]> lastSeen = new HashMap<>();
  private long[] lastBatch = NO_SPLICES;
  private long bytes;
  private boolean full;

  @Override
  public Plan signed(List<Outgoing> batch, long size) {
    long[] here = {size};
    Map<Object, long[]> before = new HashMap<>();
    Object previous = here;
    for (Outgoing message : batch) {
      List<SpliceHint> hints = message.hints();
      for (int i = 0; i < hints.size(); i++) {
        Object key = hints.get(i).key();
        if (key != previous && !before.containsKey(key)) {
          before.put(key, remember(key, here));
        }
        previous = key;
      }
    }
    if (lastSeen.size() >= MAX_HINTS || bytes >= MAX_BYTES) {
      full = true;
      lastSeen = new HashMap<>();
    }
    Plan plan = plan(lastBatch, before);
    lastBatch = here;
    return plan;
  }

  /** Busy receivers are in every batch, and then no message's hints need to be looked up again. */
  private static Plan plan(long[] batchBefore, Map<Object, long[]> seenBefore) {
    for (long[] seen : seenBefore.values()) {
      if (!Arrays.equals(seen, batchBefore)) {
        return new BatchPlan(batchBefore, seenBefore);
      }
    }
    return hints -> batchBefore;
  }

  /** Notes that a hint is in the batch that ends {@code here}; returns where it was before. */
  private long[] remember(Object key, long[] here) {
    long weight = Splicer.weigh(key);
    boolean keep = weight <= MAX_HINT_BYTES;
    long[] seen = lastSeen.put(keep ? key : new HashOnly(key.hashCode()), here);
    bytes += keep && seen == null ? weight : 0;
    return seen == null || seen[0] == here[0] ? NO_SPLICES : seen;
  }

  @Override
  public boolean isFull() {
    return full;
  }

  private static final class BatchPlan implements Plan {
    private final long[] batchBefore;
    private final Map<Object, long[]> seenBefore;

    BatchPlan(long[] batchBefore, Map<Object, long[]> seenBefore) {
      this.batchBefore = batchBefore;
      this.seenBefore = seenBefore;
    }

    @Override
    public long[] splices(List<SpliceHint> hints) {
      if (hints.size() <= 1) {
        return hints.isEmpty() ? batchBefore : seen(hints.get(0));
      }
      long[] sizes =
          hints.stream()
              .flatMapToLong(hint -> Arrays.stream(seen(hint)))
              .sorted()
              .distinct()
              .toArray();
      return Arrays.copyOfRange(sizes, Math.max(0, sizes.length - MAX_SPLICES), sizes.length);
    }

    private long[] seen(SpliceHint hint) {
      return seenBefore.getOrDefault(hint.key(), NO_SPLICES);
    }
  }
}
