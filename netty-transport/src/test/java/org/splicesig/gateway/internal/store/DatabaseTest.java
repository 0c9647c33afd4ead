package org.splicesig.gateway.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.Cutter;
import org.splicesig.KeyId;
import org.splicesig.MerkleSigner;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SigningKey;
import org.splicesig.gateway.Site;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.config.FederationSettings;
import org.splicesig.gateway.internal.federation.Host;
import org.splicesig.gateway.internal.federation.Services;
import org.sqlite.ProgressHandler;

class DatabaseTest {
  private static final SigningKey KEY = SigningKey.generate(Algorithm.ML_DSA_65);

  @TempDir Path dir;
  private Path file;
  private Instant now = Instant.parse("2026-01-01T00:00:00Z");

  @BeforeEach
  void makeAnEmptyFile() throws IOException {
    file =
        Files.createFile(Files.createDirectory(dir.resolve("odd ?name#=%20é")).resolve("store.db"));
  }

  private Database open() throws IOException {
    return new Database(file, () -> now, new SecureRandom(), Database.Disk.REAL);
  }

  private Sql connect() throws SQLException {
    return new Sql(DriverManager.getConnection("jdbc:sqlite:" + file.toUri()));
  }

  private static Cutter bundle(int messages, int conversations) {
    try (SignQueue queue = MerkleSigner.builder("a", KEY).maxBatch(messages).start()) {
      List<Outgoing> all =
          IntStream.range(0, messages)
              .mapToObj(i -> Outgoing.of(Message.of(new byte[8], "c" + i % conversations)))
              .toList();
      return Cutter.ofWellFormed(
          queue.submitAll(all).toCompletableFuture().join().bundles().get(0));
    }
  }

  private static long rows(Database database, String table) {
    return database.read(tables -> tables.sql.number("SELECT count(*) FROM " + table));
  }

  @Test
  void identitiesAreFoundInTheLogAndInTheIndexAfterARestart() throws Exception {
    List<Cutter> bundles =
        List.of(bundle(Identities.MAX_LOGGED - 1, 1), bundle(2, 1), bundle(3, 1));
    for (int count = 1; count <= bundles.size(); count++) {
      try (Database database = open()) {
        for (int i = 0; i < count; i++) {
          Cutter bundle = bundles.get(i);
          int published = database.write(tables -> tables.conversations.publish(bundle));
          assertThat(published).isEqualTo(i == count - 1 ? bundle.messages().size() : 0);
        }
        assertThat(rows(database, "identity"))
            .isEqualTo(count == 1 ? 0 : Identities.MAX_LOGGED + 1);
      }
    }
  }

  @Test
  void aTransactionThatFailsLeavesNoIdentityBehind() throws Exception {
    Cutter bundle = bundle(3, 1);
    try (Database database = open()) {
      assertThatThrownBy(
              () ->
                  database.change(
                      tables -> {
                        tables.conversations.publish(bundle);
                        throw new IllegalStateException("half done");
                      }))
          .hasMessage("half done");
      assertThat(database.<Integer>write(tables -> tables.conversations.publish(bundle)))
          .isEqualTo(3);
    }
  }

  @Test
  void aFullDiskFailsTheWholeWriteAndNoOther() throws Exception {
    Cutter bundle = bundle(5000, 1);
    try (Database database = open()) {
      database.change(tables -> tables.sql.script("PRAGMA max_page_count = 60"));
      assertThatThrownBy(() -> database.change(tables -> tables.conversations.publish(bundle)))
          .isInstanceOf(StoreException.class);
      assertThat(database.failure().orElseThrow()).contains("SQLITE_FULL");
      assertThat(rows(database, "run")).isZero();
      database.probe();
      assertThat(database.failure()).isEmpty();
      assertThat(database.<Integer>write(tables -> tables.conversations.publish(bundle)))
          .isEqualTo(5000);
    }
  }

