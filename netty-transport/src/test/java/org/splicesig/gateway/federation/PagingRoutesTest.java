package org.splicesig.gateway.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;
import static org.splicesig.gateway.federation.Member.letter;
import static org.splicesig.gateway.federation.Member.numbered;
import static org.splicesig.gateway.federation.Member.ok;
import static org.splicesig.gateway.federation.Member.texts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Algorithm;
import org.splicesig.Bundle;
import org.splicesig.Inspection;
import org.splicesig.Message;
import org.splicesig.SignatureParts;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.gateway.Answer;
import org.splicesig.gateway.Site;
import org.splicesig.gateway.Wire;
import org.splicesig.gateway.internal.directory.Scope;

/** Prefixes, pages backwards and bundles, over HTTP. */
class PagingRoutesTest extends Mesh {
  private static final String EVENTS = "Accept: text/event-stream";

  @Test
  void eachMessageHasItsLeafItsCursorAndItsTime() throws Exception {
    Instant now = Instant.parse("2030-01-02T03:04:05.678Z");
    Member a = node("a").start(Site.withClock(InstantSource.fixed(now)));
    JsonNode sent = a.send("room", numbered(0, 3));

    JsonNode page = a.page("room", "");
    assertThat(page.has("previous")).isFalse();
    for (int i = 0; i < 3; i++) {
      JsonNode message = page.get("messages").get(i);
      assertThat(message.get("leaf").binaryValue())
          .isEqualTo(Member.signed(message).id().leafHash());
      assertThat(message.get("leaf")).isEqualTo(sent.get(i).get("leaf"));
      assertThat(message.get("received_at").asText()).isEqualTo(now.toString());
      String cursor = message.get("cursor").asText();
      assertThat(texts(a.page("room", "&after=" + cursor).get("messages")))
          .isEqualTo(numbered(i + 1, 3));
      assertThat(texts(a.page("room", "&before=" + cursor).get("messages")))
          .isEqualTo(numbered(0, i));
    }
  }

  @Test
  void aPrefixIsOneStreamWithinTheTokensReach() throws IOException {
    Member a = node("a");
    Member b = node("b");
    String team = b.site.directory.addToken("team", Set.of(Scope.READ), "team-");
    link(a, b);
    ok(a.post(letter("team-1", "m0", b), letter("other", "m1", b), letter("team-2", "m2", b)));
    a.drain(b);

    JsonNode all = ok(b.site.get("/v1/messages?prefix="));
    assertThat(texts(all.get("messages"))).containsExactlyInAnyOrder("m0", "m1", "m2");
    JsonNode own = ok(b.site.send(Wire.get("/v1/messages?prefix=", team)));
    assertThat(texts(own.get("messages"))).containsExactlyInAnyOrder("m0", "m2");
    assertThat(ok(b.site.get("/v1/messages?prefix=team-"))).isEqualTo(own);
    assertThat(texts(ok(b.site.send(Wire.get("/v1/messages?prefix=team-2", team))).get("messages")))
        .containsExactly("m2");
    for (String wider : List.of("team", "other")) {
      b.site.send(Wire.get("/v1/messages?prefix=" + wider, team)).assertProblem(403, "\"team-\"");
    }

    try (Wire waiting = b.site.connect()) {
      waiting.write(
          Wire.get("/v1/messages?prefix=&wait=300&after=" + own.get("next").asText(), team));
      a.send("other", "m3", b);
      a.send("team-3", "m4", b);
      assertThat(texts(ok(waiting.read()).get("messages"))).containsExactly("m4");
    }
  }

  @Test
  void aQuietStreamOfAPrefixNamesItsPlace() throws IOException {
    Member a = node("a").start();
    a.send("other", "passed over");
    String next = ok(a.site.get("/v1/messages?prefix=team-")).get("next").asText();

    try (Wire wire = a.site.connect()) {
      wire.write(Wire.head("GET", "/v1/messages?prefix=team-", a.site.token, EVENTS)).readHead();
      assertThat(nextField(wire)).isEqualTo("id: " + next);
      a.send("team-1", "hello");
      String id = nextField(wire);
      assertThat(nextField(wire)).contains("\"text\":\"hello\"", "\"cursor\":\"" + id.substring(4));
    }
  }

  private static String nextField(Wire wire) throws IOException {
    String line = wire.line();
    return line.contains(":") ? line : nextField(wire);
  }

