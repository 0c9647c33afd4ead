package org.splicesig.federation.internal.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScrubberTest {
  private static final int ROWS = 20_000;

  private Path file;
  private Instant now = Instant.parse("2026-01-01T00:00:00Z");

  @BeforeEach
  void makeAnEmptyFile(@TempDir Path dir) throws IOException {
    file = Files.createFile(dir.resolve("store.db"));
  }

  private Database database;
  private SqliteBackend backend;

  private Scrubber open() throws IOException {
    backend = new SqliteBackend(SqliteFiles.open(file), () -> now, new SecureRandom());
    database = new Database(backend);
    return new Scrubber(backend, () -> now);
  }

  @AfterEach
  void close() {
    backend.close();
  }

  private Sql connect() throws SQLException {
    return new Sql(DriverManager.getConnection("jdbc:sqlite:" + file.toUri()));
  }

  /** Adds runs whose names sort at random, and deletes the older half, which has "gone" in it. */
  private static void fillAndExpire(Sql sql, String row) throws SQLException {
    var random = new Random(1);
    for (int i = 0; i < ROWS; i++) {
      String mark = i < ROWS / 2 ? "<gone>" : "<kept>";
      sql.update(
          "INSERT INTO run VALUES " + row,
          ROWS + i,
          Sql.name(random.nextInt() + mark),
          Sql.name(mark.repeat(1 + random.nextInt(50))));
    }
    sql.update("DELETE FROM run WHERE position >= ? AND position < ?", ROWS, ROWS + ROWS / 2);
  }

  private static void finish(Scrubber scrubber) {
    while (scrubber.step(/* expires= */ true)) {
      // Each step cuts some pages off the file.
    }
  }

  private boolean holds(String text) throws IOException {
    return StoreFile.text(file).contains(text);
  }

  @Test
  void roomComesBackAtOnceAndTheLastCopiesGoWithTheRewrite() throws Exception {
    Scrubber scrubber = open();
    database.change(tables -> fillAndExpire(tables.sql, "(?, ?, 1, 0, 0, 0, 0, NULL, 0, 0, ?, 0)"));
    assertThat(backend.size().spare()).isGreaterThan(1 << 20);
    finish(scrubber);
    assertThat(StoreFile.text(file).length()).isEqualTo(backend.size().used());
    assertThat(holds("<gone>")).as("zeros alone leave some copies").isTrue();

    now = now.plus(Duration.ofMinutes(10));
    finish(scrubber);
    assertThat(holds("<gone>")).isFalse();
    assertThat(database.<Long>read(tables -> tables.sql.number("SELECT count(*) FROM run")))
        .isEqualTo(ROWS / 2);
  }

  @Test
  void aReaderSuchAsABackupOnlyPutsItOff() throws Exception {
    Scrubber scrubber = open();
    try (Sql backup = connect()) {
      database.change(
          tables -> tables.sql.update("INSERT INTO probe VALUES (?)", Sql.name("<gone>")));
      backup.connection().setAutoCommit(false);
      assertThat(backup.number("SELECT count(*) FROM probe")).isOne();
      database.change(tables -> tables.sql.update("DELETE FROM probe"));
      finish(scrubber);
      assertThat(backend.failure()).isEmpty();
      assertThat(holds("<gone>")).isTrue();

      backup.connection().setAutoCommit(true);
      finish(scrubber);
      assertThat(holds("<gone>")).isFalse();
    }
  }

  @Test
  void aStoreOfTheFirstReleaseIsScrubbedAtOnce() throws Exception {
    try (var sample =
        new GZIPInputStream(
            Files.newInputStream(
                Path.of(
                    System.getProperty("splicesig.root"),
                    "src/samples/format-1/a.example/store.db.gz")))) {
      Files.write(file, sample.readAllBytes());
    }
    long runs;
    try (Sql sql = connect()) {
      sql.connection().setAutoCommit(false);
      fillAndExpire(sql, "(?, ?, 1, 0, 0, CAST(x'0a0161' || ? AS BLOB))");
      sql.update("INSERT INTO conversation VALUES (?, 7, 9)", Sql.name("<gone> name"));
      sql.connection().setAutoCommit(true);
      runs = sql.number("SELECT count(*) FROM run");
    }
    long before = Files.size(file);
    finish(open());
    assertThat(holds("<gone>")).isFalse();
    assertThat(Files.size(file)).isLessThan(before * 2 / 3);
    database.change(
        tables -> {
          assertThat(tables.conversations.expired("<gone> name")).isEqualTo(9);
          assertThat(tables.sql.number("SELECT count(*) FROM run")).isEqualTo(runs);
          assertThat(tables.sql.number("PRAGMA auto_vacuum")).isEqualTo(2);
        });
  }
}