  @Test
  void aFrameIsKeptForItsDaysFromWhenItIsAcknowledgedAndForEverUntilThen() throws Exception {
    Files.writeString(dir.resolve("c.toml"), "origin = 'a'");
    FederationSettings settings = Config.read(dir.resolve("c.toml")).federation();
    try (Database database = open()) {
      database.change(tables -> tables.outbox.append("b", bundle(1, 1).bundle(0), null));
      List<Long> kept = new ArrayList<>();
      for (int days : new int[] {100, 6, 2}) {
        now = now.plus(Duration.ofDays(days));
        database.change(
            tables -> {
              tables.retention.step(settings, dropped -> {});
              tables.outbox.acknowledge("b", 1);
            });
        kept.add(rows(database, "outbox"));
      }
      assertThat(kept).containsExactly(1L, 1L, 0L);
    }
  }

  @Test
  void aPageCountsItsRootSignatures() throws Exception {
    Cutter bundle = bundle(2000, 1);
    try (Database database = open()) {
      database.change(
          tables -> {
            for (int i = 0; i < 2000; i++) {
              tables.conversations.publishOwn(bundle, new int[] {i});
            }
          });
      List<Conversations.Run> page =
          database.read(tables -> tables.conversations.after("c0", 0, 10_000));
      assertThat(page.stream().mapToLong(run -> run.rootSignature().size()).sum())
          .isBetween(1L, (long) Conversations.PAGE_BYTES);
    }
  }

  /**
   * Steps of SQLite's machine stand in for time: they must not grow with what a peer has piled up.
   */
  @Test
  void whatIsSetAsideOrWaitsElsewhereAddsNothingToTheRegularQueries() throws Exception {
    Files.writeString(dir.resolve("c.toml"), "origin = 'a'\nfederation.retain_days = 1");
    FederationSettings settings = Config.read(dir.resolve("c.toml")).federation();
    try (Database database = open()) {
      database.change(
          tables -> {
            tables.inbox.setLastId("a", ByteString.copyFromUtf8("id"));
            tables.inbox.add("a", bundle(4000, 4000), IntStream.range(0, 4000).toArray());
            for (int id = 1; id <= 3000; id++) {
              tables.inbox.setAside(
                  id,
                  List.of(Inbox.State.UNKNOWN_KEY, Inbox.State.REVOKED, Inbox.State.SUPERSEDED)
                      .get(id % 3));
            }
          });
      var steps = new AtomicInteger();
      database.change(
          tables -> {
            ProgressHandler.setHandler(
                tables.sql.connection,
                1,
                new ProgressHandler() {
                  @Override
                  protected int progress() {
                    steps.incrementAndGet();
                    return 0;
                  }
                });
            assertThat(tables.retention.step(settings, dropped -> {})).isFalse();
            assertThat(tables.inbox.backlog("a").setAside()).isEqualTo(3000);
            assertThat(tables.inbox.release("a", new KeyId(7))).isEmpty();
            assertThat(tables.inbox.newest("a")).isEqualTo(4000);
            assertThat(tables.inbox.peers("c3999")).containsExactly("a");
            assertThat(tables.inbox.waiting("a", "c3999", 10)).hasSize(1);
            assertThat(tables.inbox.waiting("a", 4000, 1)).hasSize(1);
            tables.inbox.remove(1);
            assertThat(tables.inbox.backlog("a").setAside()).isEqualTo(2999);
            ProgressHandler.clearHandler(tables.sql.connection);
          });
      assertThat(steps.get()).isBetween(1, 2000);
    }
  }