  /** The memory here allows a reply about 250 kB, so each page of 200 is shortened. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "conversation=room",
        "prefix=ro",
        "conversation=room&format=bundles",
        "prefix=ro&format=bundles"
      })
  void pagesThatAreShortenedLeaveNoHoleEitherWay(String stream) throws IOException {
    Member a = node("a", "limits.memory_bytes = 4_000_000").start();
    List<String> all = numbered(0, 300).stream().map(it -> it + " ".repeat(3000)).toList();
    for (List<String> some : Lists.partition(all, 30)) {
      a.send("room", some);
      a.send("other", "between");
    }
    String route = "/v1/messages?limit=200&" + stream;

    JsonNode page = ok(a.site.get(route + "&last=7"));
    List<String> backwards = new ArrayList<>(page.findValuesAsText("text"));
    while (!page.get("previous").isNull()) {
      page = ok(a.site.get(route + "&after=&before=" + page.get("previous").asText()));
      assertThat(page.findValuesAsText("text")).hasSizeBetween(1, 150);
      JsonNode onward = ok(a.site.get(route + "&after=" + page.get("next").asText()));
      assertThat(onward.findValuesAsText("text").get(0)).isEqualTo(backwards.get(0));
      backwards.addAll(0, page.findValuesAsText("text"));
    }
    assertThat(backwards).isEqualTo(all);

    List<String> forwards = new ArrayList<>();
    for (String after = ""; forwards.size() < all.size(); after = page.get("next").asText()) {
      page = ok(a.site.get(route + "&before=&after=" + after));
      assertThat(page.findValuesAsText("text")).hasSizeBetween(1, 150);
      forwards.addAll(page.findValuesAsText("text"));
    }
    assertThat(forwards).isEqualTo(all);
  }

  @Test
  void previousIsNullAtTheStartAndAPageBackwardsDoesNotWait() throws IOException {
    Member a = node("a").start();
    assertThat(a.page("room", "&last=5").get("previous").isNull()).isTrue();
    a.send("room", numbered(0, 5));

    JsonNode whole = a.page("room", "&last=5");
    assertThat(whole.get("previous").isNull()).isTrue();
    assertThat(a.page("room", "&last=0").has("previous")).isFalse();
    JsonNode none = a.page("room", "&wait=300&before=" + whole.at("/messages/0/cursor").asText());
    assertThat(none.get("messages")).isEmpty();
    assertThat(none.get("previous").isNull()).isTrue();
  }

  @Test
  void aBadQueryNamesItsCause() throws IOException {
    Member a = node("a").start();
    a.send("room", "hello");
    String cursor = a.page("room", "").get("next").asText();
    String ofList = ok(a.site.get("/v1/conversations")).get("next").asText();
    Map<String, String> causes =
        Map.of(
            "conversation=room&before=" + cursor + "&after=" + cursor,
            "either before or after",
            "conversation=room&prefix=",
            "or prefix=PREFIX, and not both",
            "limit=1",
            "needs conversation=NAME or prefix",
            "conversation=other&after=" + cursor,
            "from another stream",
            "conversation=other&before=" + cursor,
            "from another stream",
            "prefix=room&after=" + cursor,
            "from another stream",
            "conversation=room&after=" + ofList,
            "from another stream",
            "conversation=room&before=yesterday",
            "before must be",
            "conversation=room&format=xml",
            "format must be messages or bundles",
            "prefix=" + "x".repeat(256),
            "at most 255 bytes");
    for (Map.Entry<String, String> each : causes.entrySet()) {
      a.site.get("/v1/messages?" + each.getKey()).assertProblem(400, each.getValue());
    }
    a.site.get("/v1/conversations?after=" + cursor).assertProblem(400, "from another stream");
    for (String query : List.of("format=bundles", "before=" + cursor)) {
      a.site
          .send(Wire.head("GET", "/v1/messages?conversation=room&" + query, a.site.token, EVENTS))
          .assertProblem(400, "an event stream has no");
    }
    a.site
        .post("/v1/messages?format=xml", Member.body(List.of(letter("room", "unsent"))))
        .assertProblem(400, "format must be");
    a.assertReads("room", "hello");
  }

  @Test
  void aThousandMessagesInBundlesHaveUnder200BytesEachBesideTheirBodies() throws Exception {
    var a = new Member(closing(new Site(dir, Algorithm.ML_DSA_65)));
    Member b = node("b");
    link(a, b);
    List<String> texts =
        numbered(0, 1000).stream().map(it -> Strings.padEnd(it, 256, '.')).toList();
    List<String> leaves = new ArrayList<>();
    for (List<String> some : Lists.partition(texts, 100)) {
      leaves.addAll(a.send("room", some, b).findValuesAsText("leaf"));
    }
    b.assertReads("room", texts);

    for (Member reader : List.of(a, b)) {
      Answer answer = reader.site.get("/v1/messages?conversation=room&limit=1000&format=bundles");
      JsonNode page = ok(answer);
      assertThat(answer.body().length() / 1000.0 - 256).isLessThan(200);

      assertThat(page.findValuesAsText("text")).isEqualTo(texts);
      assertThat(page.findValuesAsText("leaf")).isEqualTo(leaves);
      assertThat(page.findValuesAsText("cursor"))
          .isEqualTo(reader.page("room", "&limit=1000").findValuesAsText("cursor"));
      assertThat(page.get("roots")).hasSizeBetween(1, 10).doesNotHaveDuplicates();
      assertValid(a, page, Lists.transform(texts, text -> message("room", text)));
    }
  }

  @Test
  void conversationsOfOneBatchShareItsRootAndARevokedKeyShows() throws Exception {
    Member a = node("a");
    Member b = node("b");
    link(a, b);
    ObjectNode binary = letter("two", "", b).put("data", "/wA=").without("text");
    ok(a.post(letter("one", "m0", b), binary));
    a.drain(b);

    JsonNode page = ok(a.site.get("/v1/messages?prefix=&format=bundles"));
    assertThat(page.get("roots")).hasSize(1);
    assertThat(page.findValuesAsText("context")).containsExactly("one", "two");
    assertThat(page.findValuesAsText("data")).containsExactly("/wA=");
    assertValid(a, page, List.of(message("one", "m0"), Message.of(new byte[] {-1, 0}, "two")));

    assertThat(b.page("one", "&format=bundles").at("/bundles/0").has("revoked")).isFalse();
    b.site.directory.changePeers(peers -> peers.revoking(a.origin, Optional.empty()));
    eventually(() -> b.page("one", "&format=bundles").at("/bundles/0/revoked").asBoolean());
  }

  @Test
  void aSendInBundlesGivesTheRequestsMessagesInOrderEvenWithRepeats() throws Exception {
    Member a = node("a").start();
    List<ObjectNode> letters =
        numbered(0, 6).stream()
            .map(it -> letter("room-" + it.hashCode() % 2, it).put("id", it))
            .toList();
    JsonNode earlier = ok(a.post(letters.get(4), letters.get(2)));

    JsonNode reply = ok(a.site.post("/v1/messages?format=bundles", Member.body(letters)));

    assertThat(reply.get("roots")).hasSize(2);
    assertThat(reply.findValues("text")).isEmpty();
    assertThat(reply.findValuesAsText("leaf").get(4))
        .isEqualTo(earlier.at("/messages/0/leaf").asText());
    assertValid(
        a,
        reply,
        Lists.transform(
            letters, it -> message(it.get("conversation").asText(), it.get("text").asText())));
  }

  /** To reserve a root signature for each, or all the members' splices, would get these a 413. */
  @Test
  void aSendReservesNoMoreThanItsReplyCanTake() throws IOException {
    var a = new Member(closing(new Site(dir, Algorithm.ML_DSA_65)));
    a.configure("limits.memory_bytes = 4_000_000").start().changeMembers("room", "'add':[]");
    String letter = Member.toMembers("room", "hello").toString();

    a.site.post("/v1/messages", Site.messages(2000, letter)).assertProblem(413, "memory");
    ok(a.site.post("/v1/messages?format=bundles", Site.messages(2000, letter)));
    ok(a.site.post("/v1/messages", Site.messages(300, letter)));
    assertThat(a.read("room", 2300)).hasSize(2300);
  }

  private static Message message(String conversation, String text) {
    return Message.of(text.getBytes(UTF_8), conversation);
  }

  /**
   * Checks that a reply's bundles are valid signatures of just these messages, with their leaves.
   */
  private static void assertValid(Member signer, JsonNode reply, List<Message> messages)
      throws Exception {
    Verifier verifier = Verifier.of(TrustedKeys.of(signer.origin, signer.site.key.verifyingKey()));
    int at = 0;
    for (JsonNode each : reply.get("bundles")) {
      byte[] root = reply.get("roots").get(each.get("root").intValue()).binaryValue();
      JsonNode listed = each.get("messages");
      Bundle bundle =
          Bundle.of(
              each.get("origin").asText(),
              messages.subList(at, at + listed.size()),
              SignatureParts.join(each.get("proof").binaryValue(), root));
      assertThat(verifier.verify(bundle).name()).isEqualTo("valid");
      Inspection inspection = bundle.inspect();
      for (int i = 0; i < listed.size(); i++) {
        assertThat(listed.get(i).get("leaf").binaryValue()).isEqualTo(inspection.id(i).leafHash());
      }
      at += listed.size();
    }
    assertThat(at).isEqualTo(messages.size());
  }
}
