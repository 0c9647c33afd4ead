package org.splicesig.internal.value;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.splicesig.Message;
import org.splicesig.internal.format.Limits;
import org.splicesig.internal.tree.Hasher;

/** The one implementation of {@link Message}. */
public final class MessageValue implements Message {
  private static final byte[] NO_BLOCK = new byte[0];

  /** A leaf hash of a block is held here, and takes up to 128 bytes of the signer's tree. */
  private static final int BLOCK_LEAF_WEIGHT = Hasher.HASH + 128;

  private final byte @Nullable [] bytes;
  private final byte[] digest;
  private final String context;

  private final byte @Nullable [] salt;

  /** For a seal on its way to be signed: the leaf hashes that the signer appends before it. */
  private final byte[] block;

  private MessageValue(byte @Nullable [] bytes, byte[] digest, String context) {
    this(bytes, digest, context, null, NO_BLOCK);
  }

  private MessageValue(
      byte @Nullable [] bytes,
      byte[] digest,
      String context,
      byte @Nullable [] salt,
      byte[] block) {
    this.salt = salt;
    this.block = block;
    this.bytes = bytes;
    this.digest = digest;
    this.context = requireNonNull(context);
  }

  public static MessageValue ofBytes(byte[] bytes, String context) {
    return new MessageValue(bytes, Workspace.digest(bytes), context);
  }

  public static MessageValue ofDigest(byte[] digest, String context) {
    if (digest.length != Hasher.HASH) {
      throw new IllegalArgumentException("a digest has 32 bytes, not " + digest.length);
    }
    return new MessageValue(null, digest, context);
  }

  public static MessageValue of(Message message) {
    return (MessageValue) message;
  }

  /** Returns this message, to be signed with the salt that it was signed with before. */
  MessageValue withSalt(byte[] earlier) {
    return new MessageValue(bytes, digest, context, earlier, block);
  }

  /** Returns this seal, to be signed directly after its block's hashes, which nobody changes. */
  public MessageValue withBlock(byte[] leafHashes) {
    return new MessageValue(bytes, digest, context, salt, leafHashes);
  }

  public MessageValue withoutBlock() {
    return withBlock(NO_BLOCK);
  }

  /** Returns the block's leaf hashes, which the caller must not change. Only a seal has any. */
  public byte[] block() {
    return block;
  }

  /** Returns how many leaves signing this message adds to the tree: its block's, and its own. */
  public int leaves() {
    return block.length / Hasher.HASH + 1;
  }

  /** Puts the salt that this message must have, if there is one, in the place of a new one. */
  public void keepSalt(byte[] salts, int at) {
    if (salt != null) {
      System.arraycopy(salt, 0, salts, at, Hasher.SALT);
    }
  }

  /** Returns what is wrong with the context, or null if nothing is. */
  public @Nullable String contextProblem() {
    int length;
    try {
      length = Utf8.encodedLength(context);
    } catch (IllegalArgumentException e) {
      return "the context holds half a surrogate pair, which UTF-8 cannot encode";
    }
    return length <= Limits.MAX_CONTEXT
        ? null
        : "the context has " + length + " bytes; the limit is " + Limits.MAX_CONTEXT;
  }

  /** Hashes this message's leaf. The context must have no problem. */
  public void hashLeaf(Hasher hasher, byte[] salts, int saltAt, byte[] out, int outAt) {
    hasher.leaf(salts, saltAt, digest, context, out, outAt);
  }

  /** Returns the bytes themselves, or null if only the digest is here. */
  public byte @Nullable [] rawBytes() {
    return bytes;
  }

  /** Returns about how much memory this holds. */
  public long weight() {
    long own = 128 + 2L * context.length() + (bytes == null ? 0 : bytes.length);
    return own + (leaves() - 1L) * BLOCK_LEAF_WEIGHT;
  }

  @Override
  public Optional<byte[]> bytes() {
    return bytes == null ? Optional.empty() : Optional.of(bytes.clone());
  }

  @Override
  public Optional<ByteBuffer> buffer() {
    return bytes == null
        ? Optional.empty()
        : Optional.of(ByteBuffer.wrap(bytes).asReadOnlyBuffer());
  }

  @Override
  public byte[] digest() {
    return digest.clone();
  }

  @Override
  public String context() {
    return context;
  }

  @Override
  public Message withoutBytes() {
    return bytes == null ? this : new MessageValue(null, digest, context, salt, block);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MessageValue that
        && Arrays.equals(digest, that.digest)
        && context.equals(that.context);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(digest) + context.hashCode();
  }

  /** Safe to log: even the digest would give away a short message. */
  @Override
  public String toString() {
    return "Message[" + (bytes == null ? "digest only" : bytes.length + " bytes") + "]";
  }
}
