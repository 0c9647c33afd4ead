package org.splicesig.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Excerpt;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.History;
import org.splicesig.federation.model.KeyLimits;
import org.splicesig.federation.model.PublishedMessage;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.federation.model.Receipt;

/** Several nodes of the origin "a" on one schema, and its peers on SQLite. */
class ClusterTest extends WithNodes {
  private TestStores.InSchemas shared;
  private String schema;

  @BeforeEach
  void connect() {
    shared = new TestStores.InSchemas();
    schema = shared.schema("a");
  }

  @Override
  @AfterEach
  void closeAll() {
    super.closeAll();
    if (shared != null) {
      shared.close();
    }
  }

  /** Starts a process that listens at {@code url(name)}. Peers dial the one named "a". */
  private Node process(String name) throws IOException {
    return start(builder("a").store(shared.pool, schema).transport(network.at(url(name))));
  }

  private static Conversation room(Node node) {
    return node.conversation("room");
  }

  private List<String> linksOfEachProcess() throws SQLException {
    return shared.query(
        "a", "SELECT count(*) FROM lease WHERE job LIKE 'the link to %' GROUP BY process");
  }

  @Test
  void processesThatStartAtOnceMakeTheTablesOnce() {
    builder("a");
    List<CompletableFuture<Node>> starting = new ArrayList<>();
    for (String name : List.of("a", "a2", "a3", "a4")) {
      var started = new CompletableFuture<Node>();
      new Thread(
              () -> {
                try {
                  started.complete(process(name));
                } catch (IOException | RuntimeException e) {
                  started.completeExceptionally(e);
                }
              })
          .start();
      starting.add(started);
    }

    starting.forEach(node -> say(node.join(), "here"));

    assertReads(starting.get(0).join(), "here", "here", "here", "here");
  }

  @Test
  void aCursorAnIdAReceiptAndAMemberListMeanTheSameAtEach() throws IOException {
    Node one = process("a");
    Node two = process("a2");
    Node b = start("b");
    say(two, "before there were members");
    join(one, b);
    get(room(one).invite("b", History.NONE));
    Cursor end = get(room(one).read(ReadFrom.oldest(), 10)).next();
    CompletionStage<Excerpt> waiting =
        room(one).read(ReadFrom.after(end), 10, new CompletableFuture<>());
    eventually(() -> two.peers().status("b").isPresent());

    SignedMessage first = get(room(two).append("hello".getBytes(UTF_8), "id", null));

    assertThat(get(waiting)).map(WithNodes::text).containsExactly("hello");
    assertThat(get(room(two).read(ReadFrom.after(end), 10)).next()).isEqualTo(get(waiting).next());
    assertThat(get(room(one).append("hello".getBytes(UTF_8), "id", null)).id())
        .isEqualTo(first.id());
    for (Node each : List.of(one, two)) {
      assertThat(get(room(each).receipts(first.id(), new CompletableFuture<>())))
          .isEqualTo(Map.of("b", new Receipt(Receipt.State.STORED, "")));
    }
    assertReads(b, "hello");
  }

  @Test
  void linksSpreadAndMoveAndEachProcessSeesThemAll() throws Exception {
    Node one = process("a");
    List<String> names = List.of("b", "c", "d", "e");
    List<Node> peers = new ArrayList<>();
    for (String name : names) {
      peers.add(start(name));
      join(one, Iterables.getLast(peers));
    }
    eventually(() -> linksOfEachProcess().equals(List.of("4")));

    Node two = process("a2");

    eventually(() -> linksOfEachProcess().equals(List.of("2", "2")));
    for (Node each : List.of(one, two)) {
      eventually(
          () ->
              names.stream()
                  .map(name -> each.peers().status(name).orElseThrow())
                  .allMatch(status -> status.outgoing().up() && status.incoming().up()));
      say(each, "from each", names.toArray(String[]::new));
    }
    one.close();
    say(two, "alone", names.toArray(String[]::new));
    peers.forEach(peer -> assertReads(peer, "from each", "from each", "alone"));
  }

