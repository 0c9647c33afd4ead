package org.splicesig.gateway.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;
import static org.splicesig.gateway.federation.Member.letter;
import static org.splicesig.gateway.federation.Member.numbered;
import static org.splicesig.gateway.federation.Member.ok;
import static org.splicesig.gateway.federation.Member.texts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Message;
import org.splicesig.gateway.Wire;
import org.splicesig.gateway.internal.directory.Scope;

/** Sending and reading, when nothing fails. */
class ConversationTest extends Mesh {
  @ParameterizedTest
  @ValueSource(strings = {"spliced", "merkle", "simple"})
  void bothSidesReadMessagesThatVerifyAlone(String mode) throws Exception {
    Member a = node("a", "mode = '" + mode + "'");
    Member b = node("b");
    link(a, b);
    JsonNode sent = a.send("room", numbered(0, 300), b);
    a.send("other", "elsewhere", b);
    a.send("room", "not for b");

    List<JsonNode> read = b.read("room", 300);
    assertThat(texts(read)).isEqualTo(numbered(0, 300));
    for (int i = 0; i < 300; i++) {
      a.site.assertValid(Member.signed(sent.get(i)));
      a.site.assertValid(Member.signed(read.get(i)));
      assertThat(Member.signed(read.get(i)).id().leafHash())
          .isEqualTo(Member.signed(sent.get(i)).id().leafHash());
    }
    b.assertReads("other", "elsewhere");
    assertThat(texts(a.read("room", 301))).hasSize(301).endsWith("m299", "not for b");
  }

  @Test
  void oneBatchServesManyPeersAndConversations() throws Exception {
    Member a = node("a");
    Member b = node("b");
    Member c = node("c");
    link(a, b);
    link(a, c);
    List<Member[]> to =
        List.of(new Member[] {b}, new Member[] {c, b, a}, new Member[] {c}, new Member[] {});
    ok(
        a.post(
            IntStream.range(0, 9000)
                .mapToObj(i -> letter("r" + i % 3, "m" + i, to.get(i % 4)))
                .toArray(JsonNode[]::new)));
    for (int room = 0; room < 3; room++) {
      int r = room;
      Function<IntPredicate, List<String>> expected =
          kind ->
              IntStream.range(0, 9000)
                  .filter(i -> i % 3 == r && kind.test(i % 4))
                  .mapToObj(i -> "m" + i)
                  .toList();
      b.assertReads("r" + r, expected.apply(kind -> kind <= 1));
      c.assertReads("r" + r, expected.apply(kind -> kind == 1 || kind == 2));
    }
    assertThat(b.site.status().at("/verifying/root_checks").asInt()).isEqualTo(1);
  }

  @Test
  void aReaderSettlesAThousandStoredBatchesWithAFewChecks() throws Exception {
    Member a = node("a");
    Member b = node("b", LAZY);
    link(a, b);
    for (int batch = 0; batch < 1000; batch++) {
      a.send("room", numbered(10 * batch, 10 * batch + 10), b);
    }
    a.drain(b);
    assertThat(ok(b.site.get("/v1/conversations")).get("conversations").toString())
        .isEqualTo("[\"room\"]");
    assertThat(b.site.status().at("/verifying/root_checks").asInt()).isZero();

    assertThat(texts(b.page("room", "").get("messages"))).isEqualTo(numbered(0, 100));
    assertThat(b.count(a.origin, "/backlog/inbox_messages")).isEqualTo(9900);
    b.assertReads("room", numbered(0, 10_000));
    assertThat(b.site.status().at("/verifying/root_checks").asInt()).isBetween(1, 10);
    assertThat(b.count(a.origin, "/backlog/inbox_bytes")).isZero();
  }

  @Test
  void aReaderVerifiesItsOwnConversationAndIdleWorkTheRest() throws Exception {
    Member a = node("a");
    Member b = node("b", LAZY);
    link(a, b);
    a.send("busy", numbered(0, 500), b);
    a.send("quiet", "hello", b);
    b.assertReads("quiet", "hello");
    assertThat(b.count(a.origin, "/backlog/inbox_messages")).isEqualTo(500);

    b.site.stop();
    b.configure("federation.verify_after_seconds = 0.1").start();
    eventually(() -> b.count(a.origin, "/backlog/inbox_messages") == 0);
    b.assertReads("busy", numbered(0, 500));
  }

