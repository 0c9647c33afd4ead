package org.splicesig.gateway.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.proto.v1.Frame;
import org.splicesig.proto.v1.Keys;
import org.splicesig.proto.v1.Proof;
import org.splicesig.proto.v1.Statement;
import org.splicesig.splice.SplicedSigner;

/** Who gets a link, and what a link lets them do. */
class AdmissionTest extends Mesh {
  private static final String M = "m.example";

  private final SigningKey key = SigningKey.generate(Algorithm.ED25519);
  private Member b;

  @BeforeEach
  void startAGatewayThatKnowsM() throws IOException {
    // Lazy, or on a busy machine idle work would verify a flood's start before its end was sent.
    b = node("b", "key.check_seconds = 0", LAZY);
    b.add(M, key.verifyingKey(), null, "room", "hall");
    b.start();
  }

  private Stranger connect(String origin) {
    return closing(new Stranger(b, origin));
  }

  private SignedMessage say(String origin, String conversation, String text) {
    return Stranger.sign(origin, key, Message.of(text.getBytes(UTF_8), conversation));
  }

  private static SignedMessage forge(SignedMessage real) {
    byte[] signature = real.signature();
    signature[signature.length - 9] ^= 1;
    return SignedMessage.of(real.origin(), real.message(), signature);
  }

  private void assertRefused(Frame answer, String reason) throws IOException {
    assertThat(answer.getGoodbye().getReason()).contains(reason);
    assertThat(b.peer(M).at("/link/incoming/up").asBoolean()).isFalse();
  }

  private long rootSignatures() throws IOException {
    return b.site.status().at("/signing/root_signatures").asLong();
  }

  @Test
  void aPeerIsLetInAndGetsAProofOfWhomItReached() throws Exception {
    Stranger m = connect(M);
    Frame answer = m.shake(key);
    b.site.assertValid(
        SignedMessage.of(
            b.origin,
            m.lines("dialled", M, b.origin),
            answer.getProof().getSignature().toByteArray()));
    assertThat(answer.getProof().getLastId().size()).isZero();

    byte[] frame = m.batch(say(M, "room", "in two parts")).build().toByteArray();
    m.send(new byte[] {(byte) 0xFA, 0x01, 0}, /* last= */ true); // A kind from a later release.
    m.send(Arrays.copyOf(frame, 9), /* last= */ false)
        .send(Arrays.copyOfRange(frame, 9, frame.length), /* last= */ true);
    assertThat(m.next().getAck().getId().toStringUtf8()).isEqualTo("id1");
    b.assertReads("room", "in two parts");
    assertThat(connect(M).shake(key).getProof().getLastId().toStringUtf8()).isEqualTo("id1");
    assertThat(m.next().getGoodbye().getReason()).contains("newer link");
  }

  @Test
  void anUnknownOriginOrTheWrongKeyOpensNoLinkAndGetsNothingSigned() throws Exception {
    long before = rootSignatures();
    assertRefused(connect("z.example").shake(key), "not a peer");
    assertRefused(connect(b.origin).shake(b.site.key), "b.example is not a peer");
    assertRefused(connect(M).shake(SigningKey.generate(Algorithm.ED25519)), "no trusted key");
    SigningKey sameId = SigningKey.generate(Algorithm.ED25519);
    Stranger m = connect(M);
    m.hello();
    byte[] signature = Stranger.sign(M, sameId, m.lines("dialler", M, b.origin)).signature();
    ByteBuffer.wrap(signature).putLong(4, key.verifyingKey().id().value());
    assertRefused(m.prove(signature), "not proven");
    assertThat(b.peer(M).at("/link/incoming/error").asText())
        .contains("the root signature does not match");
    assertThat(rootSignatures()).isEqualTo(before);
  }