  @Test
  void aRootSignatureIsStoredOnceAndGoesWithTheLastThatNeedsIt() throws Exception {
    Files.writeString(dir.resolve("c.toml"), "origin = 'a'\nfederation.retain_days = 1");
    FederationSettings settings = Config.read(dir.resolve("c.toml")).federation();
    Cutter bundle = bundle(500, 100);
    var id = new Receipts.Key("00", "id");
    try (Database database = open()) {
      database.change(
          tables -> {
            tables.conversations.publish(bundle);
            tables.receipts.add(
                Map.of(id, Receipts.Receipt.of(ByteString.copyFromUtf8("f"), bundle.cut(7))));
          });
      assertThat(List.of(rows(database, "run"), rows(database, "root"))).containsExactly(100L, 1L);

      now = now.plus(Duration.ofDays(2));
      database.change(tables -> tables.retention.step(settings, dropped -> {}));
      assertThat(rows(database, "run")).isZero();
      assertThat(
              database
                  .read(tables -> tables.receipts.find(id))
                  .orElseThrow()
                  .reply(bundle.messages().get(7)))
          .isEqualTo(bundle.cut(7));

      now = now.plus(Duration.ofDays(30));
      database.change(tables -> tables.retention.step(settings, dropped -> {}));
      assertThat(List.of(rows(database, "receipt"), rows(database, "root"))).containsOnly(0L);
    }
  }

  @Test
  void aMigrationIsWholeOrNothingAndAnEarlierReleaseRefusesItsResult() throws Exception {
    try (Database database = open()) {
      database.change(tables -> tables.conversations.publish(bundle(3, 3)));
    }
    Function<String, List<String>> later =
        script -> Stream.concat(Schema.SCRIPTS.stream(), Stream.of(script)).toList();
    try (Sql sql = connect()) {
      assertThatThrownBy(() -> Schema.migrate(sql, later.apply("DELETE FROM run; SELECT nonsense")))
          .isInstanceOf(SQLException.class);
    }
    open().close();
    try (Sql sql = connect()) {
      Schema.migrate(sql, later.apply("ALTER TABLE run ADD COLUMN more INTEGER DEFAULT 5"));
      assertThat(sql.number("SELECT sum(more) FROM run")).isEqualTo(15);
    }
    assertThatThrownBy(this::open)
        .isInstanceOf(IOException.class)
        .hasMessageContaining("this release reads up to");
  }

  /** Stores that have run a script never run it again: add a script, its hash, and a sample. */
  @Test
  void noReleasedScriptHasBeenEdited() {
    assertThat(Schema.SCRIPTS)
        .map(script -> Hashing.sha256().hashString(script.replace("\r", ""), UTF_8).toString())
        .containsExactly("155898156be3e924e553bdcd93cc68eaaebbdca9b2342b3a22df21c8fcad08b8");
  }

  @Test
  void aStoreThatHasFilledTheDiskTakesMoreOnceItHasRoomInside() throws Exception {
    Path settings = file.resolveSibling("splicesig.toml");
    Files.writeString(settings, Site.settings("federation.min_free_bytes = 1_000_000"));
    var fullDisk =
        (Host)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Host.class},
                (host, freeBytes, none) -> 900_000L);
    try (Database database = open()) {
      var services =
          new Services(Config.read(settings).federation(), database, fullDisk, null, () -> 0);
      database.change(tables -> tables.sql.update("INSERT INTO probe VALUES (zeroblob(200000))"));
      assertThat(services.diskTrouble()).isPresent();

      database.change(tables -> tables.sql.update("DELETE FROM probe"));
      assertThat(services.diskTrouble()).isEmpty();
    }
  }

  @Test
  void anotherFileIsRefusedAndLeftAlone() throws Exception {
    try (Sql sql = connect()) {
      sql.script("CREATE TABLE mine (x)");
    }
    byte[] before = Files.readAllBytes(file);
    assertThatThrownBy(this::open).hasMessageContaining("not a gateway's store");
    assertThat(file).hasBinaryContent(before);
    Files.writeString(file, "text ".repeat(100));
    assertThatThrownBy(this::open)
        .isInstanceOf(IOException.class)
        .hasMessageContaining("not a database");
  }
}
