package org.splicesig.gateway;

import java.util.List;

/** As much of a conversation as one request forwarded. Immutable. */
public final class ForwardedHistory {
  private final List<Forwarding> results;
  private final String next;
  private final boolean more;

  ForwardedHistory(List<Forwarding> results, String next, boolean more) {
    this.results = List.copyOf(results);
    this.next = next;
    this.more = more;
  }

  /** Returns what became of each message, in the conversation's order. */
  public List<Forwarding> results() {
    return results;
  }

  /** Returns the cursor after the last of them, from which to forward the rest, now or later. */
  public String next() {
    return next;
  }

  /** Returns whether it stopped short of the end, so that you must ask again from {@link #next}. */
  public boolean hasMore() {
    return more;
  }
}