  @Test
  void whoeverProvesNothingIsToldTheSameOfAPeerAsOfAnyOtherOrigin() throws Exception {
    SigningKey other = SigningKey.generate(Algorithm.ED25519);
    Set<String> answers = new HashSet<>();
    for (String origin : List.of(M, "z.example")) {
      for (String flaw : List.of("another key", "a damaged signature", "a damaged document")) {
        Stranger dialler = connect(origin);
        assertThat(dialler.hello().hasChallenge()).isTrue();
        Message lines = dialler.lines("dialler", origin, b.origin);
        SignedMessage signed =
            flaw.equals("another key")
                ? Stranger.sign(origin, other, lines)
                : forge(Stranger.sign(origin, key, lines));
        Keys.Builder document = Keys.newBuilder();
        if (flaw.equals("a damaged document")) {
          document = endorse(key, other).getKeysBuilder();
          document
              .getEndorsementsBuilder(0)
              .setPublicKey(ByteString.copyFrom(b.site.key.verifyingKey().encoded()));
        }
        Proof.Builder proof =
            Proof.newBuilder()
                .setSignature(ByteString.copyFrom(signed.signature()))
                .setKeys(document.setOrigin(origin));
        Frame answer = dialler.send(Frame.newBuilder().setProof(proof)).next();
        answers.add(answer.getGoodbye().getReason().replace(origin, "it"));
      }
    }
    assertThat(answers).singleElement().asString().startsWith("it is not proven");
  }

  @Test
  void aReplayedProofOpensNoLink() throws Exception {
    Stranger first = connect(M);
    first.hello();
    byte[] recorded = Stranger.sign(M, key, first.lines("dialler", M, b.origin)).signature();
    Stranger second = connect(M);
    second.nonce = first.nonce;
    second.hello();
    assertRefused(second.prove(recorded), "not proven");
    assertThat(first.prove(recorded).hasProof()).isTrue();
  }

  /** M answers as the dialled side for anyone who is its peer, and dials other gateways than B. */
  @ParameterizedTest
  @CsvSource({
    "dialled, m.example, b.example",
    "dialled, b.example, m.example",
    "dialler, m.example, c.example"
  })
  void aProofForAnotherRoleOrGatewayOpensNoLink(String role, String dialler, String dialled)
      throws Exception {
    Stranger m = connect(M);
    m.hello();
    assertRefused(
        m.prove(Stranger.sign(M, key, m.lines(role, dialler, dialled)).signature()), "not proven");
  }

  @Test
  void aGatewayThatIsLedBackToItselfOpensNoLink() throws Exception {
    b.add(M, key.verifyingKey(), b.url());
    eventually(
        () ->
            b.peer(M)
                .at("/link/outgoing/error")
                .asText()
                .contains("this is b.example, not m.example"));
    assertThat(b.peer(M).at("/link/outgoing/up").asBoolean()).isFalse();
  }

  @Test
  void nothingIsSentToAGatewayThatLacksThePeersKey() throws Exception {
    Member impostor = node("m");
    impostor.trust(b);
    b.add(M, key.verifyingKey(), impostor.start().url());
    b.send("room", "secret", impostor);
    eventually(
        () -> b.peer(M).at("/link/outgoing/error").asText().contains("m.example is not proven"));
    impostor.assertReads("room");
    assertThat(b.count(M, "/backlog/outbox_messages")).isEqualTo(1);
  }

  private static Frame.Builder endorse(SigningKey by, SigningKey next) {
    byte[] encoded = next.verifyingKey().encoded();
    byte[] signature = Stranger.sign(M, by, Message.of(encoded, "splicesig/key")).signature();
    return Frame.newBuilder()
        .setKeys(
            Keys.newBuilder()
                .setOrigin(M)
                .addEndorsements(
                    Statement.newBuilder()
                        .setPublicKey(ByteString.copyFrom(encoded))
                        .setSignature(ByteString.copyFrom(signature))));
  }

  @Test
  void aRetiredKeyLosesItsLinkAndOpensNoOtherButStillVerifies() throws Exception {
    SigningKey next = SigningKey.generate(Algorithm.ED25519);
    Stranger m = connect(M).open(key);
    assertThat(m.send(endorse(key, next)).next().getGoodbye().getReason()).contains("retired");
    b.site.stop();
    b.start();
    assertRefused(connect(M).shake(key), "is retired");
    assertThat(connect(M).open(next).deliver(say(M, "room", "from before")).hasAck()).isTrue();
    b.assertReads("room", "from before");
  }

  @Test
  void aSecondSuccessorIsAnAlarmAndIsNotTrusted() throws Exception {
    SigningKey next = SigningKey.generate(Algorithm.ED25519);
    SigningKey rival = SigningKey.generate(Algorithm.ED25519);
    connect(M).open(key).send(endorse(key, next)).next();
    connect(M).open(next).send(endorse(key, rival));
    eventually(() -> b.site.status().get("warnings").toString().contains("has endorsed both"));
    assertThat(connect(M).shake(rival).getGoodbye().getReason()).contains("no trusted key");
  }

