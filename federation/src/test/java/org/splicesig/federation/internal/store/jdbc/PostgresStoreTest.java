package org.splicesig.federation.internal.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.KeyId;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.PostgresServer;
import org.splicesig.federation.PostgresStore;
import org.splicesig.federation.internal.store.Cluster;
import org.splicesig.federation.internal.store.Conversations;
import org.splicesig.federation.internal.store.LeafOrder;
import org.splicesig.federation.internal.store.Outboxes;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.store.StoreContractTest;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.OutboxPlace;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.History;
import org.splicesig.federation.model.MemberChange;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;

/**
 * The contract on PostgreSQL. A backup goes through an SQLite file, so that is tested both ways.
 */
class PostgresStoreTest extends StoreContractTest {
  private static HikariDataSource pool;

  @TempDir Path dir;
  private final String schema = PostgresServer.newSchema();

  /** Whether the next commit is saved before it fails; null if it does not fail. */
  private final AtomicReference<Boolean> failure = new AtomicReference<>();

  @BeforeAll
  static void connect() {
    pool = PostgresServer.shared().newPool();
  }

  @AfterAll
  static void disconnect() {
    if (pool != null) {
      pool.close();
    }
  }

  private Store open(String name) throws IOException {
    DataSource failing =
        Reflection.newProxy(
            DataSource.class, (proxy, method, arguments) -> failing(pool.getConnection()));
    return new JdbcStore(failing, name, limits, () -> now, new SecureRandom());
  }

