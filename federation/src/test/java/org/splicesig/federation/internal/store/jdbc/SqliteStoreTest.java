package org.splicesig.federation.internal.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import com.google.protobuf.StringValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Cutter;
import org.splicesig.KeyId;
import org.splicesig.SignatureParts;
import org.splicesig.SignedMessage;
import org.splicesig.federation.HookedSource;
import org.splicesig.federation.internal.store.Conversations;
import org.splicesig.federation.internal.store.Outboxes;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.store.StoreContractTest;
import org.splicesig.federation.internal.store.StoreLimits;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.federation.internal.wire.OutboxPlace;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.FederationException;
import org.sqlite.ProgressHandler;

/** The contract on SQLite, and what only its tables can show. */
class SqliteStoreTest extends StoreContractTest {
  @TempDir Path dir;
  private HookedSource source;
  private SqliteBackend backend;

  private Path file() throws IOException {
    return Files.createDirectories(dir.resolve("odd ?name#=%20é")).resolve("store.db");
  }

  @Override
  protected Store open() throws IOException {
    source = new HookedSource(file());
    return new JdbcStore(source, "", limits, () -> now, new SecureRandom());
  }

  @Override
  protected void failNextCommit(boolean saved) {
    source.writes =
        commit -> {
          source.writes = HookedSource.Commit::run;
          if (saved) {
            commit.run();
          }
          throw new SQLException("disk I/O error");
        };
  }

  @Override
  protected Callable<Store> backUp() throws IOException {
    Path copy = dir.resolve("copy.db");
    SqliteFiles.copy(file(), copy);
    return () -> new JdbcStore(SqliteFiles.open(copy), "", limits, () -> now, new SecureRandom());
  }

  /** Closes the store, and gives its tables to a test. */
  private void withTables(ThrowingConsumer<Database> test) throws IOException {
    store.close();
    backend = new SqliteBackend(SqliteFiles.open(file()), () -> now, new SecureRandom());
    var database = new Database(backend);
    try {
      test.accept(database);
    } finally {
      backend.close();
    }
  }

  private Sql connect() throws IOException, SQLException {
    return new Sql(DriverManager.getConnection("jdbc:sqlite:" + file().toUri()));
  }

  private static Cutter bundle(int messages, int conversations) {
    List<Draft> drafts =
        IntStream.range(0, messages)
            .mapToObj(i -> draft("c" + i % conversations, "8 bytes."))
            .toList();
    return Cutter.ofWellFormed(sign("a", drafts).bundles().get(0));
  }

  private long rows(String table) throws Exception {
    return Long.parseLong(StoreFile.query(file(), "SELECT count(*) FROM " + table).get(0));
  }

  @Test
  void identitiesAreFoundInTheLogAndInTheIndexAfterARestart() throws Exception {
    Cutter many = bundle(RecentHashes.USUALLY_HELD + 2000, 1);
    receive("b", many);
    assertThat(settle("b", Store.Outcome.VALID) + settle("b", Store.Outcome.VALID))
        .isEqualTo(many.messages().size());
    maintain();
    assertThat(rows("identity")).isBetween(1000L, 1200L);

    reopen();
    receive("b", many);
    assertThat(settle("b", Store.Outcome.VALID) + settle("b", Store.Outcome.VALID)).isZero();
    assertThat(store.inboxTotals("b").messages()).isZero();
  }

