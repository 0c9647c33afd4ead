package org.splicesig.federation.internal.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;

/** Makes a store, and brings an older one up to date, all the way or not at all. */
final class Schema {
  /** "spsg", which tells a store from any other SQLite file. */
  private static final int APPLICATION_ID = 0x73707367;

  /** Script n takes a store from version n to n + 1. A released script never changes. */
  static final List<String> SCRIPTS =
      List.of(script("1.sql"), script("2.sql"), script("3.sql"), script("4.sql"));

  private Schema() {}

  static String script(String name) {
    try {
      return Resources.toString(Resources.getResource(Schema.class, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void migrate(Sql sql, List<String> scripts) throws SQLException {
    long version = sql.number("SELECT user_version FROM pragma_user_version");
    boolean blank = version == 0 && sql.number("SELECT count(*) FROM sqlite_schema") == 0;
    if (!blank
        && (version < 1
            || sql.number("SELECT application_id FROM pragma_application_id") != APPLICATION_ID)) {
      throw new SQLException("it is not a node's store");
    }
    if (version > scripts.size()) {
      throw new SQLException(
          "a later release wrote it: it has version %s, and this release reads up to %s"
              .formatted(version, scripts.size()));
    }
    if (blank) {
      sql.script("PRAGMA auto_vacuum = INCREMENTAL"); // It must come before the first table.
    }
    if (version < scripts.size()) {
      // A store that stopped halfway would open in neither release.
      sql.connection().setAutoCommit(false);
      for (String script : scripts.subList((int) version, scripts.size())) {
        sql.script(script);
      }
      sql.script(
          "PRAGMA application_id = %s; PRAGMA user_version = %s"
              .formatted(APPLICATION_ID, scripts.size()));
      sql.connection().setAutoCommit(true);
    }
  }
}
