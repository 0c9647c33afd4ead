package org.splicesig.fuzz;

import static com.google.protobuf.ByteString.EMPTY;
import static org.splicesig.fuzz.Checks.require;
import static org.splicesig.fuzz.Checks.requireEqual;
import static org.splicesig.fuzz.Checks.unlessMalformed;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.Frames;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.federation.model.Contexts;
import org.splicesig.proto.v1.Ack;
import org.splicesig.proto.v1.Answer;
import org.splicesig.proto.v1.Bundle;
import org.splicesig.proto.v1.Keys;
import org.splicesig.proto.v1.Statement;
import org.splicesig.proto.v1.Want;

/** The frames of a link, against protoc's classes. */
final class FrameTarget implements Target {
  @Override
  public List<byte[]> seeds() throws MalformedException {
    ByteString nonce = ByteString.copyFrom(new byte[Frame.NONCE_BYTES]);
    ByteString id = nonce.substring(16);
    Frame.Keys keys = KeyDocumentTarget.genuine();
    ByteString bundle = Bundles.encode(Samples.ofEveryMode().bundles.get(2));
    Note seal = Note.of(new SampleHistory(1).seal(5));
    Note block = seal.withLeaves(nonce.concat(nonce), BitSet.valueOf(new byte[] {2}));
    var erasure = new Note("b.example", /* isErasure= */ true, id, id, id, EMPTY, EMPTY);
    return Stream.of(
            new Frame.Hello(1, "a.example", "b.example", nonce),
            new Frame.Challenge(nonce),
            new Frame.Proof(nonce, keys, id, List.of(new KeyId(1), new KeyId(-1)), true),
            new Frame.Batch(id, bundle, List.of()),
            new Frame.Batch(id, EMPTY, List.of(seal, seal, erasure)),
            new Frame.Want(Frame.Want.Kind.MESSAGES, "café", "a.example", "*", 256, nonce),
            new Frame.Answer(List.of(block), List.of(bundle), 3),
            new Frame.Recheck(),
            new Frame.Ack(id, 1L << 40, "over the quota", null),
            new Frame.Ack(id, 2, "no", List.of(new Frame.Refusal(id, "no", List.of("a", "café")))),
            keys,
            new Frame.Gap(),
            new Frame.Goodbye("shutting down"))
        .map(frame -> Frames.encode(frame).toByteArray())
        .toList();
  }

  @Override
  public boolean run(Input input) throws IOException, MalformedException {
    ByteString bytes = ByteString.copyFrom(input.rest());
    Optional<Frame> frame = unlessMalformed(() -> Frames.decode(bytes));
    if (frame.isPresent()) {
      requireEqual(
          asWritten(frame.get()), Frames.decode(Frames.encode(frame.get())), "the round trip");
    }
    org.splicesig.proto.v1.Frame expected;
    try {
      expected = org.splicesig.proto.v1.Frame.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      return frame.isPresent();
    }
    // What a writer emits. Of a part that is sent twice we take the last, and protoc merges them.
    try {
      requireEqual(
          translate(expected),
          Optional.of(Frames.decode(expected.toByteString())),
          "protoc reads the same frame");
    } catch (MalformedException e) {
      require(
          translate(expected).isEmpty() || e.reason().matches("not proto3.*|.* fields"),
          "a frame within the limits is accepted");
    }
    return frame.isPresent();
  }

  /** A batch's notes are in place of its bundle, so a writer leaves the bundle out. */
  private static Frame asWritten(Frame frame) {
    return frame instanceof Frame.Batch batch && !batch.notes().isEmpty()
        ? new Frame.Batch(batch.id(), EMPTY, batch.notes())
        : frame;
  }

  /** Returns nothing for a frame that is outside the limits of federation.proto. */
  private static Optional<? extends Frame> translate(org.splicesig.proto.v1.Frame frame) {
    var hello = frame.getHello();
    var proof = frame.getProof();
    var batch = frame.getBatch();
    return switch (frame.getKindCase()) {
      case HELLO ->
          Optional.of(
                  new Frame.Hello(
                      Integer.toUnsignedLong(hello.getVersion()),
                      Ascii.toLowerCase(hello.getDialler()),
                      Ascii.toLowerCase(hello.getDialled()),
                      hello.getNonce()))
              .filter(
                  it ->
                      isOrigin(it.dialler()) && isOrigin(it.dialled()) && it.nonce().size() == 32);
      case CHALLENGE ->
          Optional.of(new Frame.Challenge(frame.getChallenge().getNonce()))
              .filter(it -> it.nonce().size() == 32);
      case PROOF ->
          keys(proof.getKeys())
              .map(
                  keys ->
                      new Frame.Proof(
                          proof.getSignature(),
                          keys,
                          proof.getLastId(),
                          keyIds(proof.getKeyIds()),
                          proof.getSeals()))
              .filter(it -> it.lastId().size() <= 64);
      case BATCH ->
          notes(batch.getNotesList())
              .map(notes -> new Frame.Batch(batch.getId(), batch.getBundle().toByteString(), notes))
              .filter(it -> isId(it.id()));
      case ACK -> ack(frame.getAck());
      case KEYS -> keys(frame.getKeys());
      case GAP -> Optional.of(new Frame.Gap());
      case GOODBYE -> Optional.of(new Frame.Goodbye(reason(frame.getGoodbye().getReasonBytes())));
      case WANT -> want(frame.getWant());
      case ANSWER -> answer(frame.getAnswer());
      case RECHECK -> Optional.of(new Frame.Recheck());
      case KIND_NOT_SET -> Optional.of(new Frame.Unknown());
    };
  }

