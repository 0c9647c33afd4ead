package org.splicesig.gateway.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.federation.Member.numbered;
import static org.splicesig.gateway.federation.Member.ok;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.MessageJson;
import org.splicesig.VerifyingKey;

/**
 * A's Ed25519 key is stolen, and it moves to ML-DSA. B holds its messages, by each way there is.
 */
class OutlivedKeyTest extends SealedMesh {
  enum Way {
    /** A has no member list, and names B in each message. */
    ADDRESSED,
    MEMBER,
    /** The gateway between them forwards its history whenever there is more. */
    FORWARDED,
    RELAYED
  }

  private Way way;
  private Member a;
  private Member b;

  /** The gateway that A sends to: B, or the one between them. */
  private Member first;

  /** Passes on whatever is valid under A's first key, as a thief's accomplice would. */
  private Member carrier;

  private String forwarded = "";

  private void federate(Way way) throws IOException {
    this.way = way;
    a = node("a");
    b = node("b", LAZY);
    carrier = node("carrier");
    first = way == Way.FORWARDED || way == Way.RELAYED ? node("between") : b;
    b.trust(a);
    carrier.trust(a);
    if (!first.equals(b)) {
      link(first, b);
    }
    link(a, first);
    link(carrier, b);
    switch (way) {
      case ADDRESSED -> {}
      case MEMBER, FORWARDED -> a.changeMembers(ROOM, "'add':['" + first.origin + "']");
      case RELAYED -> {
        a.changeMembers(ROOM, "'via':'between.example'");
        b.dial(first);
        b.changeMembers(ROOM, "'via':'between.example'");
        first.changeMembers(ROOM, "'add':['a.example','b.example'],'relay':true");
      }
    }
  }

  /** Sends, and returns once the messages wait in an outbox for B or have left it. */
  private List<JsonNode> send(int from, int to) throws IOException {
    List<JsonNode> sent = way == Way.ADDRESSED ? tell(a, from, to, b) : tell(a, from, to);
    if (!first.equals(b)) {
      a.drain(first);
      first.read(ROOM, to);
    }
    if (way == Way.FORWARDED) {
      String history = "{\"to\":[\"b.example\"],\"conversation\":\"room\"" + forwarded + "}";
      forwarded = ",\"after\":" + ok(first.site.post("/v1/forward", history)).get("next");
    }
    return sent;
  }

  private void awaitDelivery() {
    (first.equals(b) ? a : first).drain(b);
  }

  private void carry(String message) throws IOException {
    String body = "{\"to\":[\"b.example\"],\"messages\":[" + message + "]}";
    assertThat(ok(carrier.site.post("/v1/forward", body)).findValuesAsText("verdict"))
        .containsExactly("valid");
    carrier.drain(b);
  }

  private void forge(String conversation, String text) throws IOException {
    Message message = Message.of(text.getBytes(UTF_8), conversation);
    carry(MessageJson.toJson(Stranger.sign(a.origin, a.site.key, message)));
  }

  private List<String> cursors() throws IOException {
    return Lists.transform(b.read(ROOM, 0), message -> message.get("cursor").asText());
  }

  @ParameterizedTest
  @EnumSource
  void afterARevocationTheGenuineAreValidInTheirPlacesAndAThiefsAreNot(Way way) throws Exception {
    federate(way);
    send(0, 270);
    seal(a);
    assertState(b, numbered(0, 270));
    send(270, 280);
    b.read(ROOM, 280);
    forge(ROOM, "forged");
    b.read(ROOM, 281);
    List<String> places = cursors();
    send(280, 290);
    awaitDelivery();
    forge(ROOM, "forged, and not yet verified");
    b.site.stop();
    send(290, 300);

    VerifyingKey next = a.rotate(Optional.of(Algorithm.ML_DSA_65));
    b.add(a.origin, next, null);
    first.add(a.origin, next, null);
    send(300, 310);
    a.revokeFirstKey();
    send(310, 320);
    b.site.directory.changePeers(
        peers -> peers.revoking(a.origin, Optional.of(a.site.key.verifyingKey().id())));
    b.start();
    seal(a);

    List<String> expected =
        ImmutableList.<String>builder()
            .addAll(numbered(0, 280))
            .add("forged!")
            .addAll(numbered(280, 320))
            .build();
    soon(() -> assertThat(state(b)).containsExactlyInAnyOrderElementsOf(expected));
    // Only an origin sends its messages again. Otherwise those that were never published wait for
    // the seal, and then take their places at the end.
    List<String> inOrder = first.equals(b) ? expected : expected.subList(0, 281);
    assertThat(state(b)).startsWith(inOrder.toArray(String[]::new));
    assertThat(cursors()).startsWith(places.toArray(String[]::new));
    for (Member holder : first.equals(b) ? List.of(a, b) : List.of(a, first, b)) {
      assertSealedUnder(a, holder, 320);
      assertThat(audit(holder, a)).isEqualTo("sealed: a.example 320");
      assertThat(holder.site.status().at("/history/troubles")).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aRetiredKeyPublishesOnlyWhatALaterKeyHasSealed(Way way) throws Exception {
    federate(way);
    send(0, 10);
    awaitDelivery();
    b.site.stop();
    send(10, 20);
    a.rotate(Optional.of(Algorithm.ML_DSA_65));
    b.start();
    assertSealedUnder(a, b, 20);

    forge(ROOM, "backdated");
    forge("never-sealed", "backdated");

    assertState(b, numbered(0, 20));
    assertThat(b.count(carrier.origin, "/backlog/set_aside")).isOne();
    assertThat(audit(b, a)).isEqualTo("sealed: a.example 20");
    b.assertReads("never-sealed", "backdated");
  }

  @ParameterizedTest(name = "revoked: {0}")
  @ValueSource(booleans = {false, true})
  void aGenuineMessageThatComesAfterTheNewSealIsPublished(boolean revoked) throws Exception {
    federate(Way.MEMBER);
    send(0, 2);
    JsonNode withheld = a.send(ROOM, "late");
    b.add(a.origin, a.rotate(), null);
    if (revoked) {
      a.revokeFirstKey();
      soon(() -> assertThat(b.peer(a.origin).findValuesAsText("status")).contains("revoked"));
    }
    assertSealedUnder(a, b, 2);

    forge(ROOM, "backdated");
    carry(withheld.toString());

    assertState(b, List.of("m0", "m1", "late"));
    assertSealedUnder(a, b, 3);
  }
}
