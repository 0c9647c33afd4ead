package org.splicesig.federation.internal.store;

import java.time.Duration;
import java.util.Optional;

/**
 * How much a store may hold, and for how long.
 *
 * @param outboxBytes for each peer, as is {@code inboxBytes}
 * @param retain how long bodies stay; empty for ever
 * @param resend how long a batch stays in an outbox once it is acknowledged
 */
public record StoreLimits(
    long outboxBytes,
    long inboxBytes,
    long storeBytes,
    long minFreeBytes,
    Optional<Duration> retain,
    Duration resend) {}
