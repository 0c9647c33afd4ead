package org.splicesig.federation.internal.trust;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/** What has happened with each peer since the node started. Safe for any thread. */
public final class PeerActivities {
  /** Only origins that are peers, or were, come here. */
  private final Map<String, PeerActivity> all = new ConcurrentHashMap<>();

  private final LongSupplier nanos;

  public PeerActivities(LongSupplier nanos) {
    this.nanos = nanos;
  }

  public PeerActivity of(String peer) {
    return all.computeIfAbsent(peer, origin -> new PeerActivity(origin, nanos));
  }
}
