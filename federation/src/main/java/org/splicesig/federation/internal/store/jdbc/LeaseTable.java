package org.splicesig.federation.internal.store.jdbc;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.splicesig.federation.internal.store.Cluster;

/**
 * The processes that are alive, by the database's clock, and which has each job. A lease lasts as
 * long as its process's row, and has a token of its own, which its holder's writes must match.
 */
final class LeaseTable {
  /** Well above how long a stalled writer can keep the others from renewing. */
  static final Duration LIFE = Duration.ofSeconds(12);

  /** The tokens of this process's leases, and the notes on the others', by job. */
  record Renewal(Map<String, Long> tokens, Map<String, String> othersNotes, boolean isAlone) {}

  private record Row(String job, long process, long token, boolean isSeized, String note) {}

  private final Sql sql;
  private final long process;
  private final RandomGenerator random;

  LeaseTable(Sql sql, long process, RandomGenerator random) {
    this.sql = sql;
    this.process = process;
    this.random = random;
  }

  static long alive(Sql sql) throws SQLException {
    return sql.number("SELECT count(*) FROM process WHERE expires > clock_timestamp()");
  }

  boolean holds(String job, long token) throws SQLException {
    return sql.number("SELECT 1 FROM lease WHERE job = ? AND token = ?", job, token) == 1;
  }

  long seize(String job) throws SQLException {
    stayAlive("process.fit", true);
    sql.update("DELETE FROM lease WHERE job = ?", job);
    return take(job, /* isSeized= */ true);
  }

  private long take(String job, boolean isSeized) throws SQLException {
    long token = random.nextLong();
    sql.queue("INSERT INTO lease VALUES (?, ?, ?, ?, '')", job, process, token, isSeized);
    return token;
  }

  private void stayAlive(String fitness, boolean isFit) throws SQLException {
    sql.update(
        "INSERT INTO process VALUES (?, ?, clock_timestamp() + ? * interval '1 second')"
            + " ON CONFLICT (id) DO UPDATE SET expires = excluded.expires, fit = "
            + fitness,
        process,
        isFit,
        LIFE.toSeconds());
  }

  /** Has this process's leases last, unless another has already found them to have run out. */
  void extend() throws SQLException {
    sql.update(
        "UPDATE process SET expires = clock_timestamp() + ? * interval '1 second' WHERE id = ?",
        LIFE.toSeconds(),
        process);
  }

  Renewal renew(Cluster.Claims claims) throws SQLException {
    stayAlive("excluded.fit", claims.isFit());
    sql.update("DELETE FROM process WHERE expires <= clock_timestamp()");
    List<Boolean> fitness = sql.list(row -> row.getBoolean(1), "SELECT fit FROM process");
    int fit = Collections.frequency(fitness, true);
    int sharers = fit == 0 ? fitness.size() : claims.isFit() ? fit : 0;

    Map<String, Row> own = new HashMap<>();
    Map<String, String> others = new HashMap<>();
    for (Row row :
        sql.list(LeaseTable::read, "SELECT job, process, token, seized, note FROM lease")) {
      if (row.process == process) {
        own.put(row.job, row);
      } else {
        others.put(row.job, row.note);
      }
    }
    Map<String, Long> tokens = new HashMap<>();
    for (Set<String> jobs : claims.kinds()) {
      int share = sharers == 0 ? 0 : IntMath.divide(jobs.size(), sharers, RoundingMode.CEILING);
      Iterable<String> free = Sets.difference(jobs, Sets.union(own.keySet(), others.keySet()));
      for (String job :
          Iterables.limit(Iterables.concat(Sets.intersection(jobs, own.keySet()), free), share)) {
        Row had = own.get(job);
        tokens.put(job, had != null ? had.token : take(job, /* isSeized= */ false));
      }
    }
    for (Row row : own.values()) {
      String note = claims.notes().getOrDefault(row.job, "");
      if (row.isSeized) {
        tokens.put(row.job, row.token);
      }
      if (!tokens.containsKey(row.job)) {
        sql.queue("DELETE FROM lease WHERE job = ?", row.job);
      } else if (!note.equals(row.note)) {
        sql.queue("UPDATE lease SET note = ? WHERE job = ?", note, row.job);
      }
    }
    return new Renewal(tokens, others, fitness.size() == 1);
  }

  void leave() throws SQLException {
    sql.update("DELETE FROM process WHERE id = ?", process);
  }

  private static Row read(ResultSet row) throws SQLException {
    return new Row(
        row.getString(1), row.getLong(2), row.getLong(3), row.getBoolean(4), row.getString(5));
  }
}
