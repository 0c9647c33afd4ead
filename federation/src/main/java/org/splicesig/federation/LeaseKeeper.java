package org.splicesig.federation;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.splicesig.federation.internal.link.LinkJobs;
import org.splicesig.federation.internal.send.NodeSigner;
import org.splicesig.federation.internal.store.Cluster;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.internal.trust.Roster;

/** Claims this process's share of a shared store's links and background jobs. */
final class LeaseKeeper {
  static final String SEALING = "sealing";
  static final String CHECKING = "checking seals";
  static final String STAMPING = "timestamping";
  static final String VERIFYING = "verifying what nobody reads";
  static final String MAINTAINING = "retention";

  private static final Set<String> JOBS =
      Set.of(SEALING, CHECKING, STAMPING, VERIFYING, MAINTAINING);
  private static final long RENEW_NANOS = SECONDS.toNanos(1);

  private final Cluster cluster;
  private final LiveTrust trust;
  private final NodeSigner signer;
  private final PeerActivities activities;

  private final LongSupplier nanos;

  private long rosterSeen;
  private long renewedAt;
  private boolean hasLeft;

  LeaseKeeper(
      Cluster cluster,
      LiveTrust trust,
      NodeSigner signer,
      PeerActivities activities,
      LongSupplier nanos) {
    this.cluster = cluster;
    this.trust = trust;
    this.signer = signer;
    this.activities = activities;
    this.nanos = nanos;
  }

  /** Renews the leases if that is due, or if the peers have changed. */
  synchronized void step() {
    Roster roster = trust.roster();
    long now = nanos.getAsLong();
    if (hasLeft || (roster.version() == rosterSeen && now - renewedAt < RENEW_NANOS)) {
      return;
    }
    var claims =
        new Cluster.Claims(
            signer.failure().isEmpty(),
            List.of(LinkJobs.outgoing(roster), JOBS),
            LinkJobs.notes(roster, activities));
    LinkJobs.hear(cluster.renew(claims), roster, activities);
    rosterSeen = roster.version();
    renewedAt = now;
  }

  synchronized void leave() {
    hasLeft = true;
    cluster.leave();
  }
}
