package org.splicesig.federation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.Fork;
import org.splicesig.VerifyStats;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.internal.history.Timestamper;
import org.splicesig.federation.internal.link.Links;
import org.splicesig.federation.internal.read.ConversationReader;
import org.splicesig.federation.internal.read.Forwarder;
import org.splicesig.federation.internal.read.WaitingReads;
import org.splicesig.federation.internal.run.NodeThreads;
import org.splicesig.federation.internal.run.QuietClients;
import org.splicesig.federation.internal.run.WhenChanged;
import org.splicesig.federation.internal.send.NodeSigner;
import org.splicesig.federation.internal.send.SendQueue;
import org.splicesig.federation.internal.store.Cluster;
import org.splicesig.federation.internal.store.OwnedJob;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.store.StoreLimits;
import org.splicesig.federation.internal.store.jdbc.JdbcStore;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.internal.verify.InboxPublisher;
import org.splicesig.federation.internal.verify.InboxSweeper;
import org.splicesig.federation.internal.verify.LookAheadVerifier;
import org.splicesig.federation.internal.verify.RelayPublisher;
import org.splicesig.federation.internal.verify.RequestVerifier;
import org.splicesig.federation.internal.wire.Erasure;
import org.splicesig.federation.model.Health;
import org.splicesig.federation.model.HistoryStatus;
import org.splicesig.federation.model.KeyLimits;
import org.splicesig.federation.model.NodeStatus;
import org.splicesig.federation.transport.Transport;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.TrustStore;

/** Puts a node's parts together, in the order of a message's way, and takes them apart. */
final class NodeParts {
  private static final Logger LOG = LoggerFactory.getLogger(NodeParts.class);
  private static final LongSupplier NANOS = System::nanoTime;

  /** Closing after an error waits for nothing but a transaction that is under way. */
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(30);

  final CompletableFuture<Void> terminated = new CompletableFuture<>();
  final KeyLimits keyLimits;
  final NodeThreads threads;
  final Store store;
  final LiveTrust trust;
  final PeerActivities activities = new PeerActivities(NANOS);
  final NodeSigner signer;
  final SendQueue sends;
  final RequestVerifier requests;
  final WaitingReads reads;
  final Forwarder forwarder;
  final HistoryParts history;
  private final ConversationReader reader;
  private final LookAheadVerifier inboxVerifier;
  private final InboxPublisher publisher;

  /** Each part's closing, the newest first. Each is given the time that is left for waiting. */
  private final Deque<Consumer<Duration>> closers;

  /** The thread that was first to close it. */
  private final AtomicReference<@Nullable Thread> closingThread = new AtomicReference<>();

  private final CountDownLatch closed = new CountDownLatch(1);

  static NodeParts start(NodeBuilder settings) throws IOException {
    Deque<Consumer<Duration>> closers = new ArrayDeque<>();
    boolean started = false;
    try {
      var parts = new NodeParts(settings, closers);
      parts.threads.onFailure(parts::fail);
      started = true;
      return parts;
    } finally {
      if (!started) {
        closeAll(closers, Duration.ZERO);
      }
    }
  }

  private NodeParts(NodeBuilder settings, Deque<Consumer<Duration>> closers) throws IOException {
    this.closers = closers;
    keyLimits = settings.keyLimits;
    Transport transport = requireNonNull(settings.transport, "a node needs a transport");
    closers.push(unused -> transport.close());
    var random = new SecureRandom();
    var limits =
        new StoreLimits(
            settings.peerBytes,
            settings.inboxBytes,
            settings.storeBytes,
            settings.minFreeBytes,
            settings.retain,
            settings.resend);
    DataSource source = requireNonNull(settings.connections, "a node needs a store").open();
    Store opened = new JdbcStore(source, settings.schema, limits, settings.clock, random);
    closers.push(unused -> opened.close());
    store = opened;
    var quiet = new QuietClients(NANOS);
    threads = new NodeThreads(settings.threads, quiet);
    closers.push(unused -> threads.close());

    TrustStore trustStore = requireNonNullElse(settings.trustStore, store);
    trust = new LiveTrust(settings.origin, trustStore, ringFor(settings, trustStore.keys()));
    signer =
        new NodeSigner(
            new NodeSigner.Settings(
                settings.origin, settings.mode, settings.waitingMessages, settings.waitingBytes),
            settings.key,
            keyLimits,
            trust.keys(),
            threads,
            NANOS);
    closers.push(signer::close);
    // Only now that it has signed, so that a key which cannot does not retire one which can.
    trustStore.changeKeys(ring -> ring.remembering(settings.key.verifyingKey()));
    Cluster cluster = store.cluster();
    cluster.onTrustChange(this::reloadTrust);
    reloadTrust(); // Also since an application's own kind of key is not equal to its stored copy.
    if (cluster.isShared()) {
      trust.onChange(this::expectCurrentKey);
      expectCurrentKey();
    }
    var leases = new LeaseKeeper(cluster, trust, signer, activities, NANOS);
    closers.push(unused -> leases.leave());

    Consumer<Fork> onFork = forkLogger();
    requests = new RequestVerifier(trust.keys(), 2 * settings.waitingBytes, onFork, threads);
    closers.push(unused -> requests.close());
    inboxVerifier = new LookAheadVerifier(store, trust.keys(), onFork, threads);
    publisher = new InboxPublisher(store, trust, inboxVerifier, activities, NANOS);

    reader = new ConversationReader(store.conversations(), trust, publisher, threads::readers);
    reads = new WaitingReads(store, reader, publisher.followers(), threads);
    closers.addLast(unused -> reads.wakeAll());
    forwarder = new Forwarder(store, reader, trust);

    sends =
        new SendQueue(
            store,
            signer,
            trust,
            threads.onDemand(),
            quiet,
            NANOS,
            settings.waitingMessages,
            settings.waitingBytes);
    history =
        new HistoryParts(
            settings, store, trust, signer, sends, publisher, reader, activities, threads, NANOS);
    var links =
        new Links(
            transport,
            store,
            trust,
            signer,
            publisher::receive,
            activities,
            history.asker,
            threads,
            random,
            NANOS);
    closers.push(unused -> links.close());

    closers.push(sends::close);
    if (settings.registry != null) {
      var meters = new NodeMeters(settings.registry, settings.tags, this);
      closers.push(unused -> meters.close());
    }

    new RelayPublisher(store, publisher, activities, threads.onDemand()).start();
    links.listen(threads::report);
    threads.every(Duration.ofMillis(50), signer::poll);
    threads.every(Duration.ofMillis(200), links::poll);
    threads.whileBusy(
        Duration.ofMillis(200),
        new OwnedJob(
            cluster,
            LeaseKeeper.VERIFYING,
            fenced ->
                new WhenChanged(
                    this::changes,
                    new InboxSweeper(
                            fenced,
                            publisher,
                            activities,
                            settings.verifyAfter,
                            limits.inboxBytes(),
                            NANOS)
                        ::step)));
    history.start(threads, this::changes);
    threads.whileBusy(
        Duration.ofSeconds(1),
        new OwnedJob(
            cluster,
            LeaseKeeper.MAINTAINING,
            fenced ->
                () ->
                    fenced.maintain(trust::roster, gone -> activities.of(gone.peer()).drop(gone))));
    if (cluster.isShared()) {
      leases.step(); // So that it counts as running from when its start returns.
      threads.every(Duration.ofMillis(15), cluster::follow);
      threads.every(Duration.ofMillis(100), leases::step);
    }
  }

