package org.splicesig.splice.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the newest commitments that lead to a given one and have a root signature to try.
 *
 * <p>Anyone can pile commitments on top of a genuine one, so the climb is bounded. A fixed bound
 * would cut a long honest run into pieces, each with its own check. Instead every edge that arrives
 * earns a few steps, and every climb gets a small allowance beside. An honest run pays for its own
 * climb, and a forger gets no more work done than it has sent.
 */
final class NewerRootFinder {
  static final int ALLOWANCE = 512;
  static final int STEPS_PER_EDGE = 4;
  private static final int MAX_CREDIT = 1 << 20;

  private int credit;
  private long climbs;

  void edgeAdded() {
    credit = Math.min(MAX_CREDIT, credit + STEPS_PER_EDGE);
  }

  /** Returns at most {@code count} of them, newest first; {@code start} is not one. */
  List<Commitment> newestAbove(Commitment start, int count) {
    List<Commitment> newest = new ArrayList<>(count + 1);
    long climb = ++climbs;
    int steps = ALLOWANCE + credit;
    ArrayDeque<Commitment> stack = new ArrayDeque<>();
    for (Commitment at = start; at != null && steps > 0; at = stack.pollLast()) {
      for (Claim.Edge edge = at.newer.first(); edge != null && steps > 0; edge = edge.next()) {
        steps--;
        if (edge.newer.visitedBy != climb) {
          edge.newer.visitedBy = climb;
          stack.addLast(edge.newer);
          rank(edge.newer, newest, count);
        }
      }
    }
    credit = Math.min(credit, steps);
    return newest;
  }

  private static void rank(Commitment found, List<Commitment> newest, int count) {
    int place = newest.size();
    while (place > 0 && newest.get(place - 1).checkpoint.size() < found.checkpoint.size()) {
      place--;
    }
    if (place < count && found.anyUntried() != null) {
      newest.add(place, found);
      if (newest.size() > count) {
        newest.remove(count);
      }
    }
  }
}
