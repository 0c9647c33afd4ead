package org.splicesig.federation.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Ordering;
import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.splicesig.Bundle;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.federation.transport.Transport;
import org.splicesig.proto.v1.Entry;

/** Holds the bounded codec against the classes that protoc makes from the contract. */
class FramesTest {
  private static final ByteString NONCE = ByteString.copyFromUtf8("n".repeat(32));
  private static final Frame.Keys KEYS =
      new Frame.Keys(
          "a.example",
          List.of(
              SignedMessage.of(
                  "a.example", Message.of(new byte[] {1}, "splicesig/key"), new byte[] {2})),
          List.of(
              SignedMessage.of(
                  "a.example", Message.of(new byte[] {3}, "splicesig/revoke"), new byte[] {4})));
  private static final Bundle BUNDLE =
      Bundle.of(
          "a.example",
          Stream.of("", "r", "r", "")
              .map(name -> Message.of(("in " + name).getBytes(UTF_8), name))
              .toList(),
          new byte[] {9});
  private static final String KEYS_TEXT =
      "origin:'a.example' endorsements{public_key:'\\1' signature:'\\2'} revocations{public_key:'\\3' signature:'\\4'}";
  private static final Map<Frame, String> EXAMPLES =
      Map.of(
          new Frame.Hello(1, "a", "b", NONCE),
          "hello{version:1 dialler:'a' dialled:'b' nonce:'%s'}".formatted("n".repeat(32)),
          new Frame.Challenge(NONCE),
          "challenge{nonce:'%s'}".formatted("n".repeat(32)),
          new Frame.Proof(
              bytes("s"), KEYS, bytes("i"), List.of(KeyId.parse("3132333435363738")), true),
          "proof{signature:'s' keys{%s} last_id:'i' key_ids:'12345678' seals:true}"
              .formatted(KEYS_TEXT),
          new Frame.Batch(bytes("i"), Bundles.encode(BUNDLE), List.of()),
          """
              batch{id:'i' bundle{origin:'a.example' messages{data:'in '} messages{conversation:'r' data:'in r'}
                messages{data:'in r'} messages{conversation:'' data:'in '} signature:'\\11'}}
              """,
          new Frame.Ack(
              bytes("i"), 3, "why", List.of(new Frame.Refusal(bytes("h"), "no", List.of("r", "")))),
          "ack{id:'i' refused:3 reason:'why' itemized:true refusals{id:'h' reason:'no' conversations:['r','']}}",
          new Frame.Ack(bytes("i"), 3, "why", null),
          "ack{id:'i' refused:3 reason:'why'}",
          KEYS,
          "keys{%s}".formatted(KEYS_TEXT),
          new Frame.Gap(),
          "gap{}",
          new Frame.Goodbye("why"),
          "goodbye{reason:'why'}");

  private static ByteString bytes(String text) {
    return ByteString.copyFromUtf8(text);
  }

  private static Map<Frame, String> ofHistory() {
    Note seal = Note.ofSeal("a", bytes("t"), bytes("p"), bytes("r"));
    var erasure =
        new Note("b", true, bytes("e"), bytes("q"), bytes("r"), ByteString.EMPTY, ByteString.EMPTY);
    String sealText = "origin:'a' text:'t' proof:'p' root_signature:'r'";
    return Map.of(
        new Frame.Batch(bytes("i"), ByteString.EMPTY, List.of(seal, erasure)),
        "batch{id:'i' notes{%s} notes{origin:'b' erasure:true text:'e' proof:'q'}}"
            .formatted(sealText),
        new Frame.Want(Frame.Want.Kind.MESSAGES, "r", "a", "*", 256, bytes("x")),
        "want{kind:MESSAGES conversation:'r' origin:'a' audience:'*' number:256 lacking:'x'}",
        new Frame.Answer(
            List.of(seal.withLeaves(bytes("l"), BitSet.valueOf(new byte[] {'w'}))),
            List.of(ByteString.EMPTY),
            2),
        "answer{notes{%s leaves:'l' withheld:'w'} bundles{} more:2}".formatted(sealText),
        new Frame.Recheck(),
        "recheck{}");
  }

  @Test
  void everyFrameMeansWhatTheContractSays() throws Exception {
    for (Map.Entry<Frame, String> example :
        Iterables.concat(EXAMPLES.entrySet(), ofHistory().entrySet())) {
      var reference =
          com.google.protobuf.TextFormat.parse(
              example.getValue(), org.splicesig.proto.v1.Frame.class);
      assertThat(org.splicesig.proto.v1.Frame.parseFrom(Frames.encode(example.getKey())))
          .isEqualTo(reference);
      assertThat(Frames.decode(reference.toByteString())).isEqualTo(example.getKey());
    }
    assertThat(Bundles.decode(Bundles.encode(BUNDLE))).isEqualTo(BUNDLE);
  }

  @Test
  void damageGivesAFrameOrMalformedAndNothingElse() {
    var random = new Random(1);
    int malformed = 0;
    for (Frame frame : Ordering.usingToString().sortedCopy(EXAMPLES.keySet())) {
      for (int trial = 0; trial < 2000; trial++) {
        byte[] bytes = Frames.encode(frame).toByteArray();
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        try {
          if (Frames.decode(ByteString.copyFrom(bytes)) instanceof Frame.Batch batch) {
            Bundles.decode(batch.bundle());
          }
        } catch (MalformedException e) {
          malformed++;
        }
      }
    }
    assertThat(malformed).isGreaterThan(1000);
  }

  @Test
  void tooManyEntriesAreRefusedBeforeTheyAreMade() {
    for (int count : new int[] {4097, 2_000_000}) {
      var bundle =
          org.splicesig.proto.v1.Bundle.newBuilder()
              .addAllMessages(Collections.nCopies(count, Entry.getDefaultInstance()));
      assertThatThrownBy(() -> Bundles.decode(bundle.build().toByteString()))
          .hasMessageContaining("more than");
    }
  }

  @Test
  void aPeersWordsReachTheLogAsOneShortLine() throws Exception {
    var goodbye =
        (Frame.Goodbye)
            Frames.decode(Frames.encode(new Frame.Goodbye("a\n\033[2J" + "b".repeat(999))));
    assertThat(goodbye.reason()).startsWith("a??[2Jb").hasSize(300);
  }

  @Test
  void theLargestKeyDocumentFitsAHandshake() throws Exception {
    for (int signatureBytes : new int[] {100, 7_000, 50_000}) {
      List<SignedMessage> many =
          IntStream.range(0, 500)
              .mapToObj(
                  i ->
                      SignedMessage.of(
                          "a",
                          Message.of(Ints.toByteArray(i), "splicesig/key"),
                          new byte[signatureBytes]))
              .toList();
      var proof =
          new Frame.Proof(
              ByteString.copyFrom(new byte[70_000]),
              Frame.Keys.newest("a", many, many),
              ByteString.EMPTY,
              Collections.nCopies(Frame.MAX_KEY_IDS, new KeyId(1)),
              false);
      assertThat(Frames.encode(proof).size()).isLessThan(Transport.MAX_UNPROVEN_BYTES - 10_000);
      assertThat(((Frame.Proof) Frames.decode(Frames.encode(proof))).keys().endorsements())
          .endsWith(many.get(499));
    }
  }
}
