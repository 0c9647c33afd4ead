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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.federation.PostgresServer;
import org.splicesig.federation.PostgresStore;
import org.splicesig.federation.internal.store.Cluster;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.store.StoreContractTest;
import org.splicesig.federation.model.FederationException;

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
      lease.store().purge("b");
      other.cluster().renew(claims("job"));
      assertThat(other.cluster().held("job")).isEmpty();

      PostgresServer.shared().query(schema, "UPDATE process SET expires = now()");
      other.cluster().renew(claims("job"));

      other.cluster().held("job").orElseThrow().store().purge("b");
      assertFails(() -> lease.store().purge("b"), FederationException.Reason.BUSY);
      assertThat(lease.isHeld()).isFalse();
      other.cluster().leave();
      store.cluster().renew(claims("job"));
      store.cluster().held("job").orElseThrow().store().purge("b");
      assertFails(() -> lease.store().purge("b"), FederationException.Reason.BUSY);
      assertThat(store.trouble()).isEmpty();
    }
  }

  @Test
  void aSeizedLeaseFencesItsOldHolderAtOnce() throws Exception {
    try (Store other = open()) {
      Cluster.Lease old = store.cluster().seize("job");

      other.cluster().seize("job").store().purge("b");

      assertFails(() -> old.store().purge("b"), FederationException.Reason.BUSY);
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
}
