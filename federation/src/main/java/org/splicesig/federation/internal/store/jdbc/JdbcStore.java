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
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import javax.sql.DataSource;
import org.splicesig.Bundle;
import org.splicesig.KeyId;
import org.splicesig.SignedBatch;
import org.splicesig.federation.internal.store.Conversations;
import org.splicesig.federation.internal.store.Histories;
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
  private final Database database;
  private final StoreLimits limits;
  private final Scrubber scrubber;
  private final Conversations conversations;
  private final Outboxes outboxes;
  private final Histories histories;
  private volatile long freeBytes;

  /**
   * Opens a store, and makes or migrates its tables.
   *
   * @throws IOException if it is damaged, in use, cannot be written, or is from a later release
   */
  public JdbcStore(
      DataSource source, StoreLimits limits, InstantSource clock, RandomGenerator random)
      throws IOException {
    this.limits = limits;
    database = new Database(source, clock, random);
    scrubber = new Scrubber(database, clock);
    conversations = new JdbcConversations(database);
    outboxes = new JdbcOutboxes(database);
    histories = new JdbcHistories(database, scrubber, this::quota);
    freeBytes = database.freeBytes();
  }

  @Override
  public Conversations conversations() {
    return conversations;
  }

  @Override
  public Outboxes outboxes() {
    return outboxes;
  }

  @Override
  public Histories histories() {
    return histories;
  }

  @Override
  public List<Sent> send(List<List<Draft>> requests, SignedBatch signed, Routing routing) {
    return database.write(tables -> new SendTransaction(tables, routing, requests, signed).run());
  }

  @Override
  public List<Declined> receive(
      String peer, List<Received> bundles, List<Note> notes, ByteString lastId, Routing routing) {
    return database.write(
        tables -> {
          tables.inbox.setLastId(peer, lastId);
          var inbox = new InboxTransactions(tables, routing);
          List<Declined> declined = inbox.receive(peer, bundles, quota());
          inbox.receiveNotes(peer, notes, Frame.Want.Kind.OTHER, quota());
          return declined;
        });
  }

  /** By default an origin may have as much as is still free, so none can take over half. */
  private long quota() {
    Database.Size size = database.size();
    long onDisk = LongMath.saturatedAdd(freeBytes, size.spare() - limits.minFreeBytes());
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
  public void purge(String origin) {
    database.change(
        tables -> {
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
        tables -> new InboxTransactions(tables, routing).settle(peer, pieces, isNews));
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
    return lackOfRoom(limits, database.size(), freeBytes).or(database::failure);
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
  public boolean isFailing() {
    return database.failure().isPresent();
  }

  @Override
  public long freeBytes() {
    return freeBytes;
  }

  @Override
  public boolean maintain(Supplier<? extends Routing> routing, Consumer<Dropped> onDrop) {
    freeBytes = database.freeBytes();
    database.probe();
    List<Dropped> unread = new ArrayList<>();
    boolean dropped =
        database.write(
            tables -> {
              // Asked for in the transaction, so that it has every peer that anything is queued
              // for.
              tables.changes().answered.addAll(tables.retention.abandonRemoved(routing.get()));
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
    database.change(tables -> tables.trust.changePeers(edit));
  }

  @Override
  public KeyRing keys() {
    return database.read(tables -> tables.trust.keys());
  }

  @Override
  public void changeKeys(UnaryOperator<KeyRing> edit) {
    database.change(tables -> tables.trust.changeKeys(edit));
  }

  @Override
  public void close() {
    database.close();
  }
}
