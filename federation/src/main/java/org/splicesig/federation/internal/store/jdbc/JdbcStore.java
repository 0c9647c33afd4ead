package org.splicesig.federation.internal.store.jdbc;

import com.google.common.math.LongMath;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import javax.sql.DataSource;
import org.splicesig.Bundle;
import org.splicesig.KeyId;
import org.splicesig.SignedBatch;
import org.splicesig.federation.internal.store.Cluster;
import org.splicesig.federation.internal.store.Conversations;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.LeafOrder;
import org.splicesig.federation.internal.store.Outboxes;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.store.StoreLimits;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.PeerList;

/** The store, as transactions on its tables. */
public final class JdbcStore implements Store {
  /** What an origin may have by default where the free space cannot be seen. */
  private static final long UNSEEN_DISK_QUOTA = 16L << 30;

  private final Backend backend;
  private final Database database;
  private final StoreLimits limits;
  private final Scrubbing scrubber;
  private final AtomicLong freeBytes;
  private final Cluster cluster;

  /**
   * Opens a store, and makes or migrates its tables.
   *
   * @param schema where they are, on PostgreSQL
   * @throws IOException if it is damaged, in use, cannot be written, or is from a later release
   */
  public JdbcStore(
      DataSource source,
      String schema,
      StoreLimits limits,
      InstantSource clock,
      RandomGenerator random)
      throws IOException {
    this.limits = limits;
    backend = Backend.open(source, schema, clock, random);
    database = new Database(backend);
    scrubber = backend.scrubbing();
    freeBytes = new AtomicLong(backend.freeBytes());
    cluster =
        backend instanceof PostgresBackend shared
            ? new PostgresCluster(shared, fenced -> new JdbcStore(this, fenced), random)
            : new SoleProcess(this);
  }

  /** Makes a view of a store whose writes are fenced. */
  private JdbcStore(JdbcStore whole, Database fenced) {
    backend = whole.backend;
    database = fenced;
    limits = whole.limits;
    scrubber = whole.scrubber;
    freeBytes = whole.freeBytes;
    cluster = whole.cluster;
  }

  @Override
  public Cluster cluster() {
    return cluster;
  }

  @Override
  public Conversations conversations() {
    return new JdbcConversations(database);
  }

  @Override
  public Outboxes outboxes() {
    return new JdbcOutboxes(database);
  }

  @Override
  public Histories histories() {
    return new JdbcHistories(database, scrubber, this::quota);
  }

  @Override
  public List<Sent> send(
      List<List<Draft>> requests, LeafOrder order, SignedBatch signed, Routing routing) {
    return database.write(
        tables -> new SendTransaction(tables, routing.latest(), requests, order, signed).run());
  }

  @Override
  public Intake receive(
      String peer, List<Received> bundles, List<Note> notes, ByteString lastId, Routing routing) {
    return database.write(
        tables -> {
          tables.inbox.setLastId(peer, lastId);
          var inbox = new InboxTransactions(tables, routing.latest());
          Intake intake = inbox.receive(peer, bundles, quota(), routing.isCurrent());
          inbox.receiveNotes(peer, notes, Frame.Want.Kind.OTHER, quota());
          return intake;
        });
  }

  /** By default an origin may have as much as is still free, so none can take over half. */
  private long quota() {
    Database.Size size = backend.size();
    long free = freeBytes.get();
    long onDisk =
        free == Long.MAX_VALUE
            ? UNSEEN_DISK_QUOTA
            : LongMath.saturatedAdd(free, size.spare() - limits.minFreeBytes());
    return limits.peerBytes().orElse(Math.min(limits.storeBytes() - size.used(), onDisk));
  }

  @Override
  public Optional<String> lackOfRoomFor(String peer) {
    return database.read(
        tables -> {
          InboxTotals inbox = tables.inbox.totals(peer);
          if (inbox.bytes() >= limits.inboxBytes() || tables.notes.isFull(peer)) {
            return Optional.of("its inbox is full");
          }
          if (limits.storeBytes() - backend.size().used() < UNSEEN_DISK_QUOTA) {
            backend.measure(tables); // The quota is what is left, which a flood soon changes.
          }
          // What is only set aside must not stop the link.
          long coming = inbox.messages() > inbox.setAside() ? inbox.bytes() : 0;
          return tables.authors.bytes(peer) + coming >= quota()
              ? Optional.of("its messages have reached their quota")
              : Optional.empty();
        });
  }

  @Override
  public void onRelayable(Consumer<Set<String>> listener) {
    database.afterWrites(changes -> changes.tell(changes.toRelay, listener));
  }

  @Override
  public void purge(String origin, Routing routing) {
    database.change(
        tables -> {
          if (routing.latest().isPeer(origin)) {
            return;
          }
          tables.inbox.condemn(origin);
          tables.erased.dropWarrants(origin);
          tables.authors.startPurge(origin, tables.positions.last());
        });
  }