  @Test
  void writersSealersAndReadersAtEveryProcessAgreeOnOneHistory() throws Exception {
    List<Node> all = List.of(process("a"), process("a2"), process("a3"));
    Node b = start("b");
    join(all.get(0), b);
    eventually(() -> all.stream().allMatch(each -> each.peers().status("b").isPresent()));
    int each = 40;
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Future<List<PublishedMessage>>> readers =
          Stream.concat(all.stream(), Stream.of(b))
              .map(node -> threads.submit(() -> read(node, 4 * each)))
              .toList();
      List<Future<?>> writers = new ArrayList<>();
      for (Node node : Lists.asList(b, all.toArray(Node[]::new))) {
        int writer = writers.size();
        writers.add(
            threads.submit(
                () -> {
                  for (int i = 0; i < each; i++) {
                    say(node, writer + "." + i, writer == 0 ? "a" : "b");
                    get(room(node).seal());
                  }
                }));
      }
      for (Future<?> writer : writers) {
        writer.get();
      }

      List<String> order = Lists.transform(readers.get(0).get(), WithNodes::text);
      assertThat(order).hasSize(4 * each).doesNotHaveDuplicates();
      assertThat(readers.get(1).get()).map(WithNodes::text).isEqualTo(order);
      assertThat(readers.get(2).get()).map(WithNodes::text).isEqualTo(order);
      assertThat(readers.get(3).get())
          .map(WithNodes::text)
          .filteredOn(text -> !text.startsWith("0."))
          .isEqualTo(order.stream().filter(text -> !text.startsWith("0.")).toList());
    } finally {
      threads.shutdownNow();
    }
    assertThat(WithSeals.audit(b, all.get(0))).isEqualTo("sealed a:120-0+0/0 b:40-0+0/0");
    WithSeals.awaitLink(all.get(2), "b"); // It waits for b's seal once it has heard of that link.
    assertThat(WithSeals.audit(all.get(2), b)).isEqualTo("sealed a:120-0+0/0 b:40-0+0/0");
  }

  @Test
  void aProcessWithoutTheCurrentKeySignsNothingUntilItIsGivenIt() throws Exception {
    Node one = process("a");
    Node two = process("a2");
    Node b = start("b");
    join(two, b);
    say(two, "old", "b");
    SigningKey next = SigningKey.generate(Algorithm.ED25519);

    one.keys().rotate(next);

    eventually(() -> two.health().key().isPresent());
    assertThat(two.health().key().orElseThrow())
        .contains("the current key is " + next.verifyingKey().id());
    assertFails(room(two).append(new byte[1], "b"), FederationException.Reason.KEY_FAILING);
    assertFails(
        two.sign(List.of(Outgoing.of(Message.of(new byte[1], "")))),
        FederationException.Reason.KEY_FAILING);
    eventually(() -> !shared.query("a", "SELECT 1 FROM process WHERE fit = 0").isEmpty());
    assertThat(
            shared.query(
                "a",
                "SELECT job FROM lease JOIN process ON id = process WHERE fit = 0 AND seized = 0"))
        .isEmpty();
    say(one, "new", "b");
    two.keys().signWith(next, KeyLimits.DEFAULT);
    say(two, "newer", "b");
    assertReads(b, "old", "new", "newer");
    assertThat(WithSeals.audit(b, two)).isEqualTo("sealed a:3-0+0/0");
  }

  @Test
  void aDatabaseThatIsRestoredUnderItsProcessesIsReportedAndRefilledByThePeer() throws Exception {
    Node one = process("a");
    Node two = process("a2");
    Node b = start("b");
    join(one, b);
    eventually(() -> two.peers().status("b").isPresent());
    say(one, "kept", "b");
    assertReads(b, "kept");
    String dump = shared.server.dump(schema);
    say(two, "lost here", "b");
    say(b, "sent again", "a");
    get(room(one).seal());
    WithSeals.assertState(
        b,
        read(b, 3).stream()
            .map(WithNodes::text)
            .map(text -> text.equals("sent again") ? text + "?" : text)
            .toList());
    Cursor overtaken = Iterables.getLast(read(two, 3)).cursor();

    shared.server.restore(dump);

    eventually(
        () ->
            Stream.of(one, two)
                .allMatch(each -> each.status().wasRestored() && each.health().store().isEmpty()));
    assertReads(two, "kept", "sent again");
    for (int i = 0; i < 10; i++) {
      say(one, "after", "b");
    }
    assertFails(
        room(two).read(ReadFrom.after(overtaken), 1), FederationException.Reason.CURSOR_EXPIRED);
    get(room(two).seal());
    eventually(() -> b.history().branches() == 1);
    assertThat(read(b, 13)).hasSize(13);
  }

  @Test
  void aProcessThatIsTooOldForTheTablesRefusesThem() throws Exception {
    Node running = process("a");

    shared.query("a", "UPDATE splicesig SET version = version + 1");

    assertFails(
        room(running).append(new byte[1], null, List.of()),
        FederationException.Reason.STORE_FAILING);
    assertThat(running.health().store().orElseThrow()).contains("a later release wrote it");
    assertThatThrownBy(() -> process("a2")).hasMessageContaining("a later release wrote it");
  }

  @Test
  void aSchemaWithOtherTablesIsLeftAlone() throws Exception {
    shared.query("a", "CREATE SCHEMA %s CREATE TABLE run (id int)".formatted(schema));

    assertThatThrownBy(() -> process("a")).hasMessageContaining("tables that are not a node's");
  }

  @Test
  void aStoreMovesOutOnlyWhileNobodyUsesItAndIsThenRefused() throws Exception {
    Node one = process("a");
    say(one, "moved");
    Cursor cursor = read(one, 1).get(0).cursor();
    var store = new PostgresStore(shared.pool, schema);
    Path file = dir.resolve("a.db");
    eventually(() -> !shared.query("a", "SELECT 1 FROM process").isEmpty());
    assertThatThrownBy(() -> store.moveTo(file, documents -> {}))
        .hasMessageContaining("stop them all");
    assertThatThrownBy(() -> store.create(Map.of())).hasMessageContaining("nothing is overwritten");
    one.close();

    store.moveTo(file, documents -> {});

    assertThatThrownBy(() -> process("a2")).hasMessageContaining("has been moved out");
    Node moved = start("a");
    say(moved, "next");
    assertThat(get(room(moved).read(ReadFrom.after(cursor), 9)))
        .map(WithNodes::text)
        .containsExactly("next");
  }
}
