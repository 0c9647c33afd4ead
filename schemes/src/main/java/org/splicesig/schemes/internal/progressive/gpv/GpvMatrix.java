package org.splicesig.schemes.internal.progressive.gpv;

import static com.google.common.base.Preconditions.checkArgument;
import static org.splicesig.schemes.internal.progressive.gpv.GpvParameters.SALT_BYTES;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.splicesig.schemes.internal.number.Bytestrings;
import org.splicesig.schemes.internal.progressive.linear.LinearEquations;
import org.splicesig.schemes.internal.progressive.linear.PublicMatrix;
import org.splicesig.schemes.internal.progressive.linear.SeededBytes;

/**
 * A GPV public key, the matrix [I | B] modulo a prime. It is encoded as B, row by row, in 32-bit
 * words. A signature is a salt and a short vector, in 16-bit words, that the matrix takes to the
 * hash of the salt and the message. Words are little-endian.
 */
final class GpvMatrix implements PublicMatrix<PreimageClaim> {
  private final GpvParameters parameters;

  /** B, in {@link Limbs}. */
  private final short[][] rows;

  GpvMatrix(GpvParameters parameters, int[][] residues) {
    this.parameters = parameters;
    rows = new short[residues.length][];
    Arrays.setAll(rows, row -> Limbs.split(residues[row], parameters.modulus()));
  }

  static GpvMatrix decode(GpvParameters parameters, byte[] encoded) {
    int width = parameters.tailColumns();
    int length = parameters.rows() * width * Integer.BYTES;
    ByteBuffer bytes = Bytestrings.exactly(length, encoded).order(ByteOrder.LITTLE_ENDIAN);
    IntBuffer words = bytes.asIntBuffer();
    int[][] rows = new int[parameters.rows()][width];
    for (int[] row : rows) {
      words.get(row);
      for (int entry : row) {
        checkArgument(
            entry >= 0 && entry < parameters.modulus(),
            "it has an entry that is not below its modulus");
      }
    }
    return new GpvMatrix(parameters, rows);
  }

  @Override
  public byte[] encoded() {
    byte[] encoded = new byte[rows.length * parameters.tailColumns() * Integer.BYTES];
    IntBuffer words = littleEndian(encoded).asIntBuffer();
    for (short[] row : rows) {
      words.put(Limbs.join(row, modulus()));
    }
    return encoded;
  }

  int[] hash(byte[] salt, byte[] data) {
    SeededBytes coins = SeededBytes.derived(parameters.name() + " message", salt, data);
    int[] hash = new int[rows.length];
    for (int i = 0; i < hash.length; i++) {
      hash[i] = coins.below(parameters.modulus());
    }
    return hash;
  }

  static byte[] signature(byte[] salt, short[] vector) {
    byte[] signature = new byte[SALT_BYTES + Short.BYTES * vector.length];
    littleEndian(signature).put(salt).asShortBuffer().put(vector);
    return signature;
  }

  /** Returns a view of a signature's vector. */
  static ShortBuffer entries(byte[] signature) {
    return littleEndian(signature).position(SALT_BYTES).asShortBuffer();
  }

  @Override
  public @Nullable PreimageClaim read(byte[] data, byte[] signature) {
    if (signature.length != parameters.signatureBytes()) {
      return null;
    }
    ShortVector vector = ShortVector.read(parameters, entries(signature));
    return vector == null
        ? null
        : new PreimageClaim(vector, hash(Arrays.copyOf(signature, SALT_BYTES), data), modulus());
  }

  @Override
  public boolean isSatisfiedBy(PreimageClaim claim) {
    for (int row = 0; row < rows.length; row++) {
      if (!claim.satisfies(row, rows[row])) {
        return false;
      }
    }
    return true;
  }

  @Override
  public LinearEquations<PreimageClaim> spread(SeededBytes coins) {
    return CombinedRows.coded(parameters, rows);
  }

  @Override
  public int modulus() {
    return parameters.modulus();
  }

  @Override
  public LinearEquations<PreimageClaim> combinations(int count, SeededBytes coins) {
    return CombinedRows.uniform(parameters, rows, count, coins);
  }

  /**
   * Moves two entries of the head, n/2 apart, a unit towards zero. Just two rows are then wrong,
   * and the errors' polynomial has n/2 roots of unity, so an eighth of the coded rows still hold.
   */
  @Override
  public byte[] damage(byte[] signature, RandomGenerator random) {
    byte[] damaged = signature.clone();
    ShortBuffer words = entries(damaged);
    int half = rows.length / 2;
    for (int i = random.nextInt(half); i < rows.length; i += half) {
      words.put(i, (short) (words.get(i) + (words.get(i) > 0 ? -1 : 1)));
    }
    return damaged;
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
