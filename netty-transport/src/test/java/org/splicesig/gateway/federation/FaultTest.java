package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;
import static org.splicesig.gateway.federation.Member.letter;
import static org.splicesig.gateway.federation.Member.numbered;
import static org.splicesig.gateway.federation.Member.ok;
import static org.splicesig.gateway.federation.Member.texts;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.reflect.Reflection;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.federation.HookedSource;
import org.splicesig.federation.PostgresServer;
import org.splicesig.gateway.Answer;
import org.splicesig.gateway.Site;
import org.splicesig.gateway.internal.server.Surroundings;

/** Disks, links and clocks that fail. After each, what was acknowledged is read once, in order. */
@ParameterizedClass(name = "on PostgreSQL: {0}")
@ValueSource(booleans = {false, true})
@Tag("slow")
class FaultTest extends Mesh {
  @Parameter boolean isOnPostgres;

  /** Fails commits at random, each either lost or saved, once it is switched on. */
  private static final class FlakyDisk implements HookedSource.Hook {
    final Random random;
    final boolean saves;
    final AtomicInteger failures = new AtomicInteger();
    volatile double rate;

    FlakyDisk(long seed, boolean saves) {
      random = new Random(seed);
      this.saves = saves;
    }

    @Override
    public void around(HookedSource.Commit commit) throws SQLException {
      boolean fails = random.nextDouble() < rate;
      if (!fails || saves) {
        commit.run();
      }
      if (fails) {
        failures.incrementAndGet();
        throw new SQLException("disk I/O error");
      }
    }

    /** Returns a connection whose commits pass through this. */
    Connection under(Connection real) {
      return Reflection.newProxy(
          Connection.class,
          (proxy, method, arguments) -> {
            if (method.getName().equals("commit")) {
              around(real::commit);
              return null;
            }
            try {
              return method.invoke(real, arguments);
            } catch (InvocationTargetException e) {
              throw e.getCause();
            }
          });
    }
  }

  @Override
  Member node(String name, String... settings) throws IOException {
    return isOnPostgres ? onPostgres(name, settings) : super.node(name, settings);
  }

  private Member nodeOn(FlakyDisk disk, String name) throws IOException {
    if (!isOnPostgres) {
      return node(name).start(Site.withDisk(key -> key, disk));
    }
    HikariDataSource pool = closing(PostgresServer.shared().newPool());
    DataSource flaky =
        Reflection.newProxy(
            DataSource.class, (proxy, method, arguments) -> disk.under(pool.getConnection()));
    Member member = node(name);
    return member.start(
        new Surroundings(
            Map.of(), key -> key, (node, store) -> node.store(flaky, member.schema())));
  }

