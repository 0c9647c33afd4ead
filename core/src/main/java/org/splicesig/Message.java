package org.splicesig;

import java.nio.ByteBuffer;
import java.util.Optional;
import org.splicesig.internal.value.MessageValue;

/**
 * Bytes to sign or verify, and the context that says what they are for. The bytes are never parsed,
 * normalised or re-encoded.
 *
 * <p>A context is at most 255 bytes of UTF-8. A message can be made with any context, so that one
 * from the network needs no check of its own: a signer refuses it, and a verifier calls it
 * malformed.
 *
 * <p>Two messages are equal when their digests and contexts are. {@code toString} shows neither,
 * and is safe to log.
 */
public sealed interface Message permits MessageValue {
  /**
   * Returns a message with the empty context. It copies and hashes {@code bytes} on this thread.
   */
  static Message of(byte[] bytes) {
    return of(bytes, "");
  }

  /**
   * Returns a message that is valid only in {@code context}. It copies and hashes {@code bytes}.
   */
  static Message of(byte[] bytes, String context) {
    return MessageValue.ofBytes(bytes.clone(), context);
  }

  /** Returns a message of a buffer's remaining bytes, which it copies. The buffer does not move. */
  static Message of(ByteBuffer bytes, String context) {
    byte[] copy = new byte[bytes.remaining()];
    bytes.get(bytes.position(), copy);
    return MessageValue.ofBytes(copy, context);
  }

  /**
   * Returns a stand-in for a message that is kept elsewhere. It signs and verifies as the message
   * does. A verdict on it says nothing of any bytes until you have hashed them yourself.
   *
   * @throws IllegalArgumentException unless {@code sha256} has 32 bytes
   */
  static Message ofDigest(byte[] sha256, String context) {
    return MessageValue.ofDigest(sha256.clone(), context);
  }

  /** Returns a copy of the bytes, or nothing if only their digest is here. */
  Optional<byte[]> bytes();

  /** Returns a read-only view of the bytes, or nothing if only their digest is here. */
  Optional<ByteBuffer> buffer();

  /** Returns a copy of the SHA-256 of the bytes. */
  byte[] digest();

  /** Returns the context. */
  String context();

  /** Returns an equal message that holds the digest alone. */
  Message withoutBytes();
}
