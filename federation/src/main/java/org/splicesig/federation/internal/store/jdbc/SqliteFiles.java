package org.splicesig.federation.internal.store.jdbc;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteOpenMode;

/** What is particular to SQLite: its file, its settings and its write-ahead log. */
public final class SqliteFiles {
  private static final String WAIT_FOR_LOCKS = "PRAGMA busy_timeout = 10000;";

  private SqliteFiles() {}

  /** Returns connections to a file. One that is missing is made, for its owner alone. */
  public static DataSource open(Path file) throws IOException {
    SqliteLibrary.load(file);
    // Closing a file drops this process's locks on it, so one that SQLite may have is not opened.
    if (Files.notExists(file)) {
      if (isPosix(file)) {
        Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      } else {
        Files.createFile(file);
      }
    }
    return existing(file);
  }

  private static DataSource existing(Path file) {
    var config = new SQLiteConfig();
    config.resetOpenMode(SQLiteOpenMode.CREATE);
    var source = new SQLiteDataSource(config);
    // As a URI, so that a "?" in the path is not taken for options.
    source.setUrl("jdbc:sqlite:" + file.toUri());
    return source;
  }

  static Path fileOf(DataSource source) throws IOException {
    try (var sql = new Sql(source.getConnection())) {

      String file = sql.list(row -> row.getString("file"), "PRAGMA database_list").get(0);
      if (file.isEmpty()) {
        throw new IOException("a node's store must be a file, since it has several connections");
      }
      return Path.of(file);
    } catch (SQLException e) {
      throw new IOException(nameOf(source) + ": " + e.getMessage(), e);
    }
  }

  /** Returns what an error calls a source. Another database's URL may have a password. */
  static String nameOf(DataSource source) {
    return source instanceof SQLiteDataSource sqlite ? sqlite.getUrl() : "the store";
  }

  static Path lockOf(Path file) {
    return Path.of(file + ".lock");
  }

  /**
   * Keeps every other node off a store until the result is closed, or the process ends. The claim
   * is a lock on an empty database beside it, which unlike a {@code FileLock} holds within one
   * process.
   */
  static Sql claim(Path file) throws IOException {
    Path lock = lockOf(file);
    try {
      var sql = new Sql(open(lock).getConnection());
      try {
        sql.script("PRAGMA busy_timeout = 0; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
        return sql;
      } catch (SQLException e) {
        sql.close();
        throw new IOException(file + ": is in use by another node", e);
      }
    } catch (SQLException e) {
      throw new IOException(lock + ": " + e.getMessage(), e);
    }
  }

  static void prepareToRead(Sql sql) throws SQLException {
    sql.script(WAIT_FOR_LOCKS + "PRAGMA cache_size = -2048");
  }

  static void prepareToWrite(Sql sql) throws SQLException {
    var config = sql.connection().unwrap(SQLiteConnection.class).getConnectionConfig();
    config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
    // Or the driver leaves a query open after each insert, and the file cannot be rewritten.
    config.setGetGeneratedKeys(false);
    sql.script(WAIT_FOR_LOCKS + "PRAGMA synchronous = FULL");
    Schema.migrate(sql, Schema.SCRIPTS);
    sql.script(
        """
        PRAGMA journal_mode = WAL;
        PRAGMA fullfsync = ON;
        PRAGMA secure_delete = ON;
        PRAGMA temp_store = MEMORY;
        PRAGMA cache_size = -16384;
        PRAGMA wal_autocheckpoint = 512;
        PRAGMA journal_size_limit = 33554432;
        """);
  }

  /**
   * Returns false if a reader still needs the log. It hardly waits: a backup can read for minutes.
   */
  static boolean emptyLog(Sql sql) throws SQLException {
    sql.script("PRAGMA busy_timeout = 20");
    long busy = sql.number("PRAGMA wal_checkpoint(TRUNCATE)");
    sql.script(WAIT_FOR_LOCKS);
    return busy == 0;
  }

  /** Copies a store, as it stands at one instant, into a new or empty file. It may be in use. */
  public static void copy(Path from, Path to) throws IOException {
    create(
        to,
        partial -> {
          try (var sql = new Sql(existing(from).getConnection())) {
            prepareToRead(sql);
            sql.update("VACUUM INTO ?", partial.toString());
          } catch (SQLException e) {
            throw new IOException(from + ": cannot be copied: " + e.getMessage(), e);
          }
        });
  }

  interface Filler {
    void fill(Path empty) throws IOException;
  }

  /**
   * Makes a store under another name first, since a node would take a part of one for an empty
   * store.
   */
  static void create(Path to, Filler filler) throws IOException {
    if (Files.exists(to) && Files.size(to) > 0) {
      throw new IOException(to + ": already exists; a backup overwrites nothing");
    }
    SqliteLibrary.load(to);
    Path folder = to.toAbsolutePath().resolveSibling("");
    Path partial = Files.createTempFile(folder, to.getFileName() + ".", ".incomplete");
    try {
      filler.fill(partial);
      sync(partial, StandardOpenOption.WRITE);
      Files.move(partial, to, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
    if (isPosix(folder)) {
      sync(folder, StandardOpenOption.READ);
    }
  }

  private static void sync(Path path, StandardOpenOption mode) throws IOException {
    try (FileChannel channel = FileChannel.open(path, mode)) {
      channel.force(true);
    }
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
