package org.splicesig.federation.internal.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.splicesig.MalformedException;
import org.splicesig.federation.model.Contexts;
import org.splicesig.history.Seal;

/** The parts of frames that carry seals and erasures, or ask for them, as bytes. */
public final class HistoryFrames {
  /** The most notes, and the most bundles, in a frame. */
  public static final int MAX_NOTES = 1024;

  private static final int MAX_TEXT_BYTES = 48 << 10;
  private static final int MAX_PROOF_BYTES = 8 << 10;
  private static final int MAX_ROOT_BYTES = 64 << 10;
  private static final int BITMAP_BYTES = Seal.BLOCK_LEAVES / Byte.SIZE;
  private static final int HASH_BYTES = 32;

  private HistoryFrames() {}

  /** Returns one note by itself, for the store. */
  public static ByteString encode(Note note) {
    return Fields.write(out -> write(1, List.of(note), out));
  }

  public static Note decode(ByteString stored) throws MalformedException {
    return notes(Fields.of(stored), 1).get(0);
  }

  static void write(int number, List<Note> notes, CodedOutputStream out) throws IOException {
    ByteString before = ByteString.EMPTY;
    for (Note note : notes) {
      ByteString root =
          note.rootSignature().equals(before) ? ByteString.EMPTY : note.rootSignature();
      before = note.rootSignature();
      out.writeBytes(
          number,
          Fields.write(
              fields -> {
                fields.writeString(1, note.origin());
                fields.writeBool(2, note.isErasure());
                fields.writeBytes(3, note.text());
                fields.writeBytes(4, note.proof());
                fields.writeBytes(5, root);
                fields.writeBytes(6, note.leaves());
                fields.writeBytes(7, note.withheld());
              }));
    }
  }

  static List<Note> notes(Fields body, int number) throws MalformedException {
    List<Note> notes = new ArrayList<>();
    ByteString root = ByteString.EMPTY;
    for (Fields note : body.repeated(number, "notes", MAX_NOTES)) {
      ByteString own = note.bytes(5, "a root signature", notes.isEmpty() ? 1 : 0, MAX_ROOT_BYTES);
      root = own.isEmpty() ? root : own;
      notes.add(
          new Note(
              note.origin(1),
              note.varint(2) != 0,
              note.bytes(3, "a note", 1, MAX_TEXT_BYTES),
              note.bytes(4, "a proof", 1, MAX_PROOF_BYTES),
              root,
              note.bytes(6, "a block", 0, Seal.BLOCK_LEAVES * HASH_BYTES),
              note.bytes(7, "withheld", 0, BITMAP_BYTES)));
    }
    return notes;
  }

  static void write(Frame.Want want, CodedOutputStream out) throws IOException {
    out.writeUInt32(1, want.kind().number);
    out.writeString(2, want.conversation());
    out.writeString(3, want.origin());
    out.writeString(4, want.audience());
    out.writeUInt64(5, want.number());
    out.writeBytes(6, want.lacking());
  }

  static Frame.Want want(Fields body) throws MalformedException {
    return new Frame.Want(
        Frame.Want.Kind.of(body.varint(1)),
        body.string(2, "a conversation", Contexts.MAX_BYTES),
        body.string(3, "an origin", 255),
        body.string(4, "an audience", 255),
        Math.max(0, body.varint(5)),
        body.bytes(6, "lacking", 0, BITMAP_BYTES));
  }

  static void write(Frame.Answer answer, CodedOutputStream out) throws IOException {
    write(1, answer.notes(), out);
    for (ByteString bundle : answer.bundles()) {
      out.writeBytes(2, bundle);
    }
    out.writeUInt64(3, answer.more());
  }

  static Frame.Answer answer(Fields body) throws MalformedException {
    List<ByteString> bundles = body.all(2);
    if (bundles.size() > Seal.BLOCK_LEAVES) {
      throw new MalformedException("an answer has more bundles than a block has leaves");
    }
    return new Frame.Answer(notes(body, 1), bundles, Math.max(0, body.varint(3)));
  }
}
