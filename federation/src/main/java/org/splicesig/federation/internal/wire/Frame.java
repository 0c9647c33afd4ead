package org.splicesig.federation.internal.wire;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.SignedMessage;

/** One WebSocket message, as {@code federation.proto} has it. */
public sealed interface Frame {
  int VERSION = 1;

  int NONCE_BYTES = 32;
  int MAX_ID_BYTES = 64;
  int MAX_KEY_IDS = 2048;

  /** In all of one acknowledgement. */
  int MAX_REFUSED_NAMES = 2 * Bundles.MAX_MESSAGES;

  record Hello(long version, String dialler, String dialled, ByteString nonce) implements Frame {}

  record Challenge(ByteString nonce) implements Frame {}

  record Proof(
      ByteString signature, Keys keys, ByteString lastId, List<KeyId> trusted, boolean knowsSeals)
      implements Frame {}

  /**
   * It has a bundle or else notes. A bundle is decoded apart, so a malformed one does not block the
   * link.
   */
  record Batch(ByteString id, ByteString bundle, List<Note> notes) implements Frame {}

  /** Its {@code refusals} are null if the receiver does not say which messages it refuses. */
  record Ack(ByteString id, long refused, String reason, @Nullable List<Refusal> refusals)
      implements Frame {}

  /** A batch's messages in some conversations, or with none named all of them, were not kept. */
  record Refusal(ByteString id, String reason, List<String> conversations) {}

  /** An origin's key document. Its statements prove themselves, whoever passes them on. */
  record Keys(String origin, List<SignedMessage> endorsements, List<SignedMessage> revocations)
      implements Frame {
    static final int MAX_STATEMENTS = 64;

    /** For each list, so that a document always fits a handshake. */
    private static final int MAX_LIST_BYTES = 448 << 10;

    /** Returns a document of the newest statements that fit. */
    public static Keys newest(
        String origin, List<SignedMessage> endorsements, List<SignedMessage> revocations) {
      return new Keys(origin, newest(endorsements), newest(revocations));
    }

    private static List<SignedMessage> newest(List<SignedMessage> all) {
      int from = all.size();
      for (long bytes = 0; from > Math.max(0, all.size() - MAX_STATEMENTS); from--) {
        SignedMessage statement = all.get(from - 1);
        bytes += statement.signatureLength() + Bundles.length(statement.message());
        if (bytes > MAX_LIST_BYTES) {
          break;
        }
      }
      return List.copyOf(all.subList(from, all.size()));
    }

    public boolean isEmpty() {
      return endorsements.isEmpty() && revocations.isEmpty();
    }
  }

  record Gap() implements Frame {}

  /** One side has been restored, so the receiver should compare what it holds with the seals. */
  record Recheck() implements Frame {}

  /** A receiver's question about an origin's sequence. {@code federation.proto} has each kind. */
  record Want(
      Kind kind,
      String conversation,
      String origin,
      String audience,
      long number,
      ByteString lacking)
      implements Frame {
    /** The numbers are on the wire and in the store, and the lowest is asked first. */
    public enum Kind {
      OTHER(0),
      SEAL(1),
      BLOCKS(2),
      ALL_BLOCKS(3),
      MESSAGES(4),
      HEADS(5),
      ERASURES(6);

      public final int number;

      Kind(int number) {
        this.number = number;
      }

      public static Kind of(long number) {
        return Stream.of(values()).filter(kind -> kind.number == number).findFirst().orElse(OTHER);
      }
    }

    public static Want of(
        Kind kind, String conversation, String origin, String audience, long number) {
      return new Want(kind, conversation, origin, audience, number, ByteString.EMPTY);
    }
  }

  /**
   * The answer to a want. With {@code more} above 0, the rest is had by asking again with that
   * number.
   */
  record Answer(List<Note> notes, List<ByteString> bundles, long more) implements Frame {}

  record Goodbye(String reason) implements Frame {}

  /** A kind that a later release added. */
  record Unknown() implements Frame {}
}
