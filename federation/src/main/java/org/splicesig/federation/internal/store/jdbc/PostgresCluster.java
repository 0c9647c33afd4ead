package org.splicesig.federation.internal.store.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Suppliers;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.splicesig.federation.internal.store.Cluster;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.model.FederationException;

/** One process among those that share a schema, with the leases that it believes it has. */
final class PostgresCluster implements Cluster {
  /** A process that is alone has only commands to hear of, and a newcomer within a renewal. */
  private static final long PAUSE_ALONE = MILLISECONDS.toNanos(100);

  private final PostgresBackend backend;
  private final Database database;
  private final Function<Database, Store> stores;
  private final RandomGenerator random;
  private final long process;
  private final Map<String, Held> held = new ConcurrentHashMap<>();
  private volatile long followedAt = System.nanoTime();
  private volatile boolean isAlone;

  /** For whoever has the turn to write. */
  private long shownAt = System.nanoTime();

  private final class Held implements Lease {
    final String job;
    final long token;
    final Supplier<Store> store = Suppliers.memoize(this::fence);

    Held(String job, long token) {
      this.job = job;
      this.token = token;
    }

    private Store fence() {
      return stores.apply(
          database.fencedBy(
              tables -> {
                if (!leases(tables).holds(job, token)) {
                  held.remove(job, this);
                  throw new FederationException(
                      FederationException.Reason.BUSY, "another process has taken over " + job);
                }
              }));
    }

    @Override
    public Store store() {
      return store.get();
    }

    @Override
    public boolean isHeld() {
      return equals(held.get(job));
    }
  }

  /** Takes what makes a store on a fenced database. */
  PostgresCluster(
      PostgresBackend backend, Function<Database, Store> stores, RandomGenerator random) {
    this.backend = backend;
    this.stores = stores;
    this.random = random;
    database = new Database(backend);
    process = random.nextLong();
    backend.withEachWrite = this::showLife;
  }

  /**
   * Has any write keep the leases. On a slow database a renewal can wait behind this process's
   * other writes for longer than they last, and the links would then move back and forth.
   */
  private void showLife(Tables tables) throws SQLException {
    long now = System.nanoTime();
    if (now - shownAt > LeaseTable.LIFE.toNanos() / 6) {
      leases(tables).extend();
      shownAt = now;
    }
  }

  private LeaseTable leases(Tables tables) {
    return new LeaseTable(tables.sql, process, random);
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public Optional<Lease> held(String job) {
    return Optional.ofNullable(held.get(job));
  }

  @Override
  public synchronized Lease seize(String job) {
    var lease = new Held(job, database.write(tables -> leases(tables).seize(job)));
    held.put(job, lease);
    return lease;
  }

  /** It is not synced: if the server loses it, all leases start over. */
  @Override
  public synchronized Map<String, String> renew(Claims claims) {
    LeaseTable.Renewal renewal = database.writeUnsynced(tables -> leases(tables).renew(claims));
    held.values().removeIf(lease -> !Objects.equals(renewal.tokens().get(lease.job), lease.token));
    renewal.tokens().forEach((job, token) -> held.computeIfAbsent(job, it -> new Held(it, token)));
    isAlone = renewal.isAlone();
    return renewal.othersNotes();
  }

  @Override
  public void follow() {
    long start = System.nanoTime();
    if (!isAlone || start - followedAt >= PAUSE_ALONE || backend.failure().isPresent()) {
      backend.follow();
      followedAt = start;
    }
  }

  @Override
  public void requireInTouch() {
    Optional<String> failure = backend.failure();
    if (failure.isPresent() || System.nanoTime() - followedAt > LeaseTable.LIFE.toNanos()) {
      throw new FederationException(
          FederationException.Reason.STORE_FAILING, failure.orElse("the database does not answer"));
    }
  }

  @Override
  public void onTrustChange(Runnable listener) {
    backend.onTrustChange(listener);
  }

  @Override
  public void onUnheardChanges(Runnable listener) {
    backend.afterWrites(
        changes -> {
          if (changes.anything) {
            listener.run();
          }
        });
  }

  @Override
  public boolean wasRestored() {
    return backend.feed.wasRestored();
  }

  @Override
  public synchronized void leave() {
    held.clear();
    try {
      database.change(tables -> leases(tables).leave());
    } catch (FederationException e) {
      // They run out by themselves.
    }
  }
}