  @Override
  public ByteString lastReceived(String peer) {
    // After a failure the next write is the first of a new connection, and syncs all before it.
    return database.write(tables -> tables.inbox.lastId(peer));
  }

  @Override
  public List<String> peersWithInbox() {
    return database.read(tables -> tables.inbox.peers());
  }

  @Override
  public List<String> peersWaitingIn(Selection selection) {
    return database.read(tables -> tables.inbox.peers(selection));
  }

  @Override
  public List<Waiting> waitingIn(Selection selection, String peer, int messages) {
    return database.read(tables -> tables.inbox.waiting(peer, selection, messages));
  }

  @Override
  public List<Waiting> waitingThrough(long id, String peer, int messages) {
    return database.read(tables -> tables.inbox.waiting(peer, id, messages));
  }

  @Override
  public long newestWaiting(String peer) {
    return database.read(tables -> tables.inbox.newest(peer));
  }

  @Override
  public List<Bundle> splicedAfter(long arrival, int limit) {
    return database.read(tables -> tables.inbox.chain(arrival, limit));
  }

  @Override
  public int settle(String peer, List<Judged> pieces, boolean isNews, Routing routing) {
    return database.write(
        tables ->
            routing.isCurrent()
                ? new InboxTransactions(tables, routing).settle(peer, pieces, isNews)
                : 0);
  }

  @Override
  public void supersede(String peer, KeyId revoked) {
    database.change(tables -> tables.inbox.supersede(peer, revoked));
  }

  @Override
  public int release(String peer, List<KeyId> keys) {
    return database.writeUnsynced(
        tables -> {
          int done = 0;
          while (done < keys.size() && !tables.inbox.release(peer, keys.get(done))) {
            done++;
          }
          return done;
        });
  }

  @Override
  public Optional<Dropped> dropExcess(String peer) {
    long limit = limits.inboxBytes() / 2;
    List<Dropped> dropped = new ArrayList<>();
    if (database.read(tables -> tables.inbox.hasExcess(peer, limit))
        && database.write(tables -> tables.inbox.dropExcess(peer, limit, dropped::add))) {
      scrubber.noteDrop();
    }
    return dropped.stream().findFirst();
  }

  @Override
  public InboxTotals inboxTotals(String peer) {
    return database.read(tables -> tables.inbox.totals(peer));
  }

  @Override
  public Optional<String> trouble() {
    return lackOfRoom(limits, backend.size(), freeBytes.get()).or(backend::failure);
  }

  static Optional<String> lackOfRoom(StoreLimits limits, Database.Size size, long freeBytes) {
    if (size.used() > limits.storeBytes()) {
      return Optional.of("the store is full: it has more than its store_bytes");
    }
    // Or a store that had once filled the disk would take nothing more, however empty it became.
    if (freeBytes + size.spare() < limits.minFreeBytes()) {
      return Optional.of("the disk has less than the store's min_free_bytes free");
    }
    return Optional.empty();
  }

  @Override
  public long writes() {
    return backend.writes();
  }

  @Override
  public boolean isFailing() {
    return backend.failure().isPresent();
  }

  @Override
  public long freeBytes() {
    return freeBytes.get() == Long.MAX_VALUE ? -1 : freeBytes.get();
  }

  @Override
  public boolean maintain(Supplier<? extends Routing> routing, Consumer<Dropped> onDrop) {
    freeBytes.set(backend.freeBytes());
    backend.probe();
    List<Dropped> unread = new ArrayList<>();
    boolean dropped =
        database.write(
            tables -> {
              // Asked for in the transaction, so that it has every peer that anything is queued
              // for.
              tables.changes().answered.addAll(tables.retention.abandonRemoved(routing.get()));
              tables.identities.maintain();
              tables.sentIdIndex.maintain();
              return tables.retention.step(limits, routing.get(), unread::add);
            });
    if (dropped) {
      unread.forEach(onDrop);
      scrubber.noteDrop();
      return true;
    }
    // A joined dispatch holds the runs between its own, which must not keep them past their time.
    Duration kept = limits.resend().plus(DispatchMerger.MAX_SPAN);
    boolean mayJoin = limits.retain().filter(retain -> retain.compareTo(kept) < 0).isEmpty();
    boolean more = mayJoin && database.writeUnsynced(tables -> tables.merger.step());
    return scrubber.step(limits.retain().isPresent()) || more;
  }

  @Override
  public PeerList peers() {
    return database.read(tables -> tables.trust.peers());
  }

  @Override
  public void changePeers(UnaryOperator<PeerList> edit) {
    database.change(
        tables -> {
          tables.trust.changePeers(edit);
          tables.changes().trust = true;
        });
  }

  @Override
  public KeyRing keys() {
    return database.read(tables -> tables.trust.keys());
  }

  @Override
  public void changeKeys(UnaryOperator<KeyRing> edit) {
    database.change(
        tables -> {
          tables.trust.changeKeys(edit);
          tables.changes().trust = true;
        });
  }

  @Override
  public void close() {
    backend.close();
  }
}