  @Test
  void aForgedKeyDocumentTeachesNothingAndCountsAgainstTheLink() throws Exception {
    Frame.Builder forged = endorse(key, SigningKey.generate(Algorithm.ED25519));
    forged
        .getKeysBuilder()
        .getEndorsementsBuilder(0)
        .setPublicKey(ByteString.copyFrom(b.site.key.verifyingKey().encoded()));
    assertThat(connect(M).open(key).send(forged).deliver(say(M, "room", "after")).hasAck())
        .isTrue();
    assertThat(b.peer(M).get("keys").findValuesAsText("status")).containsExactly("trusted");
    assertThat(b.peer(M).at("/rejections/here/reason").asText()).contains("forged");
  }

  @Test
  void nothingIsTakenBeforeTheHandshakeAndLittleIsRead() throws Exception {
    Stranger early = connect(M);
    assertRefused(early.deliver(say(M, "room", "early")), "out of turn");
    assertRefused(connect(M).send(new byte[] {10, 100, 1}, /* last= */ true).next(), "malformed");
    assertThat(connect(M).send(new byte[2 << 20], /* last= */ false).next().hasChallenge())
        .isFalse();
    b.assertReads("room");
  }

  @Test
  void silentStrangersLockNoPeerOut() throws Exception {
    Stranger oldest = connect(M);
    oldest.hello();
    for (int i = 0; i < 32; i++) {
      connect(M).hello();
    }
    assertRefused(oldest.next(), "too many handshakes");
    connect(M).open(key);
  }

  @Test
  void aPeerWritesOnlyWithinItsPrefixesByItselfOrThroughAnother() throws Exception {
    Stranger m = connect(M).open(key);
    assertThat(m.deliver(say(M, "vault", "direct")).getAck().getReason())
        .contains("prefixes of m.example");
    assertThat(m.deliver(say(M, "splicesig/key", "x")).getAck().getReason())
        .contains("belong to the protocol");
    assertThat(m.deliver(say(M, "hall-2", "allowed")).getAck().getRefused()).isZero();

    b.add("c.example", key.verifyingKey(), null);
    assertThat(m.deliver(say("c.example", "vault", "forwarded")).getAck().getReason())
        .contains("prefixes of m.example");
    Stranger c = connect("c.example").open(key);
    assertThat(c.deliver(say(M, "vault", "through c")).getAck().getRefused()).isEqualTo(1);

    b.assertReads("vault");
    b.assertReads("hall-2", "allowed");
    assertThat(b.count(M, "/rejections/here/messages")).isEqualTo(3);
    assertThat(b.site.get("/v1/conversations").json().get("conversations")).hasSize(1);
  }