  private static Optional<Frame.Ack> ack(Ack ack) {
    List<Frame.Refusal> refusals =
        ack.getRefusalsList().stream()
            .map(
                it ->
                    new Frame.Refusal(
                        it.getId(), reason(it.getReasonBytes()), it.getConversationsList()))
            .toList();
    if (!isId(ack.getId())
        || !refusals.stream().allMatch(it -> isId(it.id()))
        || refusals.stream().mapToInt(it -> it.conversations().size()).sum() > 8192) {
      return Optional.empty();
    }
    return Optional.of(
        new Frame.Ack(
            ack.getId(),
            Math.max(0, ack.getRefused()),
            reason(ack.getReasonBytes()),
            ack.getItemized() ? refusals : null));
  }

  private static Optional<Frame.Want> want(Want want) {
    Want.Kind kind = want.getKind() == Want.Kind.UNRECOGNIZED ? Want.Kind.OTHER : want.getKind();
    if (Stream.of(want.getConversationBytes(), want.getOriginBytes(), want.getAudienceBytes())
            .anyMatch(name -> name.size() > 255)
        || want.getLacking().size() > 32) {
      return Optional.empty();
    }
    return Optional.of(
        new Frame.Want(
            Frame.Want.Kind.valueOf(kind.name()),
            want.getConversation(),
            want.getOrigin(),
            want.getAudience(),
            Math.max(0, want.getNumber()),
            want.getLacking()));
  }

  private static Optional<Frame.Answer> answer(Answer answer) {
    List<ByteString> bundles = answer.getBundlesList().stream().map(Bundle::toByteString).toList();
    return notes(answer.getNotesList())
        .filter(notes -> bundles.size() <= 256)
        .map(notes -> new Frame.Answer(notes, bundles, Math.max(0, answer.getMore())));
  }

  /** The limits on a text and a root signature are beyond the size of an input. */
  private static Optional<List<Note>> notes(List<org.splicesig.proto.v1.Note> written) {
    List<Note> notes = new ArrayList<>();
    ByteString root = EMPTY;
    for (var note : written) {
      String origin = Ascii.toLowerCase(note.getOrigin());
      root = note.getRootSignature().isEmpty() ? root : note.getRootSignature();
      if (!isOrigin(origin)
          || Stream.of(note.getText(), note.getProof(), root).anyMatch(ByteString::isEmpty)
          || Math.max(note.getProof().size(), note.getLeaves().size()) > 8192
          || note.getWithheld().size() > 32) {
        return Optional.empty();
      }
      notes.add(
          new Note(
              origin,
              note.getErasure(),
              note.getText(),
              note.getProof(),
              root,
              note.getLeaves(),
              note.getWithheld()));
    }
    return Optional.of(notes).filter(all -> all.size() <= 1024);
  }

  private static Optional<Frame.Keys> keys(Keys keys) {
    String origin = Ascii.toLowerCase(keys.getOrigin());
    return Optional.of(
            new Frame.Keys(
                origin,
                signed(origin, keys.getEndorsementsList(), Contexts.ENDORSE),
                signed(origin, keys.getRevocationsList(), Contexts.REVOKE)))
        .filter(
            it ->
                isOrigin(origin)
                    && it.endorsements().size() <= 64
                    && it.revocations().size() <= 64);
  }

  private static List<SignedMessage> signed(String origin, List<Statement> all, String context) {
    return all.stream()
        .map(
            it ->
                SignedMessage.of(
                    origin,
                    Message.of(it.getPublicKey().toByteArray(), context),
                    it.getSignature().toByteArray()))
        .toList();
  }

  private static List<KeyId> keyIds(ByteString ids) {
    return IntStream.range(0, ids.size() / 8)
        .mapToObj(i -> new KeyId(ids.asReadOnlyByteBuffer().slice().getLong(8 * i)))
        .toList();
  }

  private static boolean isOrigin(String origin) {
    return origin.matches("[a-z0-9._:-]{1,255}");
  }

  private static boolean isId(ByteString id) {
    return !id.isEmpty() && id.size() <= 64;
  }

  private static String reason(ByteString text) {
    return CharMatcher.inRange(' ', '~')
        .negate()
        .replaceFrom(text.substring(0, Math.min(text.size(), 300)).toStringUtf8(), '?');
  }
}
