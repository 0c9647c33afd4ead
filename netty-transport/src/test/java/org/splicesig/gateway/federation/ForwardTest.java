package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;
import static org.splicesig.gateway.federation.Member.numbered;
import static org.splicesig.gateway.federation.Member.ok;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.splicesig.Message;
import org.splicesig.MessageJson;
import org.splicesig.SignedMessage;
import org.splicesig.gateway.Answer;
import org.splicesig.gateway.ForwardedHistory;
import org.splicesig.gateway.GatewayClient;
import org.splicesig.gateway.Wire;
import org.splicesig.gateway.internal.directory.Scope;

/** A writes to B, and B passes it on to C, which trusts A and has no link with it. */
class ForwardTest extends Mesh {
  private Member a;
  private Member b;
  private Member c;

  @BeforeEach
  void start() throws IOException {
    a = node("a");
    b = node("b");
    c = node("c");
    c.trust(a);
    link(a, b);
    link(b, c);
  }

  private Answer forward(String members) throws IOException {
    return b.site.post("/v1/forward", "{\"to\":[\"c.example\"]," + members + "}");
  }

  @Test
  void messagesGoOnWithEvidenceInOneBundleAndOnlyOnce() throws Exception {
    List<JsonNode> sent = new ArrayList<>();
    for (String text : numbered(0, 40)) {
      sent.add(a.send("room", text, b));
    }
    // Its own root signature is never looked at, and must not be what C gets.
    byte[] damaged = sent.get(0).get("signature").binaryValue();
    damaged[damaged.length - 9] ^= 1;
    ((ObjectNode) sent.get(0)).put("signature", damaged);
    assertThat(ok(forward("\"messages\":" + sent)).findValuesAsText("verdict"))
        .hasSize(40)
        .containsOnly("valid");

    b.drain(c);
    assertThat(c.count(b.origin, "/backlog/inbox_bytes"))
        .as("one proof, and not forty")
        .isLessThan(3000);
    for (JsonNode message : c.read("room", 40)) {
      a.site.assertValid(Member.signed(message));
    }

    assertThat(c.site.status().at("/verifying/root_checks").asInt()).isEqualTo(1);
    a.drain(b);
    ok(forward("\"conversation\":\"room\""));
    b.drain(c);
    c.assertReads("room", numbered(0, 40));
  }

  @Test
  void onlyWhatIsValidAndWholeGoesOn() throws Exception {
    JsonNode good = a.send("room", "good", b);
    ObjectNode changed = good.<ObjectNode>deepCopy().put("text", "evil");
    SignedMessage real = Member.signed(good);
    String digest =
        MessageJson.toJson(
            SignedMessage.of(a.origin, real.message().withoutBytes(), real.signature()));
    String reserved =
        MessageJson.toJson(
            Stranger.sign(a.origin, a.site.key, Message.of(new byte[1], "splicesig/key")));
    ObjectNode unknown = good.<ObjectNode>deepCopy().put("origin", "z.example");
    JsonNode results =
        ok(forward("\"messages\":" + List.of(changed, digest, reserved, unknown, 7, good)));
    assertThat(results.findValuesAsText("verdict"))
        .containsExactly("invalid", "malformed", "malformed", "unknown-key", "malformed", "valid");
    b.drain(c);
    c.assertReads("room", "good");
    assertThat(c.count(b.origin, "/rejections/here/messages")).isZero();
  }

  @Test
  void aHistoryGoesInOrderWithEveryOriginAndCanBeContinued() throws Exception {
    a.send("room", numbered(0, 5000), b);
    b.assertReads("room", numbered(0, 5000));
    b.send("room", "m5000");
    a.send("room", numbered(5001, 5010), b);
    a.drain(b);
    JsonNode first = ok(forward("\"conversation\":\"room\""));
    assertThat(first.get("results")).hasSize(5010);
    assertThat(first.get("more").asBoolean()).isFalse();
    b.send("room", "m5010");
    assertThat(
            ok(forward("\"conversation\":\"room\",\"after\":" + first.get("next"))).get("results"))
        .hasSize(1);
    c.assertReads("room", numbered(0, 5011));
  }