  private Relay relayed(Member from, Member to) throws IOException {
    to.trust(from);
    Relay relay = closing(new Relay(to.start()));
    from.add(to.origin, to.site.key.verifyingKey(), relay.url());
    if (!from.site.isRunning()) {
      from.start();
    }
    eventually(() -> from.peer(to.origin).at("/link/outgoing/up").asBoolean());
    return relay;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSendWhoseWriteFailsIsSafeToRepeat(boolean saved) throws Exception {
    var disk = new FlakyDisk(1, saved);
    Member a = nodeOn(disk, "a");
    Member b = node("b");
    link(a, b);
    a.send("room", "before", b);
    JsonNode letter = letter("room", "during", b).put("id", "1");
    disk.rate = 1;
    a.post(letter).assertProblem(503, "disk");
    a.site.get("/healthz").assertProblem(503, isOnPostgres ? "database" : "disk");
    assertThat(a.site.status().at("/disk/error").asText()).contains("disk I/O error");

    disk.rate = 0;
    eventually(() -> a.post(letter).status() == 200);
    a.send("room", "after", b);
    b.assertReads("room", "before", "during", "after");
    a.assertReads("room", "before", "during", "after");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void writesOfEveryKindFailOnBothSidesAndNothingIsLostOrRepeated(boolean saved) throws Exception {
    var diskA = new FlakyDisk(2, saved);
    var diskB = new FlakyDisk(3, saved);
    Member a = nodeOn(diskA, "a");
    Member b = nodeOn(diskB, "b");
    link(a, b);
    diskA.rate = 0.05;
    diskB.rate = 0.15;
    List<String> read = new ArrayList<>();
    String after = "";
    int sent = 0;
    while (diskA.failures.get() < 3 || diskB.failures.get() < 5) {
      JsonNode letter = letter("room", "m" + sent, b).put("id", "" + sent++);
      eventually(() -> a.post(letter).status() == 200);
      Answer page = b.site.get("/v1/messages?conversation=room&wait=0.05&after=" + after);
      if (page.status() != 503) {
        read.addAll(texts(ok(page).get("messages")));
        after = page.json().get("next").asText();
      }
    }
    diskA.rate = 0;
    diskB.rate = 0;
    a.drain(b);
    b.assertReads("room", numbered(0, sent));
    read.addAll(texts(b.page("room", "&limit=10000&after=" + after).get("messages")));
    assertThat(read).isEqualTo(numbered(0, sent));
  }

  @Test
  void aLostAcknowledgementPublishesNothingTwice() throws Exception {
    Member a = node("a");
    Member b = node("b");
    Relay relay = relayed(a, b);
    relay.losingAnswers = true;
    a.send("room", "x".repeat(100_000), b);
    eventually(() -> b.count(a.origin, "/backlog/inbox_messages") == 1);
    assertThat(a.count(b.origin, "/backlog/outbox_messages")).isEqualTo(1);

    relay.cut();
    relay.losingAnswers = false;
    a.send("room", "next", b);
    a.drain(b);
    assertThat(texts(b.read("room", 2))).hasSize(2).endsWith("next");
    assertThat(relay.bytesForward.get()).as("the batch goes again, once").isLessThan(250_000);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSenderThatIsWipedOrRestoredIsNeitherADuplicateNorAFork(boolean wiped) throws Exception {
    Member a = node("a");
    Member b = node("b");
    link(a, b);
    a.send("room", "m0", b);
    a.site.directory.backUp(dir.resolve("backup"));
    a.send("room", "m1", b);
    a.send("room", "m2", b);
    a.drain(b);
    String cursor = a.page("room", "").get("next").asText();

    // The new messages take the old ones' positions, and have their texts, before B is reached.
    b.site.stop();
    a.restore(wiped ? null : dir.resolve("backup"));
    for (String text : List.of("m1", "m2", "m3", "m4")) {
      a.send("room", text, b);
    }
    b.start();
    b.assertReads("room", "m0", "m1", "m2", "m1", "m2", "m3", "m4");
    assertThat(b.site.status().get("forks").asInt()).isZero();
    assertThat(b.count(a.origin, "/link/gaps")).isZero();
    a.site.get("/v1/messages?conversation=room&after=" + cursor).assertProblem(410, "restored");
  }

  @Test
  void aReceiverThatIsRestoredIsSentWhatItLost() throws Exception {
    Member a = node("a");
    Member b = node("b");
    link(a, b);
    a.send("room", numbered(0, 5), b);
    String kept = b.page("room", "&wait=40").get("next").asText();
    b.site.directory.backUp(dir.resolve("backup"));
    a.send("room", numbered(5, 10), b);
    String lost = b.page("room", "&wait=40&after=" + kept).get("next").asText();
    String lostList = b.site.get("/v1/conversations").json().get("next").asText();
    a.drain(b);

    b.restore(dir.resolve("backup"));
    a.send("room", numbered(10, 15), b);
    b.assertReads("room", numbered(0, 15));
    assertThat(texts(b.page("room", "&after=" + kept).get("messages"))).isEqualTo(numbered(5, 15));
    b.site.get("/v1/messages?conversation=room&after=" + lost).assertProblem(410, "restored");
    b.site.get("/v1/conversations?after=" + lostList).assertProblem(410, "restored");
    assertThat(a.count(b.origin, "/link/gaps")).isZero();
  }

  @Test
  void aReceiverRestoredPastWhatTheSenderKeepsIsToldOfTheGap() throws Exception {
    var now = new AtomicReference<>(Instant.parse("2026-01-01T00:00:00Z"));
    Member a = node("a");
    Member b = node("b");
    link(a, b);
    a.site.stop();
    // With a seal, B would ask for what it lacks.
    a.start(
        new Surroundings(
            Map.of(),
            key -> key,
            (node, store) -> node.clock(now::get).sealAfter(Duration.ofDays(30))));
    a.send("room", numbered(0, 20), b);
    a.drain(b);
    now.set(now.get().plus(Duration.ofDays(8)));
    a.send("room", numbered(20, 30), b);
    a.drain(b);
    eventually(() -> a.query("SELECT 1 FROM dispatch").size() == 1);
    b.restore(null);
    eventually(() -> b.count(a.origin, "/link/gaps") == 1);
    a.drain(b);
    b.assertReads("room", numbered(20, 30));
    assertThat(a.count(b.origin, "/link/gaps")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPeerThatIsDownOrNeverReadsHoldsUpNoSendAndCatchesUp(boolean down) throws Exception {
    Member a = node("a", "federation.outbox_bytes = 1024");
    Member dead = node("dead");
    Member live = node("live");
    Relay relay = relayed(a, dead);
    link(a, live);
    relay.stalled = true;
    if (down) {
      relay.close();
    }
    List<String> sent = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      sent.add(i + "x".repeat(500_000));
      a.send("room", Iterables.getLast(sent), dead, live);
    }
    assertThat(texts(live.read("room", sent.size())).equals(sent)).isTrue();

    a.dial(dead);
    a.drain(dead);
    assertThat(texts(dead.read("room", sent.size())).equals(sent)).isTrue();
  }

  @Test
  void whatIsSetAsideHoldsNothingUpAndBothSidesCountWhatIsDropped() throws Exception {
    Member a = node("a");
    Member b = node("b", "federation.inbox_bytes = 500_000");
    Member c = node("c").start();
    link(a, b);
    a.trust(c);
    // B does not trust C yet. Half of its inbox holds two of these.
    List<String> sent = IntStream.range(0, 12).mapToObj(i -> i + "x".repeat(100_000)).toList();
    for (String text : sent) {
      ok(
          a.site.post(
              "/v1/forward",
              "{\"to\":[\"b.example\"],\"messages\":[" + c.send("room", text) + "]}"));
    }
    a.send("hall", "behind them", b);
    b.assertReads("hall", "behind them");

    eventually(() -> b.count(a.origin, "/rejections/here/messages") == 10);
    assertThat(b.peer(a.origin).at("/rejections/here/reason").asText()).contains("not trusted");
    assertThat(b.count(a.origin, "/backlog/set_aside")).isEqualTo(2);
    a.send("hall", "one more", b);
    eventually(() -> a.count(b.origin, "/rejections/there/messages") == 10);

    b.trust(c);
    assertThat(texts(b.read("room", 2)).equals(sent.subList(10, 12))).isTrue();
  }

  @Test
  void clocksThatAreHoursApartOrStepBackChangeNothing() throws Exception {
    var hoursA = new AtomicLong(2);
    var hoursB = new AtomicLong(0);
    Member a = node("a", "federation.retain_days = 1").start(shifted(hoursA));
    Member b = node("b", "federation.retain_days = 1").start(shifted(hoursB));
    link(a, b);
    for (int i = 0; i < 4; i++) {
      a.send("room", "m" + i, b);
      b.assertReads("room", numbered(0, i + 1));
      (i % 2 == 0 ? hoursA : hoursB).addAndGet(-4);
      a.rotate();
    }
    a.assertReads("room", numbered(0, 4));
  }

  @Test
  void retentionTakesBodiesAndLeavesIdentitiesAndIds() throws Exception {
    var hours = new AtomicLong();
    Member a = node("a", "federation.retain_days = 1").start(shifted(hours));
    Member b = node("b", "federation.retain_days = 1").start(shifted(hours));
    link(a, b);
    JsonNode old = letter("room", "old", b).put("id", "1");
    a.send("room", "older", b);
    Answer first = a.post(old);
    a.drain(b);
    String overtaken = b.page("room", "&limit=1").get("next").asText();
    String current = b.page("room", "").get("next").asText();
    hours.set(20);
    a.send("room", "new", b);
    b.assertReads("room", "older", "old", "new");

    hours.set(25);
    eventually(() -> a.read("room", 0).size() == 1 && b.read("room", 0).size() == 1);
    b.site.get("/v1/messages?conversation=room&after=" + overtaken).assertProblem(410, "retention");
    assertThat(texts(b.page("room", "&after=" + current).get("messages"))).containsExactly("new");
    JsonNode again = ok(a.post(old)).at("/messages/0");
    assertThat(again.get("leaf")).isEqualTo(first.json().at("/messages/0/leaf"));
    a.site.assertValid(Member.signed(again));
    ok(
        a.site.post(
            "/v1/forward",
            "{\"to\":[\"b.example\"],\"messages\":" + first.json().get("messages") + "}"));
    a.drain(b);
    b.assertReads("room", "new");
    a.site.assertValid(Member.signed(b.read("room", 1).get(0)));
  }
}
