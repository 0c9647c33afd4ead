package org.splicesig.gateway.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;
import static org.splicesig.gateway.federation.Member.letter;
import static org.splicesig.gateway.federation.Member.numbered;
import static org.splicesig.gateway.federation.Member.ok;
import static org.splicesig.gateway.federation.Member.states;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.splicesig.gateway.Answer;
import org.splicesig.gateway.Wire;
import org.splicesig.gateway.internal.directory.Scope;

/** Members, late joiners, relays and receipts, over HTTP. */
class MemberRoutesTest extends Mesh {
  private Member a;
  private Member b;
  private Member c;

  /** A has links both ways with B and with C, which only know each other's keys. */
  @BeforeEach
  void federate() throws IOException {
    a = node("a");
    b = node("b");
    c = node("c");
    b.trust(c);
    c.trust(b);
    for (Member peer : List.of(b, c)) {
      link(a, peer);
      link(peer, a);
    }
  }

  @Test
  void aSendWithNoDestinationGoesToTheMembersAndOnlyTheirsAreTaken() throws IOException {
    assertThat(members(a).toString())
        .isEqualTo(
            json("{'conversation':'room','members':[],'listed':false,'relay':false,'via':null}"));
    a.post(Member.toMembers("room", "to nobody")).assertProblem(400, "\"to\" is missing");

    JsonNode listed = a.changeMembers("room", "'add':['B.example','a.example']");
    assertThat(listed.toString())
        .isEqualTo(
            json(
                "{'conversation':'room','members':['b.example'],'listed':true,'relay':false,'via':null}"));
    assertThat(members(a)).isEqualTo(listed);

    JsonNode sent = a.sendToMembers("room", "to the members");
    assertThat(a.receipts(sent, 40).toString()).isEqualTo(json("{'b.example':{'state':'stored'}}"));
    a.post(letter("room", "to an outsider", c)).assertProblem(403, "c.example is not a member");
    a.site
        .post("/v1/forward", json("{'to':['c.example'],'conversation':'room'}"))
        .assertProblem(403, "c.example is not a member");
    assertRefused(c, c.send("room", "from an outsider", a), a, "c.example is not a member");

    // Nor does a member get an outsider's message in.
    b.dial(c);
    c.dial(b);
    c.send("room", "carried", b);
    b.assertReads("room", "to the members", "carried");
    ok(b.site.post("/v1/forward", json("{'to':['a.example'],'conversation':'room'}")));
    b.send("room", "from a member", a);
    a.assertReads("room", "to the members", "from a member");
  }

  @Test
  void aLateJoinerReadsTheHistoryOnceAndInOrderAndOnlyIfItIsAskedFor() throws IOException {
    for (String room : List.of("room", "fresh")) {
      a.changeMembers(room, "'add':['b.example']");
      a.sendToMembers(room, "first");
      b.assertReads(room, "first");
    }
    b.rotate();
    b.send("room", "second", a);
    a.assertReads("room", "first", "second");
    a.sendToMembers("room", "third");

    for (int repeat = 0; repeat < 2; repeat++) {
      a.changeMembers("room", "'add':['c.example'],'history':true");
    }
    a.changeMembers("fresh", "'add':['c.example']");
    a.sendToMembers("room", "newer");
    a.sendToMembers("fresh", "newer");

    c.assertReads("room", "first", "second", "third", "newer");
    c.assertReads("fresh", "newer");
  }

  @Test
  void aRemovedMemberIsSentNoMoreAndWhatItWroteStays() throws IOException {
    a.changeMembers("room", "'add':['b.example','c.example']");
    b.send("room", "while a member", a);
    a.assertReads("room", "while a member");

    assertThat(a.changeMembers("room", "'remove':['b.example']").get("members").toString())
        .isEqualTo(json("['c.example']"));
    assertThat(states(a.receipts(a.sendToMembers("room", "without b"), 40)))
        .isEqualTo(Map.of("c.example", "stored"));
    assertRefused(b, b.send("room", "too late", a), a, "b.example is not a member");
    a.assertReads("room", "while a member", "without b");
    b.assertReads("room", "while a member", "too late");
  }

