package org.splicesig.federation.internal.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.federation.model.Contexts;

/** Frames as bytes. */
public final class Frames {
  private static final int HELLO = 1;
  private static final int CHALLENGE = 2;
  private static final int PROOF = 3;
  private static final int BATCH = 4;
  private static final int ACK = 5;
  private static final int KEYS = 6;
  private static final int GAP = 7;
  private static final int GOODBYE = 8;
  private static final int WANT = 9;
  private static final int ANSWER = 10;
  private static final int RECHECK = 11;

  private Frames() {}

  public static ByteString encode(Frame frame) {
    if (frame instanceof Frame.Batch batch) {
      return wrap(
          BATCH,
          out -> {
            out.writeBytes(1, batch.id());
            if (batch.notes().isEmpty()) {
              out.writeBytes(2, batch.bundle());
            }
            HistoryFrames.write(3, batch.notes(), out);
          });
    } else if (frame instanceof Frame.Ack ack) {
      return wrap(
          ACK,
          out -> {
            out.writeBytes(1, ack.id());
            out.writeUInt64(2, ack.refused());
            out.writeString(3, ack.reason());
            if (ack.refusals() != null) {
              out.writeBool(4, true);
              for (Frame.Refusal refusal : ack.refusals()) {
                out.writeBytes(5, Fields.write(fields -> write(refusal, fields)));
              }
            }
          });
    } else if (frame instanceof Frame.Hello hello) {
      return wrap(
          HELLO,
          out -> {
            out.writeUInt64(1, hello.version());
            out.writeString(2, hello.dialler());
            out.writeString(3, hello.dialled());
            out.writeBytes(4, hello.nonce());
          });
    } else if (frame instanceof Frame.Challenge challenge) {
      return wrap(CHALLENGE, out -> out.writeBytes(1, challenge.nonce()));
    } else if (frame instanceof Frame.Proof proof) {
      return wrap(
          PROOF,
          out -> {
            out.writeBytes(1, proof.signature());
            out.writeBytes(2, Fields.write(keys -> write(proof.keys(), keys)));
            out.writeBytes(3, proof.lastId());
            ByteBuffer ids = ByteBuffer.allocate(proof.trusted().size() * Long.BYTES);
            proof.trusted().forEach(id -> ids.putLong(id.value()));
            out.writeByteArray(4, ids.array());
            if (proof.knowsSeals()) {
              out.writeBool(5, true);
            }
          });
    } else if (frame instanceof Frame.Keys keys) {
      return wrap(KEYS, out -> write(keys, out));
    } else if (frame instanceof Frame.Want want) {
      return wrap(WANT, out -> HistoryFrames.write(want, out));
    } else if (frame instanceof Frame.Answer answer) {
      return wrap(ANSWER, out -> HistoryFrames.write(answer, out));
    } else if (frame instanceof Frame.Recheck) {
      return wrap(RECHECK, out -> {});
    } else if (frame instanceof Frame.Goodbye goodbye) {
      return wrap(GOODBYE, out -> out.writeString(1, goodbye.reason()));
    }
    return frame instanceof Frame.Gap ? wrap(GAP, out -> {}) : ByteString.EMPTY;
  }

  private static ByteString wrap(int kind, Fields.Writer fields) {
    ByteString body = Fields.write(fields);
    return Fields.write(
            out -> {
              out.writeTag(kind, WireFormat.WIRETYPE_LENGTH_DELIMITED);
              out.writeUInt32NoTag(body.size());
            })
        .concat(body);
  }

  private static void write(Frame.Keys keys, CodedOutputStream out) throws IOException {
    out.writeString(1, keys.origin());
    for (SignedMessage endorsement : keys.endorsements()) {
      out.writeBytes(2, statement(endorsement));
    }
    for (SignedMessage revocation : keys.revocations()) {
      out.writeBytes(3, statement(revocation));
    }
  }

  private static void write(Frame.Refusal refusal, CodedOutputStream out) throws IOException {
    out.writeBytes(1, refusal.id());
    out.writeString(2, refusal.reason());
    for (String conversation : refusal.conversations()) {
      out.writeString(3, conversation);
    }
  }

