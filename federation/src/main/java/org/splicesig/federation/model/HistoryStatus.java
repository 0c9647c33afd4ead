package org.splicesig.federation.model;

import java.util.List;
import java.util.Optional;

/**
 * What the seals that a node holds have shown. It comes from the store, so it outlives a restart.
 *
 * @param missing messages that a seal holds, that have never come, and that were not withheld
 * @param branches times that an origin's seals have contradicted each other
 * @param unstamped root signatures of seals that have no timestamp; 0 with no authority
 * @param authorityError why the last request for a timestamp failed, if it did
 * @param troubles the first {@value #MAX_TROUBLES} places with a gap or a branch
 */
public record HistoryStatus(
    long missing,
    long branches,
    long unstamped,
    Optional<String> authorityError,
    List<Trouble> troubles) {
  /** The most that are listed. */
  public static final int MAX_TROUBLES = 100;

  /** The gaps and branches of one origin in one conversation. */
  public record Trouble(String conversation, String origin, long missing, long branches) {}
}
