package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;
import static org.splicesig.gateway.federation.Member.ok;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.gateway.Site;

/** A gateway of the first release, "old", among gateways of today. */
class ReleasedGatewayTest extends SealedMesh {
  private ReleasedGateway old;
  private Member a;

  @BeforeAll
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  static void build() throws IOException {
    FirstRelease.checkout();
  }

  @BeforeEach
  void federate() throws IOException {
    old = closing(new ReleasedGateway(dir, "old.example"));
    a = node("a").start();
    old.federateWith(a);
  }

  @Test
  void messagesGoBothWaysWhileEachSideRotatesItsKey() throws Exception {
    old.send("room", "old, first key", a.origin);
    a.assertReads("room", "old, first key");
    sendToOld(a, "room", "new, first key é😀");
    old.assertReads("room", "old, first key", "new, first key é😀");

    TrustedKeys rotated = TrustedKeys.of(old.origin, old.rotate());
    rotated.add(a.origin, a.rotate());
    old.send("later", "old, second key", a.origin);
    a.assertReads("later", "old, second key");
    sendToOld(a, "later", "new, second key");

    for (List<JsonNode> read : List.of(old.read("later", 2), a.read("later", 2))) {
      assertThat(Member.texts(read)).containsExactly("old, second key", "new, second key");
      assertValid(read, rotated);
    }
    for (JsonNode peer : List.of(old.peer(a.origin), a.peer(old.origin))) {
      assertThat(peer.findValuesAsText("status")).containsExactly("retired", "trusted");
      assertUntroubled(peer);
    }
  }

  /** B has no link with the writer, so it learns the writer's new key from the forwarder. */
  @Test
  void theReleaseForwardsWhatWasSignedToday() throws Exception {
    Member b = node("b").start();
    old.federateWith(b);
    b.trust(a);
    TrustedKeys rotated = TrustedKeys.of(a.origin, a.rotate());
    sendToOld(a, "room", "from a");
    old.assertReads("room", "from a");

    old.post("/v1/forward", "{\"to\":[\"b.example\"],\"conversation\":\"room\"}");

    b.assertReads("room", "from a");
    assertValid(b.read("room", 1), rotated);
    assertUntroubled(b.peer(old.origin));
  }

  @Test
  void whatIsForwardedTodayIsReadByTheReleaseAndTheOtherWayRound() throws Exception {
    Member b = node("b").start();
    link(a, b);
    link(b, a);
    old.add(b);
    b.add(old.origin, old.key(), null);
    TrustedKeys rotated = TrustedKeys.of(old.origin, old.rotate());
    rotated.add(b.origin, b.rotate());
    b.send("to-old", "from b", a);
    old.send("to-b", "from old", a.origin);
    a.assertReads("to-old", "from b");
    a.assertReads("to-b", "from old");

    ok(a.site.post("/v1/forward", "{\"to\":[\"old.example\"],\"conversation\":\"to-old\"}"));
    ok(a.site.post("/v1/forward", "{\"to\":[\"b.example\"],\"conversation\":\"to-b\"}"));

    old.assertReads("to-old", "from b");
    assertValid(old.read("to-old", 1), rotated);
    b.assertReads("to-b", "from old");
    assertValid(b.read("to-b", 1), rotated);
    assertUntroubled(old.peer(a.origin));
  }

  @Test
  void theDirectoryOfAKilledReleaseOpensWholeAndItsLinksGoOn() throws Exception {
    sendToOld(a, "room", "received");
    old.assertReads("room", "received");
    String cursor = old.get("/v1/messages?conversation=room").get("next").asText();
    sendToOld(a, "unread", "acknowledged");
    eventually(() -> a.count(old.origin, "/backlog/outbox_messages") == 0);
    // With no trust in the release, A takes nothing from it and stops dialling it.
    a.site.directory.changePeers(peers -> peers.without(old.origin));
    eventually(() -> a.peer(old.origin).isMissingNode());
    old.send("room", "in the outbox", a.origin);
    old.close();

    var upgraded = new Member(closing(new Site(old.path, old.origin)));
    upgraded.site.start();
    a.add(old.origin, old.key(), upgraded.site.uri().toString());

    assertThat(Member.texts(upgraded.page("room", "&after=" + cursor).get("messages")))
        .containsExactly("in the outbox");
    a.assertReads("room", "received", "in the outbox");
    a.send("unread", "after the upgrade", upgraded);
    upgraded.assertReads("unread", "acknowledged", "after the upgrade");
    assertUntroubled(upgraded.peer(a.origin));
  }

  @Test
  void theReleaseIsAMemberAndALateJoiner() throws Exception {
    Member b = node("b").start();
    link(a, b);
    link(b, a);
    old.add(b);
    a.changeMembers("room", "'add':['b.example']");
    a.sendToMembers("room", "first");
    b.rotate();
    b.send("room", "second", a);
    a.assertReads("room", "first", "second");
    old.send("room", "not yet a member", a.origin);
    eventually(
        () -> old.peer(a.origin).at("/rejections/there/reason").asText().contains("not a member"));

    a.changeMembers("room", "'add':['old.example'],'history':true");
    JsonNode newer = a.sendToMembers("room", "newer");

    assertThat(Member.states(a.receipts(newer, 40)))
        .isEqualTo(Map.of("b.example", "stored", "old.example", "stored"));
    old.assertReads("room", "not yet a member", "first", "second", "newer");
    old.send("room", "a member", a.origin);
    a.assertReads("room", "first", "second", "newer", "a member");
  }

