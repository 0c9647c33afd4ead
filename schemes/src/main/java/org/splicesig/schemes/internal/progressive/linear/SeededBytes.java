package org.splicesig.schemes.internal.progressive.linear;

import java.nio.ByteBuffer;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.random.RandomGenerator;
import org.splicesig.schemes.internal.number.Bytestrings;

/**
 * The bytes that a seed expands to under MGF1 with SHA-256, for one thread. It derives keys, hashes
 * messages to vectors, and stretches one read of a {@link SecureRandom} over a signature or a
 * check.
 *
 * <p>Keys and hashes may use only the methods declared here: what the inherited ones return is up
 * to the JDK.
 */
public final class SeededBytes implements RandomGenerator {
  public static final int SEED_BYTES = 32;
  private static final int BLOCK_BYTES = 32;

  // BouncyCastle's MGF1 takes only its own SHA-256, which does not use the CPU's instructions.
  private final MessageDigest sha256;
  private final ByteBuffer seedAndCounter = ByteBuffer.allocate(SEED_BYTES + Integer.BYTES);
  private final byte[] block = new byte[BLOCK_BYTES];
  private int counter;
  private int used = BLOCK_BYTES;

  private SeededBytes(MessageDigest sha256, byte[] seed) {
    this.sha256 = sha256;
    seedAndCounter.put(seed);
  }

  /** Returns coins that nobody else can predict. */
  public static SeededBytes fresh(SecureRandom random) {
    byte[] seed = new byte[SEED_BYTES];
    random.nextBytes(seed);
    return derived("fresh", seed);
  }

  /** Returns the coins of these parts, of which all but the last have a length fixed by the use. */
  public static SeededBytes derived(String use, byte[]... parts) {
    MessageDigest sha256 = Bytestrings.sha256(use);
    for (byte[] part : parts) {
      sha256.update(part);
    }
    return new SeededBytes(sha256, sha256.digest());
  }

  /** Returns the next byte, from 0 to 255. */
  public int nextByte() {
    if (used == BLOCK_BYTES) {
      refill();
    }
    return block[used++] & 0xff;
  }

  public byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    for (int i = 0; i < count; i++) {
      bytes[i] = (byte) nextByte();
    }
    return bytes;
  }

  @Override
  public long nextLong() {
    long value = 0;
    for (int i = 0; i < Long.BYTES; i++) {
      value = value << 8 | nextByte();
    }
    return value;
  }

  /** Returns a uniform number from 0 up to, but not including, a positive bound. */
  public int below(int bound) {
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(bound - 1);
    while (true) {
      int value = 0;
      for (int drawn = 0; drawn < bits; drawn += 8) {
        value = value << 8 | nextByte();
      }
      value &= (1 << bits) - 1;
      if (value < bound) {
        return value;
      }
    }
  }

  /** Returns the numbers below {@code count} in a uniform order. */
  public int[] permutation(int count) {
    int[] order = new int[count];
    for (int i = 0; i < count; i++) {
      int other = below(i + 1);
      order[i] = order[other];
      order[other] = i;
    }
    return order;
  }

  private void refill() {
    sha256.update(seedAndCounter.putInt(SEED_BYTES, counter).array());
    counter = Math.incrementExact(counter);
    try {
      sha256.digest(block, 0, BLOCK_BYTES);
    } catch (DigestException e) {
      throw new AssertionError("a block holds one digest", e);
    }
    used = 0;
  }
}
