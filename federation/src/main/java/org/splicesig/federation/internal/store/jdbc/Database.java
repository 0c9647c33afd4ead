package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.splicesig.federation.model.FederationException;

/**
 * Runs transactions: writes in turn, and reads side by side, each of which sees the store at one
 * instant. Safe for any thread.
 */
final class Database {
  /** The store's bytes. The {@code spare} ones are filled before it grows. */
  record Size(long used, long spare) {}

  /** A transaction that gives a result. */
  interface Work<T> {
    T run(Tables tables) throws SQLException;
  }

  /** The second half of a transaction, which is given what the first has found. */
  interface Sequel<T> {
    void run(Tables tables, T found) throws SQLException;
  }

  /** A transaction that gives none. */
  interface Change {
    void run(Tables tables) throws SQLException;
  }

  private final Backend backend;
  private final Change fence;

  Database(Backend backend) {
    this(backend, tables -> {});
  }

  private Database(Backend backend, Change fence) {
    this.backend = backend;
    this.fence = fence;
  }

  /** Returns the same database, each of whose writes starts with a check that may throw. */
  Database fencedBy(Change check) {
    return new Database(backend, check);
  }

  <T> T read(Work<T> work) {
    return backend.read(work);
  }

  /** Reads as {@link #read} does, after the check that a write starts with. */
  <T> T readFenced(Work<T> work) {
    return backend.read(fenced(work));
  }

  /** Returns once the transaction is on the disk. */
  <T> T write(Work<T> work) {
    return write(/* sync= */ true, work);
  }

  /** Writes as {@link #write} does, with no result. */
  void change(Change change) {
    write(
        tables -> {
          change.run(tables);
          return true;
        });
  }

  /**
   * Writes unless {@code check}, which only reads, refuses, and returns what that has found. Unlike
   * a failure, a refusal does not cost the connection.
   */
  <T> T writeIf(Work<T> check, Sequel<T> change) {
    return this.<Supplier<T>>write(
            tables -> {
              T found;
              try {
                found = check.run(tables);
              } catch (FederationException refusal) {
                return () -> {
                  throw refusal;
                };
              }
              change.run(tables, found);
              return () -> found;
            })
        .get();
  }

  /** Writes what a loss of power may undo at no cost, and so waits for no sync. */
  <T> T writeUnsynced(Work<T> work) {
    return write(/* sync= */ false, work);
  }

  private <T> T write(boolean sync, Work<T> work) {
    return backend.write(sync, fenced(work));
  }

  private <T> Work<T> fenced(Work<T> work) {
    return tables -> {
      fence.run(tables);
      return work.run(tables);
    };
  }

  void afterWrites(Consumer<Changes> listener) {
    backend.afterWrites(listener);
  }
}