  @Test
  void aRelayPassesEachMembersMessagesToTheOthers() throws IOException {
    a.changeMembers("room", "'add':['b.example','c.example'],'relay':true");
    b.changeMembers("room", "'via':'a.example'");
    c.changeMembers("room", "'via':'a.example'");

    assertThat(states(b.receipts(b.sendToMembers("room", "from b"), 40)))
        .isEqualTo(Map.of("a.example", "stored"));
    c.assertReads("room", "from b");
    c.sendToMembers("room", "from c");
    b.assertReads("room", "from b", "from c");
    a.sendToMembers("room", "from the hub");
    for (Member each : List.of(a, b, c)) {
      each.assertReads("room", "from b", "from c", "from the hub");
    }
    b.post(letter("room", "named", a)).assertProblem(400, "goes via a.example");

    assertThat(a.changeMembers("room", "'add':[]").get("relay").asBoolean()).isTrue();
    assertThat(b.changeMembers("room", "'add':[]").get("via").asText()).isEqualTo("a.example");
    assertThat(b.changeMembers("room", "'via':null").get("via").isNull()).isTrue();
    b.send("room", List.of("its own copy"));
  }

  @Test
  void relaysInALoopDeliverNothingTwice() throws IOException {
    b.dial(c);
    c.dial(b);
    List<Member> all = List.of(a, b, c);
    for (Member each : all) {
      each.changeMembers("room", "'add':['a.example','b.example','c.example'],'relay':true");
    }
    for (String text : numbered(0, 10)) {
      a.sendToMembers("room", text);
    }
    for (Member each : all) {
      each.assertReads("room", numbered(0, 10));
    }
    b.drain(c);
    c.drain(b);
    for (Member each : all) {
      each.assertReads("room", numbered(0, 10));
    }
  }

  @Test
  void aMessageThatIsRefusedForItsPrefixSaysSoInItsReceipt() throws IOException {
    Member picky = node("picky");
    picky.trust(a, "shared-");
    a.dial(picky.start());

    JsonNode sent =
        ok(a.post(
                letter("shared-1", "in", picky, b),
                letter("other", "out", picky, b),
                letter("shared-1", "in too", picky)))
            .get("messages");

    assertThat(states(a.receipts(sent.get(0), 40)))
        .isEqualTo(Map.of("b.example", "stored", "picky.example", "stored"));
    assertThat(states(a.receipts(sent.get(1), 40)))
        .isEqualTo(Map.of("b.example", "stored", "picky.example", "refused"));
    assertRefused(a, sent.get(1), picky, "prefix");
    assertThat(states(a.receipts(sent.get(2), 40))).isEqualTo(Map.of("picky.example", "stored"));
  }

  @Test
  void aReceiptIsQueuedUntilThePeerIsBackAndAWaitEndsThen() throws IOException {
    b.site.stop();
    JsonNode sent = a.send("room", "hello", b);
    assertThat(states(a.receipts(sent, 0))).isEqualTo(Map.of("b.example", "queued"));
    assertThat(states(a.receipts(sent, 0.05))).isEqualTo(Map.of("b.example", "queued"));

    try (Wire waiting = a.site.connect()) {
      waiting.write(Wire.get(Member.receiptsOf(sent) + "&wait=300", a.site.token));
      b.start();
      assertThat(states(ok(waiting.read()).get("receipts")))
          .isEqualTo(Map.of("b.example", "stored"));
    }
  }

  @Test
  void aLeafIsReadHoweverItsBase64WasPutInTheQuery() throws IOException {
    String leaf =
        a.send("room", numbered(0, 200)).findValuesAsText("leaf").stream()
            .filter(each -> each.contains("+") && each.contains("/"))
            .findFirst()
            .orElseThrow();
    String urlSafe = leaf.replace('+', '-').replace('/', '_');
    String route = "/v1/receipts?conversation=room&leaf=";
    for (String form :
        List.of(URLEncoder.encode(leaf, UTF_8), leaf, urlSafe, urlSafe.replace("=", ""))) {
      assertThat(ok(a.site.get(route + form)).toString()).isEqualTo("{\"receipts\":{}}");
    }
    for (String bad : List.of("", "AAAA", leaf + "A", "%C3%A9" + leaf.substring(2))) {
      a.site.get(route + bad).assertProblem(400, "32 bytes in base64");
    }
    a.site.get(route + "A".repeat(43)).assertProblem(404, "no message with this leaf");
    a.site
        .get(route.replace("room", "other") + leaf)
        .assertProblem(404, "no message with this leaf");

    JsonNode received = b.send("from-b", "hello", a);
    a.assertReads("from-b", "hello");
    a.site.get(Member.receiptsOf(received)).assertProblem(404, "sent from here");
  }

