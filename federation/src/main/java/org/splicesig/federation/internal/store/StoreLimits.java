package org.splicesig.federation.internal.store;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How much a store may hold, and for how long.
 *
 * @param peerBytes for each origin's messages; if empty, as much as is still free
 * @param inboxBytes for each peer
 * @param retain how long bodies stay; empty for ever
 * @param resend how long a message stays in the outboxes once it is acknowledged
 */
public record StoreLimits(
    OptionalLong peerBytes,
    long inboxBytes,
    long storeBytes,
    long minFreeBytes,
    Optional<Duration> retain,
    Duration resend) {
  public StoreLimits {
    inboxBytes = Math.min(inboxBytes, storeBytes / 2);
  }
}
