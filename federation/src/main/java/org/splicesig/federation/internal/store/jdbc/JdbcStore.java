package org.splicesig.federation.internal.store.jdbc;

import com.google.common.base.Functions;
import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import javax.sql.DataSource;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.KeyId;
import org.splicesig.SignedBatch;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.store.StoreLimits;
import org.splicesig.federation.internal.wire.BatchId;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.internal.wire.Resumption;
import org.splicesig.federation.model.ConversationList;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.PeerStatus;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.PeerList;

/** The store, as transactions on its tables. */
public final class JdbcStore implements Store {
  private final Database database;
  private final StoreLimits limits;
  private final Scrubber scrubber;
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
    freeBytes = database.freeBytes();
  }

  @Override
  public List<Sent> send(List<List<Draft>> requests, SignedBatch signed) {
    return database.write(
        tables -> new SendTransaction(tables, limits.outboxBytes(), requests, signed).run());
  }

  @Override
  public void forward(List<Bundle> bundles, List<String> to) {
    long bytes = 0;
    for (Bundle bundle : bundles) {
      bytes +=
          bundle.signatureLength() + bundle.messages().stream().mapToLong(Bundles::weight).sum();
    }
    Map<String, Long> charges = Maps.toMap(to, Functions.constant(bytes));
    Optional<FederationException> full =
        database.write(
            tables -> {
              var quotas = new OutboxQuotas(tables.outbox, limits.outboxBytes());
              Optional<FederationException> refusal = quotas.charge(charges);
              for (String peer : refusal.isEmpty() ? to : List.<String>of()) {
                for (Bundle bundle : bundles) {
                  tables.outbox.append(peer, bundle, null);
                }
              }
              quotas.makeRoom();
              return refusal;
            });
    if (full.isPresent()) {
      throw full.get();
    }
  }

  @Override
  public Resumption resume(String peer, BatchId stored, Collection<KeyId> stale) {
    return database.write(tables -> tables.outbox.resume(peer, stored, stale));
  }

  @Override
  public List<Queued> queued(String peer, long after) {
    return database.read(tables -> tables.outbox.after(peer, after));
  }

  @Override
  public void replace(String peer, long after, List<Cutter> signedAgain) {
    database.change(tables -> tables.outbox.replace(peer, after, signedAgain));
  }

  @Override
  public void acknowledge(String peer, long position) {
    database.writeUnsynced(
        tables -> {
          tables.outbox.acknowledge(peer, position);
          return tables.outbox.trim(peer, limits.outboxBytes(), Long.MIN_VALUE);
        });
  }

  @Override
  public List<String> forwardedOrigins(String peer) {
    return database.read(tables -> tables.outbox.forwarded(peer));
  }

  @Override
  public void receive(String peer, List<Received> bundles, ByteString lastId) {
    database.change(
        tables -> {
          tables.inbox.setLastId(peer, lastId);
          for (Received received : bundles) {
            if (received.indexes().length > 0) {
              tables.inbox.add(peer, received.bundle(), received.indexes());
            }
          }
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
  public List<String> peersWaitingIn(String conversation) {
    return database.read(tables -> tables.inbox.peers(conversation));
  }

  @Override
  public List<Waiting> waitingIn(String conversation, String peer, int messages) {
    return database.read(tables -> tables.inbox.waiting(peer, conversation, messages));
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
  public int settle(List<Judged> pieces, boolean isNews) {
    return database.write(
        tables -> {
          int published = 0;
          Set<String> news = new LinkedHashSet<>();
          for (Judged piece : pieces) {
            Cutter evidence = piece.evidence();
            int fresh = evidence == null ? 0 : tables.conversations.publish(evidence);
            if (evidence != null && fresh > 0 && isNews) {
              news.add(evidence.messages().get(0).context());
            }
            published += fresh;
            switch (piece.outcome()) {
              case VALID, REJECTED -> tables.inbox.remove(piece.id());
              case UNKNOWN_KEY -> tables.inbox.setAside(piece.id(), InboxTable.State.UNKNOWN_KEY);
              case REVOKED -> tables.inbox.setAside(piece.id(), InboxTable.State.REVOKED);
            }
          }
          for (String conversation : news) {
            tables.conversations.announce(conversation);
          }
          return published;
        });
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
  public Runs read(String conversation, Start start, int limit) {
    return database.read(
        tables -> {
          long after = position(tables, conversation, start);
          return new Runs(
              tables.positions.cursor(after),
              tables.conversations.after(conversation, after, limit));
        });
  }

  @Override
  public int count(String conversation, Start start, int enough) {
    return database.read(
        tables ->
            tables.conversations.count(
                conversation, position(tables, conversation, start), enough));
  }

  private static long position(Tables tables, String conversation, Start start)
      throws SQLException {
    long expired = tables.conversations.expired(conversation);
    long after = start.after().map(Cursor::position).orElse(expired);
    if (start.mustBeKept()) {
      requireIssued(tables, start.after());
      if (after < expired) {
        throw expired("retention has taken messages that follow this cursor");
      }
    }
    return Math.max(after, expired);
  }

  private static void requireIssued(Tables tables, Optional<Cursor> cursor) throws SQLException {
    if (cursor.isPresent() && !tables.positions.issued(cursor.get())) {
      throw expired("this cursor is from before the store was restored, or from another store");
    }
  }

  private static FederationException expired(String cause) {
    return new FederationException(
        FederationException.Reason.CURSOR_EXPIRED, cause + "; read again with no cursor");
  }

  @Override
  public Cursor beforeLast(String conversation, int count) {
    return database.read(
        tables -> tables.positions.cursor(tables.conversations.beforeLast(conversation, count)));
  }

  @Override
  public Optional<String> firstExisting(Collection<String> names) {
    return database.read(
        tables -> {
          for (String name : names) {
            if (tables.conversations.exists(name)) {
              return Optional.of(name);
            }
          }
          return Optional.empty();
        });
  }

  @Override
  public ConversationList news(String prefix, Optional<Cursor> after, int limit) {
    return database.read(
        tables -> {
          requireIssued(tables, after);
          List<ConversationTable.News> news =
              tables.conversations.news(prefix, after.map(Cursor::position).orElse(0L), limit);
          long through =
              news.size() < limit ? tables.positions.last() : news.get(limit - 1).position();
          return new ConversationList(
              news.stream().map(ConversationTable.News::conversation).toList(),
              tables.positions.cursor(through));
        });
  }

  @Override
  public Cursor beforeLastNews(String prefix, int count) {
    return database.read(
        tables -> tables.positions.cursor(tables.conversations.beforeLastNews(prefix, count)));
  }

  @Override
  public void onNews(Consumer<Set<String>> listener) {
    database.afterWrites(changes -> changes.tell(changes.news, listener));
  }

  @Override
  public void onQueued(Consumer<Set<String>> listener) {
    database.afterWrites(changes -> changes.tell(changes.queued, listener));
  }

  @Override
  public PeerStatus.Backlog backlog(String peer) {
    return database.read(
        tables -> {
          OutboxTable.Totals out = tables.outbox.totals(peer);
          InboxTable.Totals in = tables.inbox.totals(peer);
          return new PeerStatus.Backlog(
              out.messages(), out.bytes(), in.messages(), in.bytes(), in.setAside());
        });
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
  public boolean maintain(Consumer<Dropped> onDrop) {
    freeBytes = database.freeBytes();
    database.probe();
    List<Dropped> unread = new ArrayList<>();
    if (database.write(tables -> tables.retention.step(limits, unread::add))) {
      unread.forEach(onDrop);
      scrubber.noteDrop();
      return true;
    }
    return limits.retain().isPresent() && scrubber.step();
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
