package org.splicesig.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.splicesig.Algorithm;
import org.splicesig.KeyId;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SimpleSigner;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.HistoryFrames;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.PublishedMessage;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.history.Seal;
import org.splicesig.history.Sequence;

/** The holder b is brought seals under a's first key, by a carrier that does not keep the rules. */
@Execution(ExecutionMode.CONCURRENT)
class DishonestSealsTest extends WithSeals {
  private static final Instant TIME = Instant.parse("2020-01-01T00:00:00Z");

  private final Wiretap carrier = new Wiretap(network.at(url("carrier")));
  private volatile InstantSource clock = InstantSource.system();
  private Node a;
  private Node b;

  @BeforeEach
  void startAll() throws IOException {
    a = start(builder("a").clock(() -> clock.instant()));
    b = start("b");
    join(a, b);
    Node node = start(builder("carrier").transport(carrier));
    join(node, b);
    awaitLink(b, "carrier");
  }

  private List<Note> sign(List<Outgoing> seals) {
    try (SignQueue signer = SimpleSigner.builder("a", keys.get("a")).start()) {
      return get(signer.submitAll(seals)).split().stream().map(Note::of).toList();
    }
  }

  private Note sealOf(SignedMessage... messages) {
    return sealOf(Lists.transform(List.of(messages), it -> it.id().leafHash()), TIME);
  }

  private Note sealOf(List<byte[]> all, Instant time) {
    var sequence = new Sequence();
    all.forEach(sequence::append);
    Seal seal = Seal.of("room", "b", sequence, time);
    List<byte[]> leaves = all.subList((int) seal.blockStart(), all.size());
    return sign(List.of(seal.toSign(leaves)))
        .get(0)
        .withLeaves(ByteString.copyFrom(Bytes.concat(leaves.toArray(byte[][]::new))), new BitSet());
  }

  /** Returns once b has done all that follows from these. */
  private void bring(List<Note> notes) {
    carrier.add(url("b"), notes);
    eventually(() -> query(b, "SELECT 1 FROM note UNION ALL SELECT 1 FROM due").isEmpty());
  }

  @Test
  void aSealThatRepeatsALeafCostsNoOtherMessageItsSignature() {
    List<Draft> batch =
        Stream.of("room", "hall")
            .map(name -> new Draft(Message.of("1".getBytes(UTF_8), name), List.of("b"), null))
            .toList();
    SignedMessage message = get(a.send(batch)).get(0);
    read(b, 1);
    Conversation hall = b.conversation("hall");
    eventually(() -> !get(hall.read(ReadFrom.oldest(), 1)).isEmpty());

    bring(List.of(sealOf(Collections.nCopies(200, message.id().leafHash()), TIME)));

    assertThat(query(b, "SELECT 1 FROM run WHERE form = 1")).hasSize(1);
    assertValidUnder(a, ImmutableList.copyOf(get(hall.read(ReadFrom.oldest(), 1))));
  }

  @Test
  void aSignatureThatIsCutInTheWrongPlaceIsKeptAsItsOriginMadeIt() {
    SignedMessage message = say(a, "1", "b");
    read(b, 1);
    Note seal = sealOf(message);
    // The whole signature, and then an unknown field that swallows what is joined on as the root's.
    byte[] proof = Bytes.concat(seal.signed().signature(), new byte[] {15 << 3 | 2, 6});
    ByteString filler = ByteString.copyFromUtf8("junk");

    bring(List.of(Note.ofSeal("a", seal.text(), ByteString.copyFrom(proof), filler)));

    assertState(b, "1");
    assertValidUnder(a, read(b, 1));
    // A revocation cuts signatures without their roots, and no seal is made until it has.
    b.peers().revoke("a");
    say(b, "2");
    get(b.seal());
    assertState(b, "1!", "2");
  }

  @Test
  void aProofThatIsTooLongIsRefusedEvenInThePlaceOfTheRootSignature() throws Exception {
    Note genuine = sealOf(say(a, "1", "b"));
    read(b, 1);
    // The first leaf of the largest tree, with a splice deep in each of its other seven eighths.
    ByteString.Output signature = ByteString.newOutput();
    CodedOutputStream fields = CodedOutputStream.newInstance(signature);
    fields.writeUInt32(1, 1);
    fields.writeByteArray(2, new byte[8]);
    fields.writeByteArray(3, new byte[16]);
    fields.writeUInt64(4, 1L << 40);
    fields.writeUInt64(5, 0);
    fields.writeByteArray(6, new byte[16]);
    for (long eighth = 1; eighth < 8; eighth++) {
      fields.writeUInt64(7, (eighth << 37) + 1);
    }
    fields.writeByteArray(8, new byte[32 * (37 + 7 * 38)]);
    fields.writeByteArray(9, new byte[64]);
    fields.flush();
    // An unknown field that swallows the tag and the length which the join puts in.
    ByteString swallow = ByteString.copyFrom(new byte[] {15 << 3 | 2, 3});
    Note tooLong = Note.ofSeal("a", genuine.text(), swallow, signature.toByteString());
    assertThat(tooLong.signed().inspect().splices()).hasSize(7);

    bring(List.of(tooLong, genuine));

    assertState(b, "1");
  }