  @Test
  void aRepeatGetsTheFirstReplyEvenAfterALaterSendAndARestart() throws Exception {
    Member a = node("a");
    Member b = node("b");
    String otherToken = a.site.directory.addToken("other", Set.of(Scope.SEND), "");
    link(a, b);
    JsonNode first = letter("room", "same", b).put("id", "1");
    String reply = a.post(first).body();
    ok(a.post(letter("room", "same", b).put("id", "2")));
    a.site.stop();
    a.start();
    assertThat(a.post(first).body()).isEqualTo(reply);

    JsonNode third = letter("room", "third", b).put("id", "3");
    for (JsonNode other :
        List.of(letter("room", "changed", b), letter("hall", "same", b), letter("room", "same"))) {
      a.post(third, ((ObjectNode) other).put("id", "1")).assertProblem(409, "messages[1]: this id");
    }
    JsonNode mixed = ok(a.post(third, first, third)).get("messages");
    assertThat(mixed.get(2)).isEqualTo(mixed.get(0));
    ok(a.site.send(Wire.post("/v1/messages", otherToken, Member.body(List.of(first)))));

    a.drain(b);
    b.assertReads("room", "same", "same", "third", "same");
    a.assertReads("room", "same", "same", "third", "same");
  }

  @Test
  void aRepeatThatRacesTheFirstIsStillOneMessage() throws Exception {
    Member a = node("a").start();
    String request =
        Wire.post(
            "/v1/messages",
            a.site.token,
            Member.body(List.of(letter("room", "once").put("id", "x"))));
    List<Wire> clients = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      clients.add(closing(a.site.connect()).write(request));
    }
    Set<JsonNode> replies = new HashSet<>();
    for (Wire client : clients) {
      replies.add(ok(client.read()));
    }
    assertThat(replies).hasSize(1);
    a.assertReads("room", "once");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "a b&c=d;e+f/%#?",
        "'; DROP TABLE run; --",
        "nul\0after",
        "Zürich 🙂",
        "line\nbreak"
      })
  void anyNameAndAnyBytesArriveUnchanged(String name) throws Exception {
    Member a = node("a");
    Member b = node("b");
    link(a, b);
    ObjectNode binary = letter(name, "", b).put("data", new byte[] {(byte) 0xFF, 0, 10});
    binary.remove("text");
    ok(a.post(letter(name, name, b), binary, letter(name + "2", "other", b)));
    List<JsonNode> read = b.read(name, 2);
    assertThat(read).hasSize(2);
    assertThat(Member.signed(read.get(0)).message())
        .isEqualTo(Message.of(name.getBytes(UTF_8), name));
    assertThat(read.get(1).get("data").binaryValue()).containsExactly(0xFF, 0, 10);
    assertThat(ok(b.site.get("/v1/conversations")).at("/conversations/0").asText()).isEqualTo(name);
  }

  @ParameterizedTest
  @ValueSource(ints = {1 << 20, 4 << 20})
  void aMessageExactlyAtTheLimitArrives(int limit) throws Exception {
    Member a = limit == 1 << 20 ? node("a") : node("a", "limits.message_bytes = 8_000_000");
    Member b = node("b");
    link(a, b);
    String name = "n".repeat(255);
    String largest = "x".repeat(limit);
    a.post(letter(name, largest + "x", b)).assertProblem(413, "the limit is " + limit);
    a.send(name, List.of("before", largest, largest, "after"), b);
    assertThat(texts(b.read(name, 4)).equals(List.of("before", largest, largest, "after")))
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"to":[],"text":"x"}                                              | 400 | "conversation" is missing
          {"conversation":"room","text":"x"}                                | 400 | "to" is missing
          {"conversation":"room","to":"b.example","text":"x"}               | 400 | must be an array
          {"conversation":"room","to":["a b"],"text":"x"}                   | 400 | an origin must be
          {"conversation":"room","to":["z.example"],"text":"x"}             | 400 | z.example is not a peer
          {"conversation":"room","to":["C.example"],"text":"x"}             | 400 | c.example is a peer, but has no URL
          {"conversation":"hall","to":["b.example"],"text":"x"}             | 403 | outside the prefixes of b.example
          {"conversation":"splicesig/link","to":[],"text":"x"}              | 400 | belong to the protocol
          {"conversation":"room","context":"splicesig/link","to":[],"text":"x"} | 400 | leave "context" out
          {"conversation":"room","to":[],"digest":"AA=="}                   | 400 | never sent in place
          {"conversation":"room","to":[],"text":"x","id":""}                | 400 | "id" is empty
          {"conversation":"room","to":[],"text":"x","id":7}                 | 400 | "id" must be a string
          """)
  void aBadLetterRefusesItsWholeRequest(String letter, int status, String cause) throws Exception {
    Member a = node("a");
    a.dial(node("b").start(), "room");
    a.trust(node("c"));
    a.start();
    a.post(letter("room", "good"), new ObjectMapper().readTree(letter))
        .assertProblem(status, cause);
    a.assertReads("room");
  }
}
