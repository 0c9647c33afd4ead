package org.splicesig.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.cli.Run;
import org.splicesig.federation.PostgresServer;

/**
 * Three real processes of one origin on a real PostgreSQL, and a peer on SQLite that dials any of
 * them. The tests share them, and each has a conversation of its own.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class PostgresFaultTest {
  private static final String SCHEMA = "splicesig";
  private static final String SIGN = "{\"messages\":[{\"text\":\"x\",\"context\":\"note\"}]}";
  private static final Deque<AutoCloseable> OPEN = new ArrayDeque<>();
  private static final List<Replica> ALL = new CopyOnWriteArrayList<>();

  @TempDir static Path dir;
  private static PostgresServer server;
  private static volatile int databasePort;
  private static Proxy toDatabase;
  private static Replica peer;

  private String conversation;
  private Chatter chatter;

  @BeforeAll
  static void setUp() throws Exception {
    server = closing(new PostgresServer());
    databasePort = server.port;
    toDatabase = closing(new Proxy(() -> databasePort));
    var turn = new AtomicInteger();
    Proxy toAny = closing(new Proxy(() -> ALL.get(turn.getAndIncrement() % ALL.size()).port()));
    Proxy toPeer = closing(new Proxy(() -> peer.port()));

    String url =
        server.url().replace(":" + server.port, ":" + toDatabase.port())
            + "&password="
            + PostgresServer.PASSWORD;
    Path a = init("a0", "a.example", "--store", url);
    Path b = init("b", "b.example");
    addPeer(a, "b.example", b, "--url", "http://127.0.0.1:" + toPeer.port());
    addPeer(b, "a.example", a, "--url", "http://127.0.0.1:" + toAny.port());
    ALL.add(closing(new Replica(a)));
    for (String name : List.of("a1", "a2")) {
      Path copy = Files.createDirectory(dir.resolve(name));
      for (Path file : MoreFiles.listFiles(a)) {
        Files.copy(file, copy.resolve(file.getFileName()));
      }
      ALL.add(closing(new Replica(copy)));
    }
    peer = closing(new Replica(b));
  }

  private static <T extends AutoCloseable> T closing(T resource) {
    OPEN.push(resource);
    return resource;
  }

  private static Path init(String name, String origin, Object... more) throws IOException {
    Path path = dir.resolve(name);
    Run.of("init", path, "--origin", origin, "--listen", "127.0.0.1:0", more).succeeded();
    Path file = path.resolve("splicesig.toml");
    Files.writeString(
        file,
        Files.readString(file).replace("# seal_after_seconds = 600", "seal_after_seconds = 2"));
    return path;
  }

  private static void addPeer(Path at, String origin, Path other, Object... more) {
    Run.of(
            "peer",
            "add",
            at,
            "--origin",
            origin,
            "--key",
            other.resolve("signing.pub"),
            "--prefix",
            "room",
            more)
        .succeeded();
  }

  @AfterAll
  static void tearDown() throws Exception {
    while (!OPEN.isEmpty()) {
      OPEN.pop().close();
    }
  }

  /** All that are down start at once. */
  private static void startAll() throws Exception {
    for (Replica each : everyone()) {
      each.launch();
    }
    for (Replica each : everyone()) {
      each.start();
    }
    awaitHealth(200);
  }

  private static List<Replica> everyone() {
    return Stream.concat(ALL.stream(), Stream.of(peer)).toList();
  }

  /** Asks seldom, since the processes need the machine. The test's own timeout ends the wait. */
  private static void until(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(200);
    }
  }

  private static void awaitHealth(int status) throws Exception {
    for (Replica each : ALL) {
      until(() -> each.health() == status);
    }
  }

  @BeforeEach
  void begin(TestInfo test) throws Exception {
    conversation = "room-" + test.getTestMethod().orElseThrow().getName();
    startAll();
  }

  @AfterEach
  void end() throws Exception {
    if (chatter != null) {
      chatter.close();
    }
    for (Replica each : ALL) {
      assertThat(each.log())
          .doesNotContain(PostgresServer.PASSWORD, Chatter.FILLER, "Hikari", "\tat ");
    }
  }

  private void chat(int writers) throws Exception {
    chatter = new Chatter(conversation, ALL, peer, writers);
    chatter.awaitFlow();
  }

  /** All is read once and in order, and ends up under seals that have no branch. */
  private void assertWhole() throws Exception {
    chatter.awaitFlow();
    chatter.assertReadOnceInOrder();
    for (Replica author : List.of(ALL.get(1), peer)) {
      until(
          () ->
              author.call("/v1/seal", "{\"conversation\":\"" + conversation + "\"}").status()
                  == 200);
    }
    for (Replica holder : List.of(ALL.get(0), peer)) {
      JsonNode report = audit(holder);
      for (; !report.required("verdict").asText().equals("sealed"); report = audit(holder)) {
        Thread.sleep(200);
      }
      JsonNode origins = report.required("origins");
      assertThat(origins.findValues("messages").stream().mapToInt(JsonNode::asInt).sum())
          .isEqualTo(chatter.acknowledged());
    }
    for (Replica each : everyone()) {
      assertThat(each.status().required("forks").asInt()).isZero();
    }
  }

  private JsonNode audit(Replica holder) throws Exception {
    Replica.Reply archive = holder.get("/v1/archive?conversation=" + conversation);
    assertThat(archive.status()).as(archive.body()).isEqualTo(200);
    Run run =
        Run.withInput(
            archive.body(),
            "audit",
            "--key",
            "a.example=" + ALL.get(0).directory.resolve("signing.pub"),
            "--key",
            "b.example=" + peer.directory.resolve("signing.pub"));
    JsonNode report = new ObjectMapper().readTree(run.out());
    assertThat(report.path("branches").asInt(-1)).as("%s", run).isZero();
    return report;
  }

  @Test
  void sixteenWritersOnThreeProcessesAndNoReaderSkipsAMessage() throws Exception {
    chat(16);
    chatter.until(() -> chatter.acknowledged() > 2000);
    assertWhole();
  }

  /** One of them has the link, and none is started again until another has taken that over. */
  @Test
  void processesAreKilledUnderLoad() throws Exception {
    chat(3);
    ALL.get(2).kill();
    ALL.get(2).start();
    ALL.get(0).kill();
    ALL.get(1).kill();
    chatter.awaitFlow();
    startAll();
    assertWhole();
  }

  @Test
  void processesAreStoppedPastTheirLeasesAndThenGoOn() throws Exception {
    chat(3);
    ALL.get(2).terminate();
    chatter.awaitFlow();
    ALL.get(2).start();
    try {
      ALL.get(0).freeze();
      ALL.get(1).freeze();
      until(() -> server.query(SCHEMA, "SELECT id FROM process").size() == 1);
      // The peer's own link may end at a stopped process, and then waits as for any silent host.
      chatter.awaitFlowToPeer();
    } finally {
      ALL.get(0).thaw();
      ALL.get(1).thaw();
    }
    awaitHealth(200);
    assertWhole();
  }

  @Test
  void aRollingRestart() throws Exception {
    chat(3);
    for (Replica each : ALL) {
      each.terminate();
      each.start();
    }
    assertWhole();
  }

  @Test
  void whileTheDatabaseIsAwayAllSay503AndThenRecover() throws Exception {
    chat(3);
    server.stop();
    try {
      awaitHealth(503);
      for (Replica each : ALL) {
        String letter = Chatter.letters("room-refused", "b.example", List.of(new Label(0, 0)));
        assertThat(each.call("/v1/messages", letter).status()).isEqualTo(503);
        assertThat(each.call("/v1/messages?conversation=room", "").status()).isEqualTo(503);
        chatter.until(() -> each.call("/v1/sign", SIGN).status() == 503);
        assertThat(each.status().requiredAt("/disk/ok").asBoolean()).isFalse();
      }
    } finally {
      server.start();
    }
    awaitHealth(200);
    assertWhole();
  }

  @Test
  void connectionsToTheDatabaseAreCut() throws Exception {
    chat(3);
    toDatabase.cutAll();
    chatter.awaitFlow();
    server.query(
        SCHEMA,
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'splicesig'");
    assertWhole();
  }

  @Test
  void theAnswersToCommitsAreLost() throws Exception {
    chat(3);
    for (int i = 0; i < 6; i++) {
      toDatabase.losesCommitOf.set(Chatter.FILLER);
      chatter.until(() -> toDatabase.losesCommitOf.get() == null);
    }
    assertWhole();
  }

  @Test
  void aChangeToTokensPeersOrKeysAtOneProcessHoldsAtAll() throws Exception {
    Path first = ALL.get(0).directory;
    Path last = ALL.get(2).directory;
    String token =
        Run.of("token", "add", first, "app", "--scopes", "sign").succeeded().out().strip();
    for (Replica each : ALL) {
      until(() -> each.callAs(token, "/v1/sign", SIGN).status() == 200);
    }
    JsonNode signature = ALL.get(0).call("/v1/sign", SIGN).json().requiredAt("/signatures/0");
    String old = ALL.get(0).status().requiredAt("/key/key_id").asText();

    Run.of("token", "remove", last, "app").succeeded();
    addPeer(last, "c.example", init("c", "c.example"));
    String next = Run.of("key", "rotate", first).succeeded().out().strip();

    for (Replica each : ALL) {
      until(() -> each.callAs(token, "/v1/sign", SIGN).status() == 401);
      until(() -> each.status().required("peers").findValuesAsText("origin").contains("c.example"));
    }
    for (Replica keyless : ALL.subList(1, 3)) {
      until(() -> keyless.health() == 503);
      assertThat(keyless.call("/v1/sign", SIGN).status()).isEqualTo(503);
      assertThat(keyless.status().requiredAt("/key/error").asText()).contains(next);
      until(() -> keyless.log().contains("signs nothing until it is given the current key"));
      Files.copy(
          first.resolve("signing.key"),
          keyless.directory.resolve("signing.key"),
          StandardCopyOption.REPLACE_EXISTING);
    }
    awaitHealth(200);
    addPeer(peer.directory, "a.example", first);
    Run.of("key", "revoke", last, old).succeeded();
    String verify =
        SIGN.replace("}]", ",\"origin\":\"a.example\",\"signature\":" + signature + "}]");
    for (Replica each : ALL) {
      assertThat(each.status().requiredAt("/key/key_id").asText()).isEqualTo(next);
      until(
          () ->
              each.call("/v1/verify", verify)
                  .json()
                  .requiredAt("/results/0/verdict")
                  .asText()
                  .equals("revoked"));
    }
    chat(3);
    assertWhole();
  }

  @Test
  void aRestoreUnderRunningProcessesIsReportedAndAllGoesOn() throws Exception {
    Replica one = ALL.get(0);
    List<Label> labels = List.of(new Label(0, 0), new Label(0, 1), new Label(0, 2));
    String ours = conversation + "-ours";
    String theirs = conversation + "-theirs";
    send(one, ours, "b.example", labels.get(0));
    String dump = server.dump(SCHEMA);
    send(one, ours, "b.example", labels.get(1));
    send(peer, theirs, "a.example", labels.get(0));
    read(peer, ours, 2);
    String lostCursor = "";
    for (Replica each : ALL) {
      lostCursor = read(each, ours, 2).after;
      read(each, theirs, 1);
    }

    toDatabase.refuses = true;
    toDatabase.cutAll();
    try {
      server.restore(dump);
    } finally {
      toDatabase.refuses = false;
    }

    for (Replica each : ALL) {
      until(() -> each.status().required("warnings").toString().contains("restored"));
      Replica.Reply stale = each.get("/v1/messages?conversation=" + ours + "&after=" + lostCursor);
      assertThat(stale.status()).as(stale.body()).isEqualTo(410);
      assertThat(each.log()).contains("has been restored");
    }
    send(one, ours, "b.example", labels.get(2));
    assertThat(read(peer, ours, 3).read).isEqualTo(labels);
    for (Replica each : ALL) {
      assertThat(read(each, ours, 2).read).containsExactly(labels.get(0), labels.get(2));
      assertThat(read(each, theirs, 1).read)
          .as("what the peer sends again")
          .containsExactly(labels.get(0));
    }
    chat(3);
    assertWhole();
  }

  private static void send(Replica at, String room, String to, Label label) throws Exception {
    until(() -> at.call("/v1/messages", Chatter.letters(room, to, List.of(label))).status() == 200);
  }

  private static Chatter.Follower read(Replica at, String room, int count) throws Exception {
    var follower = new Chatter.Follower(room);
    until(() -> follower.page(at, 0) && follower.read.size() >= count);
    return follower;
  }

  @Test
  void processesThatAreTooOldForTheTablesRefuseThem() throws Exception {
    chat(3);
    server.query(SCHEMA, "UPDATE splicesig SET version = version + 1");
    try {
      awaitHealth(503);
      for (Replica each : ALL) {
        assertThat(each.status().requiredAt("/disk/error").asText())
            .contains("a later release wrote it");
      }
      ALL.get(2).terminate();
      Run.of("serve", ALL.get(2).directory).failedWith("a later release wrote it");
    } finally {
      server.query(SCHEMA, "UPDATE splicesig SET version = version - 1");
    }
    startAll();
    assertWhole();
  }

  /** A process learns of a pooler as it starts. This goes last, since it leaves none running. */
  @Test
  @Order(Integer.MAX_VALUE)
  void aPgBouncerInTransactionModeIsInBetween() throws Exception {
    try (var bouncer = new PgBouncer(server)) {
      for (Replica each : ALL) {
        each.terminate();
      }
      databasePort = bouncer.port;
      int logged = ALL.get(0).log().length();
      startAll();
      chat(8);
      chatter.until(() -> chatter.acknowledged() > 600);
      Run.of("token", "add", ALL.get(1).directory, "pooled", "--scopes", "read").succeeded();
      assertWhole();
      assertThat(ALL.get(0).log().substring(logged)).doesNotContain("prepared statement");
    } finally {
      for (Replica each : ALL) {
        each.close();
      }
      databasePort = server.port;
    }
  }
}
