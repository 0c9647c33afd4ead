package org.splicesig.benchmarks.federation;

import static java.util.Objects.requireNonNull;

import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.Locale;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Adds up a node's write transactions, from the statement that takes the turn to the commit's end.
 */
final class TurnClock {
  private final LongAdder turns = new LongAdder();
  private final LongAdder roundTrips = new LongAdder();
  private final LongAdder heldNanos = new LongAdder();
  private final LongAdder commitNanos = new LongAdder();

  DataSource watch(DataSource pool) {
    return Reflection.newProxy(
        DataSource.class, (proxy, method, arguments) -> new Borrowed(pool.getConnection()).proxy());
  }

  /** One connection, for one transaction. */
  private final class Borrowed {
    final Connection real;
    boolean hasTurn;
    long since;

    Borrowed(Connection real) {
      this.real = real;
    }

    Connection proxy() {
      return Reflection.newProxy(
          Connection.class,
          (proxy, method, arguments) -> {
            long start = System.nanoTime();
            Object result = call(real, method, arguments);
            if (result instanceof PreparedStatement statement) {
              return watch(statement, String.valueOf(requireNonNull(arguments)[0]));
            } else if (hasTurn && method.getName().equals("commit")) {
              long end = System.nanoTime();
              turns.increment();
              heldNanos.add(end - since);
              commitNanos.add(end - start);
            }
            return result;
          });
    }

    PreparedStatement watch(PreparedStatement statement, String sql) {
      return Reflection.newProxy(
          PreparedStatement.class,
          (proxy, method, arguments) -> {
            if (method.getName().startsWith("execute")) {
              since = hasTurn ? since : System.nanoTime();
              hasTurn |= sql.contains("take_turn");
              roundTrips.add(hasTurn ? 1 : 0);
            }
            return call(statement, method, arguments);
          });
    }
  }

  private static @Nullable Object call(
      Object target, Method method, @Nullable Object @Nullable [] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }

  void reset() {
    Stream.of(turns, roundTrips, heldNanos, commitNanos).forEach(LongAdder::reset);
  }

  String describe(double batches) {
    return String.format(
        Locale.ROOT,
        "%.1f ms in %.1f turns (%.0f round trips, and %.1f ms of commits)",
        heldNanos.sum() / 1e6 / batches,
        turns.sum() / batches,
        roundTrips.sum() / batches,
        commitNanos.sum() / 1e6 / batches);
  }
}