  @Test
  void aHistoryWaitsForAPeerThatIsDownAndCanBeContinued() throws Exception {
    c.site.stop();
    b.send("room", numbered(0, 5000));

    GatewayClient client = GatewayClient.of(b.site.uri(), b.site.token);
    List<String> to = List.of(c.origin);

    ForwardedHistory first = client.forwardHistory("room", to).toCompletableFuture().join();
    assertThat(b.count(c.origin, "/backlog/outbox_messages")).isEqualTo(5000);
    b.send("room", numbered(5000, 6000));
    c.start();
    b.drain(c);
    ForwardedHistory rest =
        client.forwardHistory("room", to, first.next()).toCompletableFuture().join();

    assertThat(rest.hasMore()).isFalse();
    assertThat(first.results().size() + rest.results().size()).isEqualTo(6000);
    c.assertReads("room", numbered(0, 6000));
  }

  @Test
  void aMessageThatComesBackToItsOriginIsADuplicate() throws Exception {
    link(b, a);
    a.send("room", "mine", b);
    a.drain(b);
    ok(b.site.post("/v1/forward", "{\"to\":[\"a.example\"],\"conversation\":\"room\"}"));
    b.drain(a);
    a.assertReads("room", "mine");
  }

  @Test
  void prefixesBindTheTokenAndThePeerAndTheSenderHearsOfARefusal() throws Exception {
    JsonNode message = b.send("room", "x");
    String token = b.site.directory.addToken("narrow", Set.of(Scope.SEND), "hall");
    for (String members : List.of("\"conversation\":\"room\"", "\"messages\":[" + message + "]")) {
      String request = Wire.post("/v1/forward", token, "{\"to\":[\"c.example\"]," + members + "}");
      eventually(() -> b.site.send(request).status() == 403);
    }
    c.trust(b, "hall");
    eventually(() -> c.peer(b.origin).get("prefixes").size() == 1);
    ok(forward("\"conversation\":\"room\""));
    eventually(
        () ->
            b.peer(c.origin)
                .at("/rejections/there/reason")
                .asText()
                .contains("prefixes of b.example"));

    b.dial(c, "hall");
    eventually(() -> forward("\"conversation\":\"room\"").status() == 403);
    forward("\"messages\":[" + message + "]").assertProblem(403, "prefixes of c.example");
    b.site.post("/v1/forward", "{\"to\":[\"c.example\"]}").assertProblem(400, "either");
    forward("\"conversation\":\"hall\",\"messages\":[]").assertProblem(400, "either");
    b.site.post("/v1/forward", "{\"conversation\":\"room\"}").assertProblem(400, "\"to\"");
    c.assertReads("room");
  }

  @Test
  void manyPiecesThatWaitedForAKeyComeBackBeforeAnyThatFollowThem() throws Exception {
    Member d = node("d");
    link(d, b);
    ok(
        d.post(
            IntStream.range(0, 3000)
                .mapToObj(i -> Member.letter("r" + i % 1000, "m" + i, b))
                .toArray(JsonNode[]::new)));
    d.drain(b);
    List<JsonNode> all = new ArrayList<>();
    for (int room = 0; room < 1000; room++) {
      all.addAll(b.page("r" + room, "").get("messages").valueStream().toList());
    }
    c.site.stop();
    c.configure("federation.verify_after_seconds = 0").start();
    ok(forward("\"messages\":" + all));
    eventually(() -> c.count(b.origin, "/backlog/set_aside") == 3000);

    c.trust(d);
    ok(forward("\"messages\":[" + d.send("r999", "later") + "]"));
    c.assertReads("r999", "m999", "m1999", "m2999", "later");
    eventually(() -> c.count(b.origin, "/backlog/inbox_messages") == 0);
    assertThat(c.count(b.origin, "/backlog/set_aside")).isZero();
  }
}
