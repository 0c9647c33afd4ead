package org.splicesig.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import org.jspecify.annotations.Nullable;
import org.splicesig.Message;

/**
 * The message that is signed for a record. Each holds a digest alone, since the record keeps the
 * bytes.
 *
 * <p>Whoever writes to a signer's input chooses the values, so any bytes at all may have been
 * signed as an unbound value. No prefix could tell a bound message from those. A context can: a
 * bound message is signed in a reserved one, in which no worker signs or accepts an unbound record.
 */
final class RecordMessages {
  /** The value of the header that marks a bound record. */
  static final String KEY_AND_VALUE = "key,value";

  private static final String BOUND_CONTEXT = "splicesig/kafka-record";

  /** No known bytes have this digest, so a tombstone and a value cannot pass for each other. */
  private static final byte[] TOMBSTONE = new byte[32];

  private RecordMessages() {}

  /** Returns the message that binds the key: each part follows its length, which is -1 for null. */
  static Message bound(String context, byte @Nullable [] key, byte @Nullable [] value) {
    Hasher sha256 = Hashing.sha256().newHasher();
    append(sha256, context.getBytes(UTF_8));
    append(sha256, key);
    append(sha256, value);
    return Message.ofDigest(sha256.hash().asBytes(), BOUND_CONTEXT);
  }

  private static void append(Hasher sha256, byte @Nullable [] part) {
    sha256.putBytes(Ints.toByteArray(part == null ? -1 : part.length));
    if (part != null) {
      sha256.putBytes(part);
    }
  }

  /** Returns the message that is the value alone. The context must not be reserved. */
  static Message unbound(String context, byte @Nullable [] value) {
    return Message.ofDigest(
        value == null ? TOMBSTONE : Hashing.sha256().hashBytes(value).asBytes(), context);
  }
}