  @Test
  void idsAreFoundInMemoryAndInTheIndexAfterARestartUntilTheyExpire() throws Exception {
    limits = limits(1 << 20, Optional.of(Duration.ofDays(1)));
    reopen();
    Draft[] early =
        IntStream.range(0, 200)
            .mapToObj(i -> draft("r", "early").withId("early" + i))
            .toArray(Draft[]::new);
    Draft[] late =
        IntStream.range(0, RecentHashes.USUALLY_HELD + 2000)
            .mapToObj(i -> draft("r", "late").withId("late" + i))
            .toArray(Draft[]::new);
    List<SignedMessage> answers = List.copyOf(((Store.Accepted) send(early)).messages());
    now = now.plus(Duration.ofDays(30)).plusSeconds(86_000);
    maintain();
    assertThat(send(late)).isInstanceOf(Store.Accepted.class);
    maintain();
    assertThat(rows("receipt_index")).isBetween(1000L, 1200L);

    reopen();
    assertThat(((Store.Accepted) send(early)).messages()).isEqualTo(answers);
    assertThat(send(late)).isInstanceOf(Store.Accepted.class);
    assertThat(rows("receipt")).isEqualTo(early.length + late.length);

    now = now.plusSeconds(1000);
    maintain();
    maintain();
    assertThat(rows("receipt")).isEqualTo(late.length);
    assertThat(
            StoreFile.query(
                file(),
                "SELECT name FROM receipt_index WHERE position NOT IN (SELECT position FROM receipt)"))
        .isEmpty();
    assertThat(((Store.Accepted) send(early)).messages()).doesNotContainAnyElementsOf(answers);
    assertThat(send(early)).isInstanceOf(Store.Accepted.class);
    assertThat(rows("receipt")).isEqualTo(early.length + late.length);
  }

  @Test
  void noWriteIndexesManyMoreIdentitiesThanItAddsAndTheLogLosesNone() throws Exception {
    var random = new Random(1);
    List<IdentityTable.Identity> all =
        Stream.generate(() -> new IdentityTable.Identity(random.nextLong(), random.nextLong()))
            .limit(3L * RecentHashes.MAX_HELD)
            .toList();
    long[] indexed = {0};
    int[] added = {0};
    // Each part follows a restart.
    for (List<IdentityTable.Identity> part : Lists.partition(all, 200_000)) {
      withTables(
          database -> {
            for (List<IdentityTable.Identity> some : Lists.partition(part, 20_000)) {
              added[0] += some.size();
              database.change(tables -> tables.identities.add(some, added[0]));
              long total =
                  database.read(tables -> tables.sql.number("SELECT count(*) FROM identity"));
              assertThat(total - indexed[0]).isLessThan(22_000);
              indexed[0] = total;
            }
          });
    }
    assertThat(all.size() - indexed[0]).isLessThanOrEqualTo(RecentHashes.MAX_HELD);
    assertThat(rows("identity_log")).isLessThan(2L * RecentHashes.MAX_HELD / 20_000 + 4);
    withTables(
        database -> {
          assertThat(
                  database.<Set<IdentityTable.Identity>>write(
                      tables -> tables.identities.unknown(all)))
              .isEmpty();
          for (int i = 0; i < all.size(); i += 9973) {
            IdentityTable.Identity identity = all.get(i);
            assertThat(database.<OptionalLong>write(tables -> tables.identities.find(identity)))
                .hasValue(i + 1);
            assertThat(database.<Long>read(tables -> tables.identities.position(identity)))
                .isEqualTo(i + 1);
          }
        });
  }

  @Test
  void aTransactionThatThrowsLeavesNoIdentityBehind() throws Exception {
    Cutter bundle = bundle(3, 1);
    withTables(
        database -> {
          assertThatThrownBy(
                  () ->
                      database.change(
                          tables -> {
                            tables
                                .runs
                                .addReceived(
                                    bundle,
                                    IntStream.range(0, bundle.messages().size()).toArray(),
                                    StoredRun.Form.SIGNED,
                                    0,
                                    tables.runs.lookAhead(List.of(bundle)))
                                .orElseThrow()
                                .count();
                            throw new IllegalStateException("half done");
                          }))
              .hasMessage("half done");
          assertThat(
                  database.<Integer>write(
                      tables ->
                          tables
                              .runs
                              .addReceived(
                                  bundle,
                                  IntStream.range(0, bundle.messages().size()).toArray(),
                                  StoredRun.Form.SIGNED,
                                  0,
                                  tables.runs.lookAhead(List.of(bundle)))
                              .orElseThrow()
                              .count()))
              .isEqualTo(3);
        });
  }

