package org.splicesig.federation.internal.wire;

import com.google.protobuf.ByteString;
import java.util.List;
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

  record Proof(ByteString signature, Keys keys, ByteString lastId, List<KeyId> trusted)
      implements Frame {}

  /** Its bundle is decoded apart, so that one which is malformed does not block the link. */
  record Batch(ByteString id, ByteString bundle) implements Frame {}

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

  record Goodbye(String reason) implements Frame {}

  /** A kind that a later release added. */
  record Unknown() implements Frame {}
}
