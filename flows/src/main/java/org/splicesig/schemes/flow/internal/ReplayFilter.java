package org.splicesig.schemes.flow.internal;

import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/**
 * Lets each authentic packet through at most once, in bounded memory. What it can no longer tell
 * from a repeat, it refuses. For one thread.
 *
 * <p>Each flow has a window of bits that ends at its highest sequence number. When there are too
 * many flows, the one that was signed longest ago is forgotten, and its last time becomes the
 * <em>floor</em>. A flow that is met after that is taken only above the floor, which shuts out all
 * that the forgotten flow had delivered and still lets it go on. Going by the signed time, not the
 * time of arrival, means that a replay of old flows cannot push out a live one.
 */
public final class ReplayFilter {
  /** What a packet is. */
  public enum Novelty {
    NEW,
    REPEATED,
    LATE
  }

  private final int maxFlows;
  private final int window;
  private final Map<Long, Flow> flows = new HashMap<>();
  private long floor;

  /**
   * Makes a filter that takes about {@code maxFlows * window / 8} bytes when full.
   *
   * @param floor the first floor: what was signed by then may have passed an earlier filter
   */
  public ReplayFilter(int maxFlows, int window, long floor) {
    this.floor = floor;
    this.maxFlows = maxFlows;
    this.window = window;
  }

  /** Judges a packet that is known to be authentic, and remembers it. No number is negative. */
  public Novelty admit(long flowId, long sequence, long time) {
    Flow flow = flows.get(flowId);
    if (time <= (flow == null ? floor : flow.floor)) {
      return Novelty.LATE;
    }
    if (flow == null) {
      flow = new Flow(flowId, floor, window);
      flows.put(flowId, flow);
    }
    flow.latest = Math.max(flow.latest, time);
    Novelty novelty = flow.admit(sequence);
    if (flows.size() > maxFlows) {
      Flow oldest = Collections.min(flows.values(), Comparator.comparingLong(each -> each.latest));
      flows.remove(oldest.id);
      floor = Math.max(floor, oldest.latest);
    }
    return novelty;
  }

  int flows() {
    return flows.size();
  }

  private static final class Flow {
    private final long id;
    private final long floor;
    private final int window;

    /** A ring: a sequence number's bit is the number modulo the window. */
    private final BitSet seen;

    private long highest = -1;
    private long latest;

    Flow(long id, long floor, int window) {
      this.id = id;
      this.floor = floor;
      this.window = window;
      seen = new BitSet(window);
    }

    Novelty admit(long sequence) {
      if (sequence <= highest - window) {
        return Novelty.LATE;
      }
      int bit = (int) (sequence % window);
      if (sequence > highest) {
        int skippedFrom = bit - (int) Math.min(sequence - highest - 1, window - 1);
        seen.clear(Math.max(0, skippedFrom), bit);
        seen.clear(window + Math.min(0, skippedFrom), window);
        highest = sequence;
      } else if (seen.get(bit)) {
        return Novelty.REPEATED;
      }
      seen.set(bit);
      return Novelty.NEW;
    }
  }
}
