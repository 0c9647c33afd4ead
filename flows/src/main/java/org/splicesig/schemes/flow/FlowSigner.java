package org.splicesig.schemes.flow;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import org.splicesig.Signed;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;
import org.splicesig.schemes.flow.internal.BlockHeader;
import org.splicesig.schemes.flow.internal.BlockSigner;
import org.splicesig.schemes.flow.internal.PacketReader;

/**
 * Turns blocks of payloads into datagrams that each verify alone. One signer is one flow: it has a
 * random id, and numbers its packets from 0. It has no thread, clock or socket, and is for one
 * thread at a time.
 */
public final class FlowSigner {
  private final BlockSigner signer;
  private final int block;
  private final int maxDatagram;
  private final int overhead;

  private FlowSigner(Builder options) {
    signer =
        new BlockSigner(options.origin, options.key, options.chaining.degree(), options.random);
    block = options.block;
    maxDatagram = options.maxDatagram;
    overhead = signer.maxOverhead(block);
    int root = signer.rootSignatureBytes();
    checkArgument(
        overhead <= maxDatagram,
        "a packet's signature needs %s bytes and a datagram holds %s: %s for the root signature"
            + " (%s), and %s for the header and the hashes of a block of %s at degree %s",
        overhead,
        maxDatagram,
        root,
        options.key.verifyingKey().algorithm(),
        overhead - root,
        block,
        options.chaining);
  }

  /**
   * Returns a builder. Give each feed an origin of its own, or a packet of one passes in the other.
   *
   * @throws IllegalArgumentException unless the origin is 1 to 255 of {@code a-z 0-9 . - _ :}, in
   *     either letter case
   */
  public static Builder builder(String origin, SigningKey key) {
    return new Builder(origin, key);
  }

  /** Returns the longest payload that fits a datagram wherever it falls in a block. */
  public int maxPayload() {
    return maxDatagram - overhead;
  }

  /**
   * Signs one block, with one call to the key, and returns a datagram for each payload, in order.
   * An empty block gives none. The arrays are neither changed nor kept.
   *
   * <p>It waits for the key until the thread is interrupted. The answer of a key that is not {@link
   * SigningKey#inMemory in memory} is verified before it is used.
   *
   * @param now the time that the packets will bear
   * @throws IllegalArgumentException if there are more payloads than a block holds, one is longer
   *     than {@link #maxPayload}, or the time is before 1970. Nothing is signed then.
   * @throws SigningException if the key fails. The signer can be used again, and leaves a gap in
   *     the sequence numbers.
   */
  public List<byte[]> sign(List<byte[]> payloads, Instant now) {
    List<byte[]> copy = List.copyOf(payloads);
    checkArgument(
        copy.size() <= block, "%s payloads are too many for a block of %s", copy.size(), block);
    checkArgument(!now.isBefore(Instant.EPOCH), "the time %s is before 1970", now);
    copy.forEach(this::checkFits);
    List<byte[]> datagrams = copy.isEmpty() ? List.of() : signer.sign(copy, now.toEpochMilli());
    for (byte[] datagram : datagrams) {
      if (datagram.length > maxDatagram) {
        throw new SigningException(
            "the key's signature is longer than the "
                + signer.rootSignatureBytes()
                + " bytes kept for it, and makes a datagram of "
                + datagram.length
                + "; the limit is "
                + maxDatagram,
            null);
      }
    }
    return datagrams;
  }

  /** Safe for any thread. */
  void checkFits(byte[] payload) {
    if (payload.length > maxPayload()) {
      throw new IllegalArgumentException(
          "a payload of "
              + payload.length
              + " bytes and "
              + overhead
              + " for its signature do not fit a datagram of "
              + maxDatagram
              + "; the longest payload is "
              + maxPayload());
    }
  }

  int maxBlock() {
    return block;
  }

  int overhead() {
    return overhead;
  }

  /**
   * The options of a signer. A value out of range throws {@link IllegalArgumentException}. A
   * builder is for one thread, and can be used again.
   */
  public static final class Builder {
    private final String origin;
    private final SigningKey key;
    private Chaining chaining = Chaining.BINARY;
    private int block = 128;
    private int maxDatagram = PacketReader.MAX_DATAGRAM;
    private SecureRandom random = new SecureRandom();

    private Builder(String origin, SigningKey key) {
      this.origin = Signed.canonicalOrigin(origin);
      this.key = requireNonNull(key);
    }

    /** Sets the shape of the tree: {@link Chaining#BINARY} by default. */
    public Builder chaining(Chaining chaining) {
      this.chaining = requireNonNull(chaining);
      return this;
    }

    /** Sets the most packets in a block, from 1 to 65,536: 128 by default. */
    public Builder maxBlock(int packets) {
      checkArgument(
          packets >= 1 && packets <= BlockHeader.MAX_BLOCK,
          "a block has 1 to %s packets, not %s",
          BlockHeader.MAX_BLOCK,
          packets);
      block = packets;
      return this;
    }

    /** Sets the longest datagram: by default, and at most, the 65,507 bytes that UDP carries. */
    public Builder maxDatagram(int bytes) {
      checkArgument(
          bytes >= 1 && bytes <= PacketReader.MAX_DATAGRAM,
          "a datagram has 1 to %s bytes, not %s",
          PacketReader.MAX_DATAGRAM,
          bytes);
      maxDatagram = bytes;
      return this;
    }

    /** Sets the source of ids and salts. A seeded one suits tests and nothing else. */
    public Builder random(SecureRandom random) {
      this.random = requireNonNull(random);
      return this;
    }

    /**
     * Starts a new flow. It makes and verifies one test signature, which also gives the size of the
     * key's signatures.
     *
     * @throws SigningException if the key fails, or does not match its public key
     * @throws IllegalArgumentException if not even an empty payload would fit a datagram. The
     *     message names the sizes.
     */
    public FlowSigner build() {
      return new FlowSigner(this);
    }
  }
}
