package org.splicesig.schemes.internal.progressive.wave;

import static com.google.common.base.Preconditions.checkArgument;
import static org.splicesig.schemes.internal.progressive.wave.WaveParameters.SALT_BYTES;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.splicesig.schemes.internal.number.Bytestrings;
import org.splicesig.schemes.internal.progressive.linear.LinearEquations;
import org.splicesig.schemes.internal.progressive.linear.PublicMatrix;
import org.splicesig.schemes.internal.progressive.linear.SeededBytes;

/**
 * A Wave public key, the matrix [I | B] over GF(3). It is encoded as B, row by row. A signature is
 * a salt, then the head and the tail of a word of the set weight, which the matrix takes to the
 * hash of the salt and the message. Trits are stored as in {@link Trits}, little-endian.
 *
 * <p>What it reads from a signature is that word, with the hash taken off its head, so that the
 * matrix takes a valid one to zero.
 */
final class WaveMatrix implements PublicMatrix<long[]> {
  /** A word that is wrong at random fails one of so many rows, which are tested one by one. */
  private static final int FIRST_ROWS = 8;

  /** Enough to fill the vector loop, and few enough that the plain check still stops early. */
  private static final int BLOCK_ROWS = 288;

  private final WaveParameters parameters;
  private final TritMatrix tail;
  private final int headLongs;
  private final List<RowBlock> blocks = new ArrayList<>();

  WaveMatrix(WaveParameters parameters, TritMatrix tail) {
    this.parameters = parameters;
    this.tail = tail;
    this.headLongs = parameters.headLongs();
    for (int first = FIRST_ROWS; first < tail.rows; first += BLOCK_ROWS) {
      blocks.add(new RowBlock(tail, first, Math.min(tail.rows, first + BLOCK_ROWS)));
    }
  }

  static WaveMatrix decode(WaveParameters parameters, byte[] encoded) {
    int length = parameters.rows() * parameters.tailLongs() * Long.BYTES;
    ByteBuffer bytes = Bytestrings.exactly(length, encoded).order(ByteOrder.LITTLE_ENDIAN);
    TritMatrix tail = new TritMatrix(parameters.rows(), parameters.tailLongs());
    bytes.asLongBuffer().get(tail.words);
    for (int row = 0; row < tail.rows; row++) {
      checkArgument(
          Trits.isCanonical(tail.words, row * tail.stride, parameters.dimension()),
          "it has bits that encode no trit");
    }
    return new WaveMatrix(parameters, tail);
  }

  @Override
  public byte[] encoded() {
    byte[] encoded = new byte[tail.words.length * Long.BYTES];
    littleEndian(encoded).asLongBuffer().put(tail.words);
    return encoded;
  }

  long[] hash(byte[] salt, byte[] data) {
    return Trits.random(tail.rows, SeededBytes.derived(parameters.name() + " message", salt, data));
  }

  static byte[] signature(byte[] salt, long[] word) {
    byte[] signature = new byte[SALT_BYTES + Long.BYTES * word.length];
    littleEndian(signature).put(salt).asLongBuffer().put(word);
    return signature;
  }

  static long[] word(byte[] signature) {
    long[] word = new long[(signature.length - SALT_BYTES) / Long.BYTES];
    littleEndian(signature).position(SALT_BYTES).asLongBuffer().get(word);
    return word;
  }

  @Override
  public long @Nullable [] read(byte[] data, byte[] signature) {
    if (signature.length != parameters.signatureBytes()) {
      return null;
    }
    long[] word = word(signature);
    if (!Trits.isCanonical(word, 0, tail.rows)
        || !Trits.isCanonical(word, headLongs, parameters.dimension())
        || Trits.weight(word) != parameters.weight()) {
      return null;
    }
    Trits.add(word, 0, 2, hash(Arrays.copyOf(signature, SALT_BYTES), data), 0, headLongs);
    return word;
  }

  @Override
  public boolean isSatisfiedBy(long[] word) {
    for (int row = 0; row < Math.min(FIRST_ROWS, tail.rows); row++) {
      if ((Trits.get(word, 0, row) + tail.dot(row, word, headLongs)) % 3 != 0) {
        return false;
      }
    }
    for (RowBlock block : blocks) {
      if (!block.isSatisfiedBy(word, headLongs)) {
        return false;
      }
    }
    return true;
  }

  /** Nobody can test a random code's distance, so it is the verifier that draws it. */
  @Override
  public LinearEquations<long[]> spread(SeededBytes coins) {
    return combinations(parameters.codeLength(), coins);
  }

  @Override
  public int modulus() {
    return 3;
  }

  @Override
  public LinearEquations<long[]> combinations(int count, SeededBytes coins) {
    return new RandomRows(tail, count, coins);
  }

  /** Negates one trit of the head, which keeps the weight and makes just one row wrong. */
  @Override
  public byte[] damage(byte[] signature, RandomGenerator random) {
    long[] word = word(signature);
    int row;
    do {
      row = random.nextInt(tail.rows);
    } while (Trits.get(word, 0, row) == 0);
    Trits.set(word, 0, row, -Trits.get(word, 0, row));
    return signature(Arrays.copyOf(signature, SALT_BYTES), word);
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