  private static ByteString statement(SignedMessage signed) {
    return Fields.write(
        out -> {
          out.writeByteArray(1, signed.message().bytes().orElseThrow());
          out.writeByteArray(2, signed.signature());
        });
  }

  public static Frame decode(ByteString bytes) throws MalformedException {
    Fields frame = Fields.of(bytes);
    int kind = frame.lastUpTo(RECHECK);
    Fields body = Fields.of(frame.bytes(kind));
    return switch (kind) {
      case HELLO -> new Frame.Hello(body.varint(1), body.origin(2), body.origin(3), nonce(body, 4));
      case CHALLENGE -> new Frame.Challenge(nonce(body, 1));
      case PROOF ->
          new Frame.Proof(
              body.bytes(1),
              keys(Fields.of(body.bytes(2))),
              id(body, 3, 0),
              keyIds(body),
              body.varint(5) != 0);
      case BATCH -> new Frame.Batch(id(body, 1, 1), body.bytes(2), HistoryFrames.notes(body, 3));
      case ACK -> ack(body);
      case KEYS -> keys(body);
      case GAP -> new Frame.Gap();
      case WANT -> HistoryFrames.want(body);
      case ANSWER -> HistoryFrames.answer(body);
      case RECHECK -> new Frame.Recheck();
      case GOODBYE -> new Frame.Goodbye(reason(body.bytes(1)));
      default -> new Frame.Unknown();
    };
  }

  private static Frame.Ack ack(Fields body) throws MalformedException {
    List<Frame.Refusal> refusals = new ArrayList<>();
    int names = 0;
    for (ByteString bytes : body.all(5)) {
      Fields refusal = Fields.of(bytes);
      List<ByteString> conversations = refusal.all(3);
      names += conversations.size();
      if (names > Frame.MAX_REFUSED_NAMES) {
        throw new MalformedException(
            "more than " + Frame.MAX_REFUSED_NAMES + " conversations are refused");
      }
      refusals.add(
          new Frame.Refusal(
              id(refusal, 1, 1),
              reason(refusal.bytes(2)),
              conversations.stream().map(ByteString::toStringUtf8).toList()));
    }
    return new Frame.Ack(
        id(body, 1, 1),
        Math.max(0, body.varint(2)),
        reason(body.bytes(3)),
        body.varint(4) == 0 ? null : refusals);
  }

  private static List<KeyId> keyIds(Fields proof) throws MalformedException {
    ByteBuffer ids =
        proof.bytes(4, "key_ids", 0, Frame.MAX_KEY_IDS * Long.BYTES).asReadOnlyByteBuffer();
    return Stream.generate(() -> new KeyId(ids.getLong()))
        .limit(ids.remaining() / Long.BYTES)
        .toList();
  }

  private static ByteString nonce(Fields body, int number) throws MalformedException {
    return body.bytes(number, "a nonce", Frame.NONCE_BYTES, Frame.NONCE_BYTES);
  }

  private static ByteString id(Fields body, int number, int min) throws MalformedException {
    return body.bytes(number, "an id", min, Frame.MAX_ID_BYTES);
  }

  private static String reason(ByteString text) {
    return PeerText.printable(text.toStringUtf8());
  }

  private static Frame.Keys keys(Fields body) throws MalformedException {
    String origin = body.origin(1);
    return new Frame.Keys(
        origin,
        statements(body, 2, origin, Contexts.ENDORSE),
        statements(body, 3, origin, Contexts.REVOKE));
  }

  private static List<SignedMessage> statements(
      Fields keys, int number, String origin, String context) throws MalformedException {
    return keys.repeated(number, "statements", Frame.Keys.MAX_STATEMENTS).stream()
        .map(
            it ->
                SignedMessage.of(
                    origin,
                    Message.of(it.bytes(1).toByteArray(), context),
                    it.bytes(2).toByteArray()))
        .toList();
  }
}
