package org.splicesig.gateway.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;
import static org.splicesig.gateway.federation.Member.letter;
import static org.splicesig.gateway.federation.Member.ok;
import static org.splicesig.gateway.federation.Member.texts;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.MessageJson;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.HookedSource;
import org.splicesig.gateway.Site;
import org.splicesig.gateway.internal.server.Surroundings;

/** Rotation and revocation, as other gateways learn of them. */
class KeyChangeTest extends Mesh {
  private static List<String> standings(Member at, Member of) throws IOException {
    return at.peer(of.origin).get("keys").findValuesAsText("status");
  }

  /**
   * Starts a gateway that seals nothing until the result is run. Otherwise a rotation starts a
   * round, whose seals make even a lazy peer verify what they hold.
   */
  private Runnable startWithSealsHeld(Member sender) throws IOException {
    var maySeal = new CompletableFuture<Void>();
    HookedSource.Hook holdingUpSeals =
        commit -> {
          if (StackWalker.getInstance()
              .walk(all -> all.anyMatch(it -> it.getMethodName().equals("plan")))) {
            maySeal.join();
          }
          commit.run();
        };
    sender.start(
        new Surroundings(
            Map.of(),
            key -> key,
            (node, store) -> {
              var source = new HookedSource(store);
              source.reads = holdingUpSeals;
              node.store(source);
            }));
    Runnable release = () -> maySeal.complete(null);
    closing(release::run);
    return release;
  }

  @Test
  void rotationsWhileMessagesWaitUnverifiedLoseNone() throws Exception {
    Member a = node("a");
    Runnable releaseSeals = startWithSealsHeld(a);
    Member b = node("b", LAZY);
    link(a, b);
    link(b, a);
    a.send("room", "first key", b);
    a.drain(b);
    b.site.stop();
    a.rotate();
    a.send("room", "second key", b);
    a.rotate();
    a.send("room", "third key", b);
    b.start();
    a.drain(b);
    assertThat(b.count(a.origin, "/backlog/inbox_messages")).isEqualTo(3);
    b.assertReads("room", "first key", "second key", "third key");
    assertThat(standings(b, a)).containsExactly("retired", "retired", "trusted");

    releaseSeals.run();
    b.rotate();
    b.send("back", "answer", a);
    a.assertReads("back", "answer");
  }

  @Test
  void aRotationReachesCThroughBAlone() throws Exception {
    Member a = node("a");
    Member b = node("b");
    Member c = node("c");
    c.trust(a);
    link(a, b);
    link(b, c);
    a.send("room", "before", b);
    VerifyingKey next = a.rotate();
    a.send("room", "after", b);
    a.drain(b);
    ok(b.site.post("/v1/forward", "{\"to\":[\"c.example\"],\"conversation\":\"room\"}"));

    List<JsonNode> read = c.read("room", 2);
    assertThat(texts(read)).containsExactly("before", "after");
    assertThat(
            Verifier.of(TrustedKeys.of(a.origin, next))
                .verify(Member.signed(read.get(1)))
                .isValid())
        .isTrue();
    assertThat(standings(c, a)).containsExactly("retired", "trusted");
  }

  @Test
  void afterARevocationThePublishedAreSealedAndTheRestAreSignedAgainInOrder() throws Exception {
    Member a = node("a");
    Runnable releaseSeals = startWithSealsHeld(a);
    Member b = node("b", LAZY);
    link(a, b);
    a.send("room", "published", b);
    b.assertReads("room", "published");
    JsonNode unverified = a.send("room", "unverified", b);
    VerifyingKey next = a.rotate();
    a.send("room", "new key, unverified", b);
    a.drain(b);
    b.add(a.origin, next, null);
    b.site.stop();
    a.send("room", "new key, unsent", b);
    a.revokeFirstKey();
    a.send("room", "afterwards", b);
    b.start();
    a.drain(b);

    List<JsonNode> read = b.read("room", 5);
    assertThat(texts(read))
        .containsExactly(
            "published", "unverified", "new key, unverified", "new key, unsent", "afterwards");
    releaseSeals.run();
    eventually(() -> b.read("room", 5).stream().noneMatch(message -> message.has("revoked")));
    SignedMessage again = Member.signed(read.get(1));
    assertThat(again.id().leafHash()).isEqualTo(Member.signed(unverified).id().leafHash());
    assertThat(Verifier.of(TrustedKeys.of(a.origin, next)).verify(again).isValid()).isTrue();
  }