  @Test
  void aBadChangeNamesItsCauseAndChangesNothing() throws IOException {
    a.add("mute.example", c.site.key.verifyingKey(), null);
    a.add("picky.example", c.site.key.verifyingKey(), null, "shared-");
    JsonNode before = a.changeMembers("room", "'add':['b.example']");
    Map<String, String> causes =
        Map.ofEntries(
            Map.entry("'add':['c.example','nobody.example']", "nobody.example is not a peer"),
            Map.entry("'remove':['b.example','nobody.example']", "nobody.example is neither"),
            Map.entry("'add':['c.example'],'histroy':true", "\"histroy\" is an unknown member"),
            Map.entry("'add':['c.example'],'via':'nobody.example'", "nobody.example is not a peer"),
            Map.entry("'relay':true,'via':'mute.example'", "has no URL"),
            Map.entry("'add':['mute.example'],'history':true", "has no URL"),
            Map.entry("'via':''", "in \"via\", an origin must be"),
            Map.entry("'via':7", "\"via\" must be a string"),
            Map.entry("'add':'c.example'", "\"add\" must be an array of origins"),
            Map.entry("'remove':['b example']", "in \"remove\", an origin must be"),
            Map.entry("'add':['c.example'],'remove':['c.example']", "both added and removed"),
            Map.entry("'relay':'true'", "\"relay\" must be true or false"),
            Map.entry("'history':true", "\"history\" is for those in \"add\""),
            Map.entry("'add':" + Member.origins(4097), "more than 4096 origins"));
    for (Map.Entry<String, String> each : causes.entrySet()) {
      change("{'conversation':'room'," + each.getKey() + "}").assertProblem(400, each.getValue());
    }
    change("{'conversation':'room','add':['picky.example']}")
        .assertProblem(403, "prefixes of picky.example");
    change("{'add':['c.example']}").assertProblem(400, "\"conversation\" is missing");
    change("{'conversation':'splicesig/key','add':[]}")
        .assertProblem(400, "belong to the protocol");
    change("{'conversation':'unlisted','relay':true}").assertProblem(400, "has no member list");
    change("[]").assertProblem(400, "not a JSON object");

    assertThat(members(a)).isEqualTo(before);
    assertThat(a.count("c.example", "/backlog/outbox_messages")).isZero();
  }

  @Test
  void aTokenManagesAndSeesOnlyWhatItReaches() throws IOException {
    String reader = a.site.directory.addToken("reader", Set.of(Scope.READ, Scope.SEND), "team-");
    String manager = a.site.directory.addToken("manager", Set.of(Scope.MANAGE), "team-");
    eventually(() -> a.site.send(Wire.get("/v1/self", manager)).status() == 200);
    assertThat(a.site.send(Wire.get("/v1/self", reader)).body())
        .isEqualTo(json("{'origin':'a.example','scopes':['send','read'],'prefix':'team-'}"));
    assertThat(a.site.send(Wire.get("/v1/self", manager)).body())
        .isEqualTo(
            json(
                "{'origin':'a.example','scopes':['manage'],'prefix':'team-','peers':['b.example','c.example']}"));

    String inside = json("{'conversation':'team-1','add':['b.example']}");
    a.site.send(Wire.post("/v1/members", reader, inside)).assertProblem(403, "scope manage");
    ok(a.site.send(Wire.post("/v1/members", manager, inside)));
    ok(a.site.send(Wire.get("/v1/members?conversation=team-1", reader)));
    ok(a.site.send(Wire.get(Member.receiptsOf(a.sendToMembers("team-1", "hello")), reader)));

    for (String outside :
        List.of(
            Wire.post("/v1/members", manager, inside.replace("team-1", "room")),
            Wire.get("/v1/members?conversation=room", reader),
            Wire.get(Member.receiptsOf(a.send("room", "hello", b)), reader))) {
      a.site.send(outside).assertProblem(403, "start with \"team-\"");
    }
    assertThat(members(a).get("listed").asBoolean()).isFalse();
  }

  private Answer change(String body) throws IOException {
    return a.site.post("/v1/members", json(body));
  }

  private static JsonNode members(Member of) throws IOException {
    return ok(of.site.get("/v1/members?conversation=room"));
  }

  private static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }

  private static void assertRefused(Member sender, JsonNode sent, Member by, String reason)
      throws IOException {
    JsonNode receipt = sender.receipts(sent, 40).get(by.origin);
    assertThat(receipt.get("state").asText()).isEqualTo("refused");
    assertThat(receipt.get("reason").asText()).contains(reason);
  }
}