  @Test
  void aFullDiskFailsTheWholeWriteAndNoOther() throws Exception {
    Cutter bundle = bundle(5000, 1);
    withTables(
        database -> {
          database.change(tables -> tables.sql.script("PRAGMA max_page_count = 110"));
          assertFails(
              () ->
                  database.change(
                      tables ->
                          tables
                              .runs
                              .addReceived(
                                  bundle,
                                  IntStream.range(0, bundle.messages().size()).toArray(),
                                  StoredRun.Form.SIGNED,
                                  0,
                                  tables.runs.lookAhead(List.of(bundle)))
                              .orElseThrow()
                              .count()),
              FederationException.Reason.STORE_FAILING);
          assertThat(backend.failure().orElseThrow()).contains("SQLITE_FULL");
          assertThat(rows("run")).isZero();

          backend.probe();
          assertThat(backend.failure()).isEmpty();
          assertThat(
                  database.<Integer>write(
                      tables ->
                          tables
                              .runs
                              .addReceived(
                                  bundle,
                                  IntStream.range(0, bundle.messages().size()).toArray(),
                                  StoredRun.Form.SIGNED,
                                  0,
                                  tables.runs.lookAhead(List.of(bundle)))
                              .orElseThrow()
                              .count()))
              .isEqualTo(5000);
        });
  }

  @Test
  void readersHaveAConnectionEach() throws Exception {
    var together = new CountDownLatch(4);
    source.reads =
        commit -> {
          together.countDown();
          Uninterruptibles.awaitUninterruptibly(together);
          commit.run();
        };
    Supplier<Integer> read = () -> store.conversations().count(Selection.of("r"), OLDEST, 1);

    List<CompletableFuture<Integer>> reads =
        Stream.generate(() -> CompletableFuture.supplyAsync(read, task -> new Thread(task).start()))
            .limit(4)
            .toList();

    assertThat(reads).map(CompletableFuture::join).containsOnly(0);
  }

  @Test
  void aPageCountsItsRootSignatures() throws Exception {
    Cutter small = bundle(200, 1);
    var random = new Random(1);
    for (int i = 0; i < 200; i++) {
      byte[] largest = new byte[65_536];
      random.nextBytes(largest);
      SignedMessage one = small.cut(i);
      byte[] padded = SignatureParts.join(SignatureParts.of(one).proof(), largest);
      receive("b", Cutter.of(SignedMessage.of("a", one.message(), padded)));
      settle("b", Store.Outcome.VALID);
    }

    assertThat(store.conversations().read(Selection.of("c0"), OLDEST, 10_000).runs())
        .hasSize(Conversations.PAGE_BYTES / 65_536);
  }

  /**
   * Steps of SQLite's machine stand in for time: they must not grow with what a peer has piled up.
   */
  @Test
  void whatIsSetAsideOrWaitsElsewhereAddsNothingToTheRegularQueries() throws Exception {
    receive("a", bundle(4000, 4000));
    List<InboxTable.State> aside =
        List.of(
            InboxTable.State.UNKNOWN_KEY, InboxTable.State.REVOKED, InboxTable.State.SUPERSEDED);
    var steps = new AtomicInteger();
    Database.Change queries =
        tables -> {
          for (int id = 1; id <= 3000; id++) {
            tables.inbox.setAside(id, aside.get(id % 3));
          }
          ProgressHandler.setHandler(tables.sql.connection(), 1, counting(steps));
          StoreLimits aDay = limits(1 << 30, Optional.of(Duration.ofDays(1)));
          assertThat(tables.retention.step(aDay, routing, dropped -> {})).isFalse();
          assertThat(tables.inbox.totals("a").setAside()).isEqualTo(3000);
          assertThat(tables.inbox.hasExcess("a", 1)).isFalse();
          assertThat(tables.inbox.release("a", new KeyId(7))).isFalse();
          assertThat(tables.inbox.newest("a")).isEqualTo(4000);
          assertThat(tables.inbox.peers(Selection.of("c3999"))).containsExactly("a");
          assertThat(tables.inbox.waiting("a", Selection.of("c3999"), 10)).hasSize(1);
          assertThat(tables.inbox.waiting("a", 4000, 1)).hasSize(1);
          tables.inbox.remove(1);
          assertThat(tables.inbox.totals("a").setAside()).isEqualTo(2999);
          ProgressHandler.clearHandler(tables.sql.connection());
        };
    withTables(database -> database.change(queries));
    assertThat(steps.get()).isBetween(1, 2000);
  }