  @Test
  void aRetiredKeyDoesNotSealWhatTheCurrentOneHasSigned() {
    a.keys().rotate(SigningKey.generate(Algorithm.ED25519));
    get(a.seal());
    SignedMessage message = say(a, "1", "b");
    read(b, 1);

    bring(List.of(sealOf(message)));

    assertValidUnder(a, read(b, 1));
    assertState(b, "1?");
  }

  @Test
  void twoSealsOfOneInstantAreOneBranchHoweverOftenTheyCome() {
    Note one = sealOf(say(a, "1", "b"));
    Note other = sealOf(say(a, "2", "b"));
    read(b, 2);

    bring(List.of(one, other, one, other, one, other));

    assertThat(b.history().branches()).isOne();
    assertState(b, "1", "2?");
  }

  private List<SignedMessage> sendToB(int count) {
    var draft = new Draft(Message.of(new byte[] {'m'}, "room"), List.of("b"), null);
    return get(a.send(Collections.nCopies(count, draft)));
  }

  @Test
  void theNewestSealCountsThoughACloneHasSealedSinceItsFullBlocks() {
    bring(List.of(sealOf(List.of(new byte[32]), TIME)));
    clock = InstantSource.fixed(TIME.minusSeconds(60));
    sendToB(512);
    get(a.seal());
    eventually(() -> b.history().branches() > 0);

    clock = InstantSource.fixed(TIME.plusSeconds(60));
    sendToB(1);
    get(a.seal());

    assertState(b, Collections.nCopies(513, "m"));
    assertThat(b.history().missing()).isZero();
  }

  @Test
  void aThiefWhoUsesUpTheBranchesDoesNotStopTheRecovery() {
    clock = InstantSource.fixed(TIME);
    List<byte[]> leaves = new ArrayList<>(Lists.transform(sendToB(257), it -> it.id().leafHash()));
    get(a.seal());
    assertState(b, Collections.nCopies(257, "m"));
    List<Note> forged = new ArrayList<>();
    for (int i = 1; i <= 256; i++) {
      leaves.set(256, Arrays.copyOf(Ints.toByteArray(i), 32));
      forged.add(sealOf(leaves, TIME.plusSeconds(i)));
    }
    Lists.partition(forged, 64).forEach(this::bring);
    assertThat(b.history().branches()).isEqualTo(256);

    KeyId stolen = a.keys().signing().id();
    a.keys().rotate(SigningKey.generate(Algorithm.ED25519));
    pin(b, a);
    a.keys().revoke(stolen);
    eventually(
        () -> read(b, 257).get(0).signed().inspect().keyId().equals(a.keys().signing().id()));

    assertState(b, Collections.nCopies(257, "m"));
    assertValidUnder(a, read(b, 257));
  }

  @Test
  void aGapIsAskedForAgainWithTheNextSealOfItsBlock() {
    SignedMessage missing = say(a, "1");
    SignedMessage held = say(a, "2", "b");
    read(b, 1);
    bring(List.of(sealOf(missing)));
    eventually(() -> query(b, "SELECT 1 FROM want").isEmpty());
    carrier.lose(frame -> frame instanceof Frame.Want);

    bring(List.of(sealOf(missing, held)));

    assertThat(query(b, "SELECT kind FROM want WHERE peer = 'carrier'"))
        .containsExactly("" + Frame.Want.Kind.MESSAGES.number);
  }

  @Test
  void whatComesTogetherWithASealedMessageStillWaitsForItsOwnSeal() {
    Draft draft = new Draft(Message.of(new byte[1], "room"), List.of(), null);
    List<SignedMessage> both = get(a.send(List.of(draft, draft)));
    bring(List.of(sealOf(both.get(0))));

    get(a.forward(both, List.of("b")));

    assertThat(read(b, 2)).map(PublishedMessage::sealed).containsExactly(true, false);
    assertThat(query(b, "SELECT origin FROM loose")).containsExactly("a");
  }

  @Test
  void sealsWhoseLeavesNeverComeLeaveABoundedNumberOfWants() {
    carrier.lose(frame -> frame instanceof Frame.Want);
    List<Outgoing> seals =
        IntStream.range(0, 4500)
            .mapToObj(i -> new Seal("room" + i, "b", 1000, new byte[32], TIME))
            .map(seal -> Outgoing.of(Message.of(seal.toBytes(), Seal.CONTEXT)))
            .toList();

    Lists.partition(sign(seals), HistoryFrames.MAX_NOTES).forEach(this::bring);

    assertThat(query(b, "SELECT 1 FROM want WHERE peer = 'carrier' AND kind < 5").size())
        .isEqualTo(4096);
    assertThat(query(b, "SELECT number FROM want WHERE peer = 'carrier' AND kind = 5"))
        .as("the rest are asked for later, with all the newest seals")
        .containsExactly("0");
  }
}