  private Connection failing(Connection real) {
    return Reflection.newProxy(
        Connection.class,
        (proxy, method, arguments) -> {
          Boolean saved = method.getName().equals("commit") ? failure.getAndSet(null) : null;
          if (saved != null) {
            if (saved) {
              real.commit();
            }
            throw new SQLException("disk I/O error");
          }
          try {
            return method.invoke(real, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }

  @Override
  protected Store open() throws IOException {
    return open(schema);
  }

  @Override
  protected void failNextCommit(boolean saved) {
    failure.set(saved);
  }

  @Override
  protected Callable<Store> backUp() throws IOException {
    Path file = dir.resolve("copy.db");
    String copy = PostgresServer.newSchema();
    new PostgresStore(pool, copy).copyFrom(file, new PostgresStore(pool, schema).backUp(file));
    return () -> open(copy);
  }

  private static Cluster.Claims claims(String... jobs) {
    return new Cluster.Claims(true, List.of(Set.of(jobs)), Map.of());
  }

  @Test
  void aLeaseThatHasRunOutFencesItsOldHolder() throws Exception {
    try (Store other = open()) {
      store.cluster().renew(claims("job"));
      Cluster.Lease lease = store.cluster().held("job").orElseThrow();
      lease.store().purge("gone", routing);
      other.cluster().renew(claims("job"));
      assertThat(other.cluster().held("job")).isEmpty();

      PostgresServer.shared().query(schema, "UPDATE process SET expires = now()");
      other.cluster().renew(claims("job"));

      other.cluster().held("job").orElseThrow().store().purge("gone", routing);
      assertFails(() -> lease.store().purge("gone", routing), FederationException.Reason.BUSY);
      assertThat(lease.isHeld()).isFalse();
      other.cluster().leave();
      store.cluster().renew(claims("job"));
      store.cluster().held("job").orElseThrow().store().purge("gone", routing);
      assertFails(() -> lease.store().purge("gone", routing), FederationException.Reason.BUSY);
      assertThat(store.trouble()).isEmpty();
    }
  }

  @Test
  void aProcessThatGoesOnWritingKeepsItsLeasesWithoutARenewal() throws Exception {
    store.cluster().renew(claims("job"));
    PostgresServer.shared().query(schema, "UPDATE process SET expires = 'epoch'");

    while (PostgresServer.shared()
        .query(schema, "SELECT 1 FROM process WHERE expires > now()")
        .isEmpty()) {
      store.purge("gone", routing);
      Thread.sleep(200);
    }

    try (Store other = open()) {
      other.cluster().renew(claims("job"));
      assertThat(other.cluster().held("job")).isEmpty();
    }
  }

  @Test
  void aSeizedLeaseFencesItsOldHolderAtOnce() throws Exception {
    try (Store other = open()) {
      Cluster.Lease old = store.cluster().seize("job");

      other.cluster().seize("job").store().purge("gone", routing);

      assertFails(() -> old.store().purge("gone", routing), FederationException.Reason.BUSY);
    }
  }

  @Test
  void aWriterThatHasStalledIsEndedByThoseWhoWait() throws Exception {
    try (var stalled = new Sql(pool.getConnection(), Dialect.POSTGRES)) {
      stalled.connection().setAutoCommit(false);
      new PostgresSchema(pool, schema).enterToWrite(stalled, /* sync= */ true);

      send(draft("r", "goes on", "b"));

      assertThat(texts("r")).containsExactly("goes on");
      assertThatThrownBy(() -> stalled.update("DELETE FROM run")).isInstanceOf(SQLException.class);
    }
  }

  @Test
  void aWriteSeesTheTrustThatAnotherProcessHasJustChanged() throws Exception {
    store.cluster().onTrustChange(() -> peers.add("new"));
    try (Store other = open()) {
      other.changePeers(list -> list);
    }

    send(draft("r", "to a peer that was added elsewhere", "new"));

    assertThat(store.outboxes().totals("new").messages()).isEqualTo(1);
  }

  @Test
  void aProcessThatHasFallenTooFarBehindLooksAtEverything() throws Exception {
    var unheard = new AtomicInteger();
    List<Set<String>> news = new ArrayList<>();
    store.cluster().onUnheardChanges(unheard::incrementAndGet);
    store.conversations().onNews(news::add);
    Store behind = store;
    store = open();
    try (behind) {
      send(draft("heard", "1"));
      behind.cluster().follow();
      send(draft("missed", "2"));
      send(draft("missed", "3"));
      PostgresServer.shared()
          .query(schema, "DELETE FROM change WHERE serial < (SELECT max(serial) FROM change)");
      assertThat(unheard).hasValue(0);

      behind.cluster().follow();

      assertThat(news).containsExactly(Set.of("heard"));
      assertThat(unheard).hasValue(1);
      assertThat(behind.cluster().wasRestored()).isFalse();
    }
  }

  /** Returns a node's copy of the trust, which follows the store. */
  private LiveTrust liveTrust() throws IOException {
    store.changeKeys(ring -> ring.withCurrent(KEY.verifyingKey()));
    var trust = new LiveTrust("a", store, store.keys());
    store.cluster().onTrustChange(trust::reloadPeers);
    store.cluster().onTrustChange(trust::reloadKeys);
    return trust;
  }

  private static void addPeer(Store at, String origin) throws IOException {
    var peer =
        new Peer(
            origin,
            "https://peer.example",
            List.of(),
            List.of(KEY.verifyingKey()),
            List.of(),
            List.of());
    at.changePeers(list -> list.with(peer));
  }

  @Test
  void aSendReachesAMemberThatAnotherProcessHasJustAdded() throws Exception {
    Roster before = liveTrust().roster();
    try (Store other = open()) {
      addPeer(other, "b");
      other
          .conversations()
          .changeMembers("r", MemberChange.NONE.adding(List.of("b"), History.NONE), routing);
    }
    var toMembers = new Draft(draft("r", "welcome").message(), null, null);

    store.send(
        List.of(List.of(toMembers)),
        new LeafOrder(List.of(toMembers)),
        sign("a", List.of(draft("r", "welcome"))),
        before);

    assertThat(store.outboxes().totals("b").messages()).isEqualTo(1);
  }

  @Test
  void aKeyThatAnotherProcessHasJustReplacedDoesNotSealAgain() throws Exception {
    Roster before = liveTrust().roster();
    VerifyingKey next = SigningKey.generate(Algorithm.ED25519).verifyingKey();
    try (Store other = open()) {
      other.changeKeys(ring -> ring.withCurrent(next));
      other.histories().sealWith(next.id(), routing);
    }

    assertFails(
        () -> store.histories().sealWith(KEY.verifyingKey().id(), before),
        FederationException.Reason.KEY_FAILING);
  }

  @Test
  void aRevocationThatAnotherProcessHasJustAppliedIsNotTakenBack() throws Exception {
    KeyId first = new KeyId(1);
    addPeer(store, "b");
    store.changePeers(
        list -> new PeerList(list.peers(), List.of(new PeerList.Revoked("b", first))));
    Roster before = liveTrust().roster();
    receive("b", draft("r", "under a stolen key"));
    settle("b", Store.Outcome.VALID);
    try (Store other = open()) {
      other.changePeers(list -> list.revoking("b", Optional.empty()));
      other.histories().prepare(new LiveTrust("a", other, other.keys()).roster());
    }
    assertThat(PostgresServer.shared().query(schema, "SELECT position FROM voided")).hasSize(1);

    store.histories().prepare(before);

    assertThat(PostgresServer.shared().query(schema, "SELECT position FROM voided")).hasSize(1);
  }

  @Test
  void aWriteSeesTheTrustThatItsOwnProcessHasChangedAndFailedToRead() throws Exception {
    LiveTrust trust = liveTrust();
    addPeer(store, "b");
    send(draft("r", "for the new peer", "b"));

    store.maintain(trust::roster, dropped -> {});

    assertThat(store.outboxes().totals("b").messages()).isEqualTo(1);
  }

  /** Restores the schema to a dump, and has another process send more than has been lost. */
  private void restoreAndOvertake(String dump) throws IOException {
    PostgresServer.shared().restore(dump);
    Store mine = store;
    try (Store other = open()) {
      store = other;
      for (int i = 0; i < 3; i++) {
        send(draft("r", "after", "b"));
      }
    } finally {
      store = mine;
    }
  }

  @Test
  void aLinkDoesNotGoOnFromItsPlaceInARestoredStore() throws Exception {
    store.cluster().renew(claims("link"));
    Outboxes outboxes = store.cluster().held("link").orElseThrow().store().outboxes();
    String dump = PostgresServer.shared().dump(schema);
    send(draft("r", "lost", "b"));
    OutboxPlace place = outboxes.next("b", OutboxPlace.START, false).end();

    restoreAndOvertake(dump);

    assertFails(() -> outboxes.next("b", place, false), FederationException.Reason.BUSY);
  }

  @Test
  void aWaitingReaderDoesNotGoOnFromItsPlaceInARestoredStore() throws Exception {
    String dump = PostgresServer.shared().dump(schema);
    send(draft("r", "lost", "b"));
    Selection all = Selection.under("");
    var end =
        new Conversations.Start(
            Optional.of(store.conversations().beforeLast(all, 0)), /* mustBeKept= */ false);

    restoreAndOvertake(dump);

    assertFails(
        () -> store.conversations().read(all, end, 9), FederationException.Reason.CURSOR_EXPIRED);
  }

  @Test
  void aRestoreThatUndoesOnlyADocumentIsReported() throws Exception {
    send(draft("r", "kept"));
    String dump = PostgresServer.shared().dump(schema);
    new PostgresStore(pool, schema).changeDocuments(all -> all.put("tokens", "one fewer"));
    store.cluster().follow();

    PostgresServer.shared().restore(dump);
    store.cluster().follow();

    assertThat(store.cluster().wasRestored()).isTrue();
  }

  @Test
  void theLossOfAnUnsyncedWriteIsNoRestore() throws Exception {
    send(draft("r", "kept"));
    String dump = PostgresServer.shared().dump(schema);
    store.histories().want("b", Frame.Want.of(Frame.Want.Kind.HEADS, "", "", "", 0));

    PostgresServer.shared().restore(dump);
    store.cluster().follow();

    assertThat(store.cluster().wasRestored()).isFalse();
  }

  @Test
  void oneConnectionIsEnoughToHearOfAChangeOfTrust() throws Exception {
    Store other = store;
    try (other;
        HikariDataSource single = PostgresServer.shared().newPool()) {
      single.setMaximumPoolSize(1);
      single.setConnectionTimeout(5000);
      store = new JdbcStore(single, schema, limits, () -> now, new SecureRandom());
      LiveTrust trust = liveTrust();

      addPeer(other, "b");
      store.cluster().follow();
      assertThat(trust.roster().isPeer("b")).isTrue();
      addPeer(other, "c");
      send(draft("r", "a write"));
      assertThat(trust.roster().isPeer("c")).isTrue();
    }
  }

  @Test
  void aConnectionGoesBackAsItCameToAPoolThatResetsNothing() throws Exception {
    try (Connection real = pool.getConnection()) {
      List<Statement> statements = new ArrayList<>();
      Connection lent =
          Reflection.newProxy(
              Connection.class,
              (proxy, method, arguments) -> {
                Object result =
                    method.getName().equals("close") ? null : method.invoke(real, arguments);
                if (result instanceof Statement statement) {
                  statements.add(statement);
                }
                return result;
              });
      DataSource source = Reflection.newProxy(DataSource.class, (proxy, method, arguments) -> lent);
      real.setNetworkTimeout(Runnable::run, 777_000);
      String foreign = PostgresServer.newSchema();
      PostgresServer.shared()
          .query(schema, "CREATE SCHEMA %s CREATE TABLE run (id int)".formatted(foreign));

      try (Store host = new JdbcStore(source, schema, limits, () -> now, new SecureRandom())) {
        host.cluster().follow();
        host.purge("gone", routing);
      }
      assertThatThrownBy(
              () -> new JdbcStore(source, foreign, limits, () -> now, new SecureRandom()))
          .hasMessageContaining("not a node's");

      assertThat(real.getAutoCommit()).isTrue();
      assertThat(real.getNetworkTimeout()).isEqualTo(777_000);
      for (Statement statement : statements) {
        assertThat(statement.isClosed()).isTrue();
      }
    }
  }

  @Test
  void aPeersWantWithANulDoesNotFailTheStore() {
    for (Frame.Want.Kind kind : Frame.Want.Kind.values()) {
      assertThat(
              store.histories().find("b", Frame.Want.of(kind, "r", "\0", "\0", 0), routing).notes())
          .isEmpty();
    }

    assertThat(store.trouble()).isEmpty();
  }

  @Test
  void aVerdictFromBeforeARestoreSettlesNoOtherPiece() throws Exception {
    String dump = PostgresServer.shared().dump(schema);
    receive("b", draft("r", "forged"));
    long judged = store.newestWaiting("b");
    PostgresServer.shared().restore(dump);
    receive("b", draft("r", "genuine"));

    store.settle(
        "b", List.of(new Store.Judged(judged, Store.Outcome.REJECTED, null)), true, routing);

    assertThat(settle("b", Store.Outcome.VALID)).isEqualTo(1);
  }
}