  @Test
  void aRootSignatureIsStoredOnceAndGoesWithTheLastThatNeedsIt() throws Exception {
    limits = limits(1 << 20, Optional.of(Duration.ofDays(1)));
    reopen();
    Draft withId = draft("r", "1").withId("id");
    var first = (Store.Accepted) send(withId, draft("s", "2"));
    assertThat(List.of(rows("run"), rows("root"))).containsExactly(2L, 1L);

    now = now.plus(Duration.ofDays(2));
    maintain();
    assertThat(rows("run")).isZero();
    assertThat(((Store.Accepted) send(withId)).messages()).containsExactly(first.messages().get(0));

    now = now.plus(Duration.ofDays(30));
    maintain();
    assertThat(List.of(rows("receipt"), rows("root"))).containsOnly(0L);
  }

  @Test
  void aForwardsAudienceGoesWithItAndCanComeBackAndASendsStays() throws Exception {
    limits = limits(1 << 20, Optional.of(Duration.ofDays(1)));
    reopen();
    store
        .outboxes()
        .forward(sign("c", List.of(draft("r", "1"))).bundles(), List.of("b", "c"), routing);
    send(draft("r", "2", "b"));
    peers.removeAll(List.of("b", "c"));
    now = now.plus(Duration.ofDays(2));
    maintain();
    assertThat(rows("audience")).as("a leaf keeps its audience for ever").isEqualTo(1);

    peers.addAll(List.of("b", "c"));
    var sent = (Store.Accepted) send(draft("r", "4", "b", "c"));
    assertThat(store.outboxes().receipts("r", sent.messages().get(0).id()).orElseThrow())
        .containsOnlyKeys("b", "c");
  }

  /** Sends one message to b, so many dispatches to others, and one more to b. */
  private void sendAroundOthers(int dispatches) {
    send(draft("r", "first", "b"));
    send(
        IntStream.range(0, dispatches)
            .mapToObj(i -> draft("r", "", i % 2 == 0 ? "c" : "d"))
            .toArray(Draft[]::new));
    send(draft("r", "last", "b"));
  }

  @Test
  void aPeerCrossesOtherPeersDispatchesInShortTransactionsEitherWay() {
    sendAroundOthers(10_000);
    Outboxes outboxes = store.outboxes();
    var writes = new AtomicInteger();
    source.writes =
        commit -> {
          writes.incrementAndGet();
          commit.run();
        };
    List<Integer> pages = new ArrayList<>();
    OutboxPlace end = OutboxPlace.START;
    for (Outboxes.Page page = outboxes.next("b", end, false);
        !page.end().equals(end);
        page = outboxes.next("b", end, false)) {
      pages.add(page.queued().size());
      end = page.end();
    }
    assertThat(pages).containsExactly(1, 0, 1);

    outboxes.acknowledge("b", end, ByteString.copyFromUtf8("id"), List.of());
    assertThat(writes.getAndSet(0)).isEqualTo(3);
    assertThat(outboxes.totals("b")).isEqualTo(new Outboxes.Totals(0, 0));

    assertThat(outboxes.resume("b", ByteString.EMPTY, Set.of()).after())
        .isEqualTo(OutboxPlace.START);
    assertThat(writes.get()).isEqualTo(3);
    assertThat(outboxes.totals("b").messages()).isEqualTo(2);
  }

  @Test
  void retentionRestsOnceItHasLookedThroughWhatARemovedPeerWasOwed() throws Exception {
    sendAroundOthers(5000);
    peers.remove("b");
    maintain();
    Database.Work<Boolean> step = tables -> tables.retention.step(limits, routing, dropped -> {});
    withTables(
        database -> {
          database.change(tables -> tables.outlets.dropThrough("b", tables.positions.last()));
          for (int i = 0; i < 5; i++) {
            database.write(step);
          }
          assertThat(stepsOf(database, step)).isLessThan(1000);
        });
  }

