package org.splicesig.federation;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.splicesig.federation.internal.history.Archiver;
import org.splicesig.federation.internal.history.NoteChecker;
import org.splicesig.federation.internal.history.SealAsker;
import org.splicesig.federation.internal.history.Sealer;
import org.splicesig.federation.internal.history.Timestamper;
import org.splicesig.federation.internal.read.ConversationReader;
import org.splicesig.federation.internal.run.NodeThreads;
import org.splicesig.federation.internal.run.WhenChanged;
import org.splicesig.federation.internal.send.NodeSigner;
import org.splicesig.federation.internal.send.SendQueue;
import org.splicesig.federation.internal.store.Cluster;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.OwnedJob;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.internal.verify.InboxPublisher;

/** The parts of a node that seal, stamp, erase and archive, put together. */
final class HistoryParts {
  private static final Duration PAUSE = Duration.ofMillis(100);

  final Sealer sealer;
  final SealAsker asker;
  final Archiver archiver;
  final Optional<Timestamper> timestamper;
  private final Cluster cluster;
  private final Function<Store, NoteChecker> checkers;

  /** Takes a node whose store, keys and queues have been made. */
  HistoryParts(
      NodeBuilder settings,
      Store store,
      LiveTrust trust,
      NodeSigner signer,
      SendQueue sends,
      InboxPublisher publisher,
      ConversationReader reader,
      PeerActivities activities,
      NodeThreads threads,
      LongSupplier nanos) {
    Histories histories = store.histories();
    sealer =
        new Sealer(
            histories,
            trust,
            signer,
            sends,
            settings.clock,
            settings.sealAfter,
            settings.waitingBytes);
    asker = new SealAsker(store, trust, activities, sealer);
    var policy = new Histories.Policy(settings.keepsErased, settings.timestamps != null);
    cluster = store.cluster();
    cluster.onUnheardChanges(() -> sealer.startOver(cluster.wasRestored()));
    checkers =
        fenced -> new NoteChecker(fenced.histories(), trust, publisher, activities, policy, nanos);
    timestamper =
        Optional.ofNullable(settings.timestamps)
            .map(authority -> new Timestamper(authority, new SecureRandom(), nanos));
    archiver =
        new Archiver(store, trust, signer, reader, sealer, asker, timestamper, threads, nanos);
  }

  /**
   * Each has a thread of its own, so a key or an authority that hangs holds up neither of the
   * others.
   */
  void start(NodeThreads threads, LongSupplier changes) {
    threads.whileBusy(
        PAUSE,
        new WhenChanged(
            () -> changes.getAsLong() + sealer.prompts(),
            () ->
                sealer.step(
                    cluster.held(LeaseKeeper.SEALING).map(lease -> lease.store().histories()))));
    threads.whileBusy(
        PAUSE,
        new OwnedJob(
            cluster,
            LeaseKeeper.CHECKING,
            fenced -> new WhenChanged(changes, checkers.apply(fenced)::step)));
    timestamper.ifPresent(
        stamper ->
            threads.whileBusy(
                PAUSE,
                new OwnedJob(
                    cluster,
                    LeaseKeeper.STAMPING,
                    fenced ->
                        new WhenChanged(
                            changes,
                            () -> {
                              stamper.step(fenced.histories());
                              return false;
                            }))));
  }
}