  @Test
  void aRevocationDropsTheKeysTrustedOnlyThroughItUntilOneIsPinned() throws Exception {
    Member a = node("a", "mode = 'simple'");
    Member b = node("b");
    link(a, b);
    b.site.stop();
    a.send("room", Member.numbered(0, 50), b);
    VerifyingKey next = a.rotate();
    a.revokeFirstKey();
    a.send("room", "m50", b);
    b.start();
    eventually(() -> standings(b, a).equals(List.of("revoked", "dropped")));
    eventually(
        () -> a.peer(b.origin).at("/link/outgoing/error").asText().contains("no trusted key"));
    b.assertReads("room");

    b.add(a.origin, next, null);
    b.assertReads("room", Member.numbered(0, 51));
  }

  @Test
  void anOperatorsRevocationSetsAsideWhatIsNotYetVerified() throws Exception {
    Member a = node("a");
    Member b = node("b", LAZY);
    Member c = node("c");
    link(a, b);
    link(b, c);
    a.send("room", "published", b);
    b.assertReads("room", "published");
    a.send("room", "unverified", b);
    a.drain(b);
    b.site.directory.changePeers(peers -> peers.revoking(a.origin, Optional.empty()));
    eventually(() -> !b.peer(a.origin).at("/link/incoming/up").asBoolean());

    assertThat(b.read("room", 1))
        .singleElement()
        .matches(message -> message.get("revoked").asBoolean());
    assertThat(b.count(a.origin, "/backlog/set_aside")).isEqualTo(1);
    JsonNode forwarded =
        ok(b.site.post("/v1/forward", "{\"to\":[\"c.example\"],\"conversation\":\"room\"}"));
    assertThat(forwarded.findValuesAsText("verdict")).containsExactly("revoked");
    b.drain(c);
    assertThat(c.count(b.origin, "/backlog/inbox_messages")).isZero();
  }

  @Test
  void whatAThiefSignedAndHadForwardedIsNotSignedAgain() throws Exception {
    Member a = node("a");
    Member b = node("b");
    link(a, b);
    b.site.stop();
    SignedMessage stolen =
        Stranger.sign(a.origin, a.site.key, Message.of("thief".getBytes(UTF_8), "room"));
    ok(
        a.site.post(
            "/v1/forward",
            "{\"to\":[\"b.example\"],\"messages\":[" + MessageJson.toJson(stolen) + "]}"));
    ok(a.post(letter("room", "honest", b)));
    b.add(a.origin, a.rotate(), null);
    a.revokeFirstKey();
    b.start();
    a.drain(b);
    b.assertReads("room", "honest");
  }

  @Test
  void whatAKeyThatThePeerDoesNotTrustSignedIsSignedAgain() throws Exception {
    Member a = node("a");
    Member b = node("b");
    Member late = node("late").start();
    link(a, b);
    a.dial(late);
    b.site.stop();
    a.send("room", "first", b, late);
    a.rotate();
    a.send("room", "middle", b, late);
    VerifyingKey last = a.rotate();
    a.send("room", "last", b, late);
    late.add(a.origin, last, null);
    late.assertReads("room", "first", "middle", "last");

    b.add(a.origin, last, null);
    a.revokeFirstKey();
    b.start().assertReads("room", "first", "middle", "last");
    assertThat(standings(b, a)).containsExactly("revoked", "trusted", "dropped");
  }