  private long changes() {
    return store.writes() + trust.roster().version();
  }

  private void reloadTrust() {
    trust.reloadPeers();
    trust.reloadKeys();
  }

  private void expectCurrentKey() {
    signer.expect(trust.roster().ring().current().id());
  }

  /** A key that is given by mistake must not retire the right one, which could never sign again. */
  private static KeyRing ringFor(NodeBuilder settings, KeyRing stored) throws IOException {
    VerifyingKey key = settings.key.verifyingKey();
    if (!stored.keys().isEmpty() && stored.find(key.id()).isEmpty() && !settings.replacesLostKey) {
      throw new IOException(
          "this store's key is %s, not %s; change keys with rotate(), or see replacingLostKey()"
              .formatted(stored.current().id(), key.id()));
    }
    try {
      return stored.withCurrent(key);
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** A signer can make any number of forks, so only each origin's first is logged. */
  private static Consumer<Fork> forkLogger() {
    Set<String> logged = ConcurrentHashMap.newKeySet();
    return fork -> {
      if (logged.add(fork.first().origin())) {
        LOG.warn(
            "{} has signed two different roots for one tree, at size {}; the status counts any more",
            fork.first().origin(),
            fork.size());
      }
    };
  }

  Health health() {
    return new Health(signer.failure(), store.trouble());
  }

  NodeStatus status() {
    VerifyStats asked = requests.stats();
    return new NodeStatus(
        store.freeBytes(),
        signer.signed(),
        signer.rootSignatures(),
        signer.failedBatches(),
        signer.waiting(),
        asked.valid(),
        asked.notValid(),
        publisher.published(),
        asked.rootChecks() + inboxVerifier.total(VerifyStats::rootChecks),
        asked.forks() + inboxVerifier.total(VerifyStats::forks),
        history.sealer.seals(),
        store.cluster().wasRestored());
  }

  HistoryStatus historyStatus() {
    HistoryStatus stored = store.histories().status(/* settledOnly= */ false);
    return new HistoryStatus(
        stored.missing(),
        stored.branches(),
        history.timestamper.isPresent() ? stored.unstamped() : 0,
        history.timestamper.flatMap(Timestamper::failure),
        stored.troubles());
  }

  /** What has arrived is published first, so that an erased message keeps its place. */
  void erase(Erasure erasure) {
    while (store.histories().prepare(trust.roster())) {
      // A store from before seals does not yet know where each message is.
    }
    reader.catchUp(Selection.of(erasure.conversation()));
    store.histories().erase(erasure, trust.roster());
  }

  /** The stage comes first: with a full heap, logging and closing may fail too. */
  private void fail(Error error) {
    terminated.completeExceptionally(error);
    LOG.error("the node has ended on {} at {}", error.getClass().getName(), error.getStackTrace());
    close(Duration.ZERO);
  }

  /**
   * If another thread is closing, this waits for it, so that the store is free on return. A
   * callback does not wait, since closing is in turn waiting for the callback's thread.
   */
  void close(Duration limit) {
    if (closingThread.compareAndSet(null, Thread.currentThread())) {
      try {
        closeAll(closers, limit);
      } finally {
        closed.countDown(); // First, since what follows termination may wait for another close.
      }
      terminated.complete(null);
    } else if (!threads.isOwn() && !Thread.currentThread().equals(closingThread.get())) {
      boolean unused =
          Uninterruptibles.awaitUninterruptibly(closed, Comparators.max(limit, LEAST_PATIENCE));
    }
  }

  /** Some parts are the user's, and one that throws must not leave the store locked. */
  private static void closeAll(Deque<Consumer<Duration>> closers, Duration limit) {
    long start = NANOS.getAsLong();
    for (Consumer<Duration> closer : closers) {
      try {
        closer.accept(Comparators.max(Duration.ZERO, limit.minusNanos(NANOS.getAsLong() - start)));
      } catch (RuntimeException e) {
        LOG.error("a part of the node did not close cleanly", e);
      }
    }
  }
}