  @Test
  void aPeerCannotPassOffItsMessageAsAnotherOrigins() throws Exception {
    Member a = node("a");
    b.trust(a);
    Stranger m = connect(M).open(key);
    for (Member victim : List.of(a, b)) {
      SignedMessage own = say(M, "room", "mine");
      m.deliver(SignedMessage.of(victim.origin, own.message(), own.signature()));
      byte[] signature = say(victim.origin, "room", "mine").signature();
      ByteBuffer.wrap(signature).putLong(4, victim.site.key.verifyingKey().id().value());
      m.deliver(SignedMessage.of(victim.origin, own.message(), signature));
    }
    b.assertReads("room");
    assertThat(b.count(M, "/rejections/here/messages")).isEqualTo(2);
    assertThat(b.count(M, "/backlog/set_aside")).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aForgedCopyThatArrivesFirstDoesNotHideTheRealOne(boolean judgedFirst) throws Exception {
    SignedMessage real = say(M, "room", "real");
    assertThat(forge(real).id().leafHash()).isEqualTo(real.id().leafHash());
    Stranger m = connect(M).open(key);
    m.deliver(forge(real));
    if (judgedFirst) {
      b.assertReads("room");
      assertThat(b.site.get("/v1/conversations").json().get("conversations")).isEmpty();
    }
    m.deliver(real);
    m.deliver(real);
    List<JsonNode> read = b.read("room", 1);
    assertThat(read).hasSize(1);
    assertThat(Member.signed(read.get(0))).isEqualTo(real);
  }

  @Test
  void aFloodOfInvalidBundlesCostsAnotherPeersReaderAFewChecksAndIsCutOff() throws Exception {
    Member a = node("a");
    link(a, b);
    Stranger m = connect(M).open(key);
    for (int i = 0; i < 2000; i++) {
      m.send(m.batch(forge(say(M, "room", "junk" + i))));
    }
    eventually(() -> b.count(M, "/backlog/inbox_messages") == 2000);
    a.send("room", "honest", b);
    a.drain(b);

    assertThat(Member.texts(b.page("room", "").get("messages"))).containsExactly("honest");
    // The page came with nearly all of the flood still unchecked.
    assertThat(b.count(M, "/backlog/inbox_messages")).isGreaterThan(1000);
    // If the first cut-off has run out meanwhile, the rest of the flood brings the next.
    eventually(() -> b.peer(M).at("/link/cut_off").asBoolean());
    Frame last = m.next();
    while (last.hasAck()) {
      last = m.next();
    }
    assertThat(last.getGoodbye().getReason()).contains("cut off");
    eventually(() -> connect(M).shake(key).getGoodbye().getReason().contains("cut off"));
    assertThat(connect(M).shake(SigningKey.generate(Algorithm.ED25519)).getGoodbye().getReason())
        .doesNotContain("cut off");
    a.send("room", "still served", b);
    b.assertReads("room", "honest", "still served");
  }

  @Test
  void whatAReaderPassedByDuringACutOffIsNewsWhenItIsPublished() throws Exception {
    Stranger m = connect(M).open(key);
    for (int i = 0; i < 200; i++) {
      m.send(m.batch(forge(say(M, "room", "junk" + i))));
    }
    m.send(m.batch(say(M, "room", "real")));
    eventually(() -> b.count(M, "/backlog/inbox_messages") == 201);
    String cursor = b.site.get("/v1/conversations").json().get("next").asText();
    b.page("room", "");
    assertThat(b.site.get("/v1/conversations?wait=40&after=" + cursor).json().get("conversations"))
        .hasSize(1);
    b.assertReads("room", "real");
  }

  @Test
  void aPeerWhoseEveryMessageCostsACheckGetsOnlyItsTurn() throws Exception {
    Member a = node("a");
    link(a, b);
    Stranger m = connect(M).open(key);
    for (int i = 0; i < 500; i++) {
      m.send(m.batch(say(M, "room", "dear")));
    }
    eventually(() -> b.count(M, "/backlog/inbox_messages") == 500);
    a.send("room", Member.numbered(0, 200), b);
    a.drain(b);
    assertThat(Member.texts(b.page("room", "&limit=250").get("messages")))
        .containsAll(Member.numbered(0, 200));
    assertThat(b.site.status().at("/verifying/root_checks").asInt()).isEqualTo(1 + 64);
  }

  @Test
  void aMalformedBundleIsRefusedAndBlocksNothing() throws Exception {
    Stranger m = connect(M).open(key);
    SignedMessage real = say(M, "room", "after");
    assertThat(m.deliver(SignedMessage.of(M, real.message(), new byte[] {1})).getAck().getReason())
        .startsWith("malformed");
    m.deliver(real);
    b.assertReads("room", "after");
  }

  @Test
  void twoHistoriesOfOneTreeAreAFork() throws Exception {
    Stranger m = connect(M).open(key);
    for (String text : List.of("one", "other")) {
      SecureRandom cloned = SecureRandom.getInstance("SHA1PRNG");
      cloned.setSeed(7);
      try (SignQueue queue = SplicedSigner.builder(M, key).random(cloned).start()) {
        m.deliver(
            queue.submit(Message.of(text.getBytes(UTF_8), "room")).toCompletableFuture().join());
      }
    }
    b.assertReads("room", "one", "other");
    assertThat(b.site.status().get("forks").asInt()).isEqualTo(1);
  }

  @Test
  void aPeerThatIsRemovedLosesItsLink() throws Exception {
    Stranger m = connect(M).open(key);
    b.site.directory.changePeers(peers -> peers.without(M));
    assertThat(m.next().getGoodbye().getReason()).contains("not a peer");
  }
}
