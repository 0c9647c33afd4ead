package org.splicesig.federation.model;

import com.google.common.collect.ImmutableSortedSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.splicesig.Outgoing;

/**
 * One node's own rule for a conversation. Nodes do not negotiate it.
 *
 * @param listed whether there is a list. Without one, any peer may write and be written to
 * @param origins those on the list, sorted. The node itself is a member, and is not listed
 * @param relay whether it passes each member's messages to the others
 * @param via the relay to which it sends its own messages, in place of the members
 */
public record Members(boolean listed, List<String> origins, boolean relay, Optional<String> via) {
  /** The most origins on a list. */
  public static final int MAX = Outgoing.MAX_HINTS;

  /** The rule of a conversation that has been given none. */
  public static final Members NONE = new Members(false, List.of(), false, Optional.empty());

  /** Sorts the origins. */
  public Members {
    origins = ImmutableSortedSet.copyOf(origins).asList();
  }

  /** Returns whether another origin's messages are taken in, and it may be sent any. */
  public boolean admits(String origin) {
    return !listed || Collections.binarySearch(origins, origin) >= 0;
  }
}