  @Test
  void aPageBackwardsTakesAsManyStepsAtAnyDepth() throws Exception {
    for (int i = 0; i < 3; i++) {
      // Each message is a run of its own, since its neighbours go to another peer.
      send(
          IntStream.range(0, 12_000)
              .mapToObj(n -> draft("doc/" + n % 3, "", n % 2 == 0 ? "c" : "d"))
              .toArray(Draft[]::new));
    }
    withTables(
        database -> {
          for (Selection stream : List.of(Selection.of("doc/1"), Selection.under("doc/"))) {
            IntUnaryOperator at =
                place ->
                    stepsOf(database, tables -> tables.pages.startOf(stream, place, 50, 1 << 20));
            assertThat(at.applyAsInt(36_000))
                .isLessThan(2 * at.applyAsInt(18_000))
                .isLessThan(8000);
          }
        });
  }

  private static int stepsOf(Database database, Database.Work<?> work) {
    var steps = new AtomicInteger();
    database.change(
        tables -> {
          ProgressHandler.setHandler(tables.sql.connection(), 1, counting(steps));
          work.run(tables);
          ProgressHandler.clearHandler(tables.sql.connection());
        });
    return steps.get();
  }

  private static ProgressHandler counting(AtomicInteger steps) {
    return new ProgressHandler() {
      @Override
      protected int progress() {
        steps.incrementAndGet();
        return 0;
      }
    };
  }

  @Test
  void anUpgradeThatFailsLeavesTheFirstReleaseItsStoreAndOneThatWorksFindsEveryAuthor()
      throws Exception {
    store.close();
    Files.delete(file());
    List<String> origins = Stream.of(1, 15, 16, 127, 128, 253).map("x"::repeat).toList();
    try (Sql sql = connect()) {
      Schema.migrate(sql, Schema.SCRIPTS.subList(0, 1));
      for (String origin : origins) {
        ByteString piece = StringValue.of(origin).toByteString().concat(Sql.name("the rest"));
        sql.update("INSERT INTO run VALUES (NULL, x'72', 1, 0, 1, ?)", piece);
      }
      List<String> failing = Stream.concat(Schema.SCRIPTS.stream(), Stream.of("bad")).toList();
      assertThatThrownBy(() -> Schema.migrate(sql, failing)).isInstanceOf(SQLException.class);
    }
    assertThat(StoreFile.query(file(), "PRAGMA user_version")).containsExactly("1");

    open().close();
    assertThat(
            StoreFile.query(
                file(), "SELECT origin FROM run JOIN author ON id = author ORDER BY position"))
        .isEqualTo(origins);
  }

  @Test
  void aMigrationIsWholeOrNothingAndAnEarlierReleaseRefusesItsResult() throws Exception {
    send(draft("a", "1"), draft("b", "2"), draft("c", "3"));
    store.close();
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
        .startsWith("155898156be3e924e553bdcd93cc68eaaebbdca9b2342b3a22df21c8fcad08b8");
  }

  @Test
  void theRoomInsideTheFileCountsAsFree() {
    var full =
        new StoreLimits(
            OptionalLong.empty(), 1024, 1 << 30, 1_000_000, Optional.empty(), Duration.ZERO);

    assertThat(JdbcStore.lackOfRoom(full, new Database.Size(200_000, 0), 900_000)).isPresent();
    assertThat(JdbcStore.lackOfRoom(full, new Database.Size(0, 200_000), 900_000)).isEmpty();
  }

  @Test
  void anotherFileIsRefusedAndLeftAlone() throws Exception {
    store.close();
    Files.delete(file());
    try (Sql sql = connect()) {
      sql.script("CREATE TABLE mine (x)");
    }
    byte[] before = Files.readAllBytes(file());
    assertThatThrownBy(this::open).hasMessageContaining("not a node's store");
    assertThat(file()).hasBinaryContent(before);

    Files.writeString(file(), "text ".repeat(100));
    assertThatThrownBy(this::open)
        .isInstanceOf(IOException.class)
        .hasMessageContaining("not a database");
  }
}