  /** It has no {@code via}, so it names the hub in each {@code to}. */
  @Test
  void theReleaseIsASpokeOfARelay() throws Exception {
    Member b = node("b").start();
    link(a, b);
    link(b, a);
    old.add(b);
    b.add(old.origin, old.key(), null);
    a.changeMembers("room", "'add':['b.example','old.example'],'relay':true");
    b.changeMembers("room", "'via':'a.example'");

    old.send("room", "from old", a.origin);
    b.assertReads("room", "from old");
    b.sendToMembers("room", "from b");
    old.assertReads("room", "from old", "from b");
    a.sendToMembers("room", "from the hub");

    old.assertReads("room", "from old", "from b", "from the hub");
    b.assertReads("room", "from old", "from b", "from the hub");
    assertUntroubled(old.peer(a.origin));
    assertUntroubled(a.peer(old.origin));
  }

  /** It says only how many messages it has refused, and not which. */
  @Test
  void receiptsAreRightWhenTheReleaseRefusesAPartOfABatch() throws Exception {
    Member b = node("b").start();
    old.add(b, "--prefix", "shared-");
    b.add(old.origin, old.key(), old.url());
    List<String> rooms = List.of("shared-1", "other", "shared-2", "other", "shared-1", "shared-1");
    List<JsonNode> sent = new ArrayList<>();
    for (int request = 0; request < 3; request++) {
      List<ObjectNode> letters = new ArrayList<>();
      for (String room : rooms) {
        letters.add(Member.letter(room, "m" + (sent.size() + letters.size())));
        letters.get(letters.size() - 1).withArray("to").add(old.origin);
      }
      ok(b.site.post("/v1/messages", Member.body(letters))).get("messages").forEach(sent::add);
    }

    for (JsonNode message : sent) {
      JsonNode receipt = b.receipts(message, 40).get(old.origin);
      boolean refused = message.get("context").asText().equals("other");
      assertThat(receipt.get("state").asText())
          .as("%s", message.get("text"))
          .isEqualTo(refused ? "refused" : "stored");
      assertThat(receipt.path("reason").asText().contains("prefix")).isEqualTo(refused);
    }
    old.assertReads("shared-1", "m0", "m4", "m5", "m6", "m10", "m11", "m12", "m16", "m17");
    old.assertReads("shared-2", "m2", "m8", "m14");
    old.assertReads("other");
    assertThat(b.count(old.origin, "/rejections/there/messages")).isEqualTo(6);
  }

  @Test
  void theStoreOfTheReleaseIsSealedWholeAndThenOutlivesItsKey() throws Exception {
    List<String> texts = new ArrayList<>(Member.numbered(0, 300));
    for (List<String> some : Lists.partition(texts, 50)) {
      old.post(
          "/v1/messages", Member.body(Lists.transform(some, it -> Member.letter(ROOM, it, a))));
    }
    a.assertReads(ROOM, texts);
    sendToOld(a, ROOM, "answer");
    texts.add("answer");
    List<JsonNode> before = old.read(ROOM, texts.size());
    old.close();

    var upgraded = new Member(closing(new Site(old.path, old.origin))).start();
    a.add(old.origin, old.key(), upgraded.url());
    upgraded.changeMembers(ROOM, "'add':['a.example'],'history':true");
    seal(upgraded);
    seal(a);

    assertState(upgraded, texts);
    assertState(a, texts);
    List<JsonNode> after = upgraded.read(ROOM, 0);
    for (int i = 0; i < before.size(); i++) {
      assertThat(Member.signed(after.get(i)).id()).isEqualTo(Member.signed(before.get(i)).id());
    }

    a.add(old.origin, upgraded.rotate(), null);
    upgraded.revokeFirstKey();
    for (Member holder : List.of(upgraded, a)) {
      assertSealedUnder(upgraded, holder, 300);
      assertThat(audit(holder, upgraded, a)).isEqualTo("sealed: a.example 1; old.example 300");
    }
  }

  @Test
  void theReleaseWorksOnBesideSealsAndErasures() throws Exception {
    a.changeMembers(ROOM, "'add':['old.example']");
    JsonNode regretted = a.sendToMembers(ROOM, "regretted");
    a.sendToMembers(ROOM, "kept");
    old.assertReads(ROOM, "regretted", "kept");
    old.send(ROOM, "from old", a.origin);
    a.assertReads(ROOM, "regretted", "kept", "from old");

    seal(a);
    erase(a, regretted);
    a.rotate();
    assertSealedUnder(a, a, 1);
    a.sendToMembers(ROOM, "later");

    old.assertReads(ROOM, "regretted", "kept", "from old", "later");
    assertThat(audit(a, Map.of(a.origin, a.currentKey(), old.origin, old.key())))
        .isEqualTo("unsealed: a.example 3, 1 erased; old.example 0, 1 unsealed");
    eventually(() -> a.count(old.origin, "/backlog/outbox_messages") == 0);
    assertUntroubled(old.peer(a.origin));
    assertUntroubled(a.peer(old.origin));
  }

  private void sendToOld(Member from, String conversation, String text) throws IOException {
    ObjectNode letter = Member.letter(conversation, text);
    letter.withArray("to").add(old.origin);
    ok(from.post(letter));
  }

  private static void assertValid(List<JsonNode> messages, TrustedKeys keys) throws Exception {
    assertThat(messages).isNotEmpty();
    for (JsonNode message : messages) {
      assertThat(Verifier.of(keys).verify(Member.signed(message)).name()).isEqualTo("valid");
    }
  }

  private static void assertUntroubled(JsonNode peer) {
    for (String count :
        List.of(
            "/link/gaps",
            "/backlog/set_aside",
            "/rejections/here/messages",
            "/rejections/there/messages")) {
      assertThat(peer.at(count).asLong(-1)).as("%s of %s", count, peer).isZero();
    }
  }
}