  @Test
  void anOldKeyThatIsPinnedLateIsSoonKnownToBeRetired() throws Exception {
    Member a = node("a").start();
    Member b = node("b");
    b.add(a.origin, a.rotate(), null);
    a.dial(b.start());
    eventually(() -> b.peer(a.origin).at("/link/incoming/up").asBoolean());
    b.trust(a);
    eventually(() -> standings(b, a).equals(List.of("trusted", "retired")));
  }

  @Test
  void anOriginThatIsAddedLateHasItsRotationsAndRevocationsPassedOnWithNoNewMessage()
      throws Exception {
    Member a = node("a");
    Member b = node("b");
    Member c = node("c");
    link(a, b);
    link(b, c);
    a.rotate();
    a.send("room", "second key", b);
    a.drain(b);
    ok(b.site.post("/v1/forward", "{\"to\":[\"c.example\"],\"conversation\":\"room\"}"));
    b.drain(c);
    c.assertReads("room");
    c.trust(a);
    c.assertReads("room", "second key");

    a.revokeFirstKey();
    eventually(() -> standings(c, a).equals(List.of("revoked", "dropped")));
    assertThat(c.read("room", 1).get(0).get("revoked").asBoolean()).isTrue();
  }

  @Test
  void aRevocationOfAKeyThatThePeerHadAlreadyDroppedHoldsNothingBack() throws Exception {
    Member a = node("a");
    Member b = node("b", LAZY);
    link(a, b);
    VerifyingKey middle = a.rotate();
    a.send("room", "middle", b);
    a.drain(b);
    b.add(a.origin, a.rotate(), null);
    a.revokeFirstKey();
    eventually(() -> standings(b, a).contains("dropped"));
    b.assertReads("room", "middle");
    a.send("room", "unverified", b);
    a.drain(b);

    a.site.directory.ownKeys().revoke(middle.id(), Map.of());
    eventually(() -> !standings(b, a).contains("dropped"));
    a.send("room", "afterwards", b);
    a.drain(b);
    assertThat(texts(b.read("room", 0))).containsExactly("middle", "unverified", "afterwards");
  }

  @Test
  void anOriginThatIsAddedUnderItsRightNameAtLastFreesItsMessages() throws Exception {
    Member a = node("a");
    Member b = node("b");
    Member c = node("c");
    c.add("a.exmaple", a.site.key.verifyingKey(), null);
    link(a, b);
    link(b, c);
    a.send("room", "early", b);
    a.drain(b);
    ok(b.site.post("/v1/forward", "{\"to\":[\"c.example\"],\"conversation\":\"room\"}"));
    b.drain(c);
    c.assertReads("room");
    c.trust(a);
    c.assertReads("room", "early");
  }

  @Test
  void aReplyThatAnEarlierKeysSignaturesOverfillDoesNotSayThatNothingWasSent() throws Exception {
    var site = new Site(dir.resolve("a"), "a.example", SigningKey.generate(Algorithm.ML_DSA_65));
    Member a = new Member(closing(site)).configure("limits.memory_bytes = 8_388_608");
    startWithSealsHeld(a); // Once the new key has sealed them, repeats get its small signatures.
    List<JsonNode> letters = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      letters.add(Member.letter("room", "x").put("id", "" + i));
    }
    for (List<JsonNode> some : Lists.partition(letters, 200)) {
      Member.ok(a.post(some.toArray(JsonNode[]::new)));
    }
    String next = site.directory.ownKeys().rotate(Optional.of(Algorithm.ED25519)).id().toString();
    eventually(() -> site.status().at("/key/key_id").asText().equals(next));

    letters.add(Member.letter("hall", "new"));
    a.post(letters.toArray(JsonNode[]::new)).assertProblem(500, "the messages were sent");
    a.assertReads("hall", "new");
  }
}
