package org.splicesig.federation.internal.store.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;

/** What the compatibility samples need of a stopped gateway's store, and no route gives. */
public final class StoreFile {
  private StoreFile() {}

  /** Does now what the store does after 32,768 messages, which would make a sample large. */
  public static void indexIdentities(Path file) throws SQLException {
    try (Sql sql = connect(file)) {
      new IdentityTable(sql, new Random(0)).index();
    }
  }

  /** Returns the first column of a query. */
  public static List<String> query(Path file, String query) throws SQLException {
    try (Sql sql = connect(file)) {
      return sql.list(row -> row.getString(1), query);
    }
  }

  /** Returns every byte of a store and its log, a character for each. */
  public static String text(Path file) throws IOException {
    Path log = file.resolveSibling(file.getFileName() + "-wal");
    return Files.readString(file, ISO_8859_1)
        + (Files.exists(log) ? Files.readString(log, ISO_8859_1) : "");
  }

  /** Migrates it as the next release might. */
  public static void makeLater(Path file) throws SQLException {
    try (Sql sql = connect(file)) {
      sql.script("CREATE TABLE later (x); PRAGMA user_version = " + (Schema.SCRIPTS.size() + 1));
    }
  }

  private static Sql connect(Path file) throws SQLException {
    return new Sql(DriverManager.getConnection("jdbc:sqlite:" + file.toUri()));
  }
}
