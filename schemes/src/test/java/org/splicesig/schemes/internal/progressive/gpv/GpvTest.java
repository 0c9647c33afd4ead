package org.splicesig.schemes.internal.progressive.gpv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme;
import org.splicesig.schemes.internal.progressive.ProgressiveSchemeContract;
import org.splicesig.schemes.internal.progressive.linear.LinearEquations;
import org.splicesig.schemes.internal.progressive.linear.LinearPublicKey;
import org.splicesig.schemes.internal.progressive.linear.SeededBytes;

class GpvTest extends ProgressiveSchemeContract {
  /** Few rows, but the largest modulus, which is the hardest on the arithmetic. */
  private static final GpvParameters SMALL = new GpvParameters(32, 1_073_707_009);

  /** A modulus so small that adding it to an entry keeps the equations and fits 16 bits. */
  private static final GpvParameters WEAK = new GpvParameters(32, 257);

  private static final byte[] SALT = new byte[GpvParameters.SALT_BYTES];

  private final SeededBytes coins = SeededBytes.derived("GpvTest");
  private final GadgetTrapdoor weak = new GadgetTrapdoor(WEAK, coins);
  private final LinearPublicKey<PreimageClaim> weakKey =
      new LinearPublicKey<>(weak.publicMatrix(), new Gpv(WEAK).bounds(), 16, 80, seeded(7));

  @Override
  protected ProgressiveScheme scheme() {
    return new Gpv(SMALL);
  }

  @Override
  protected Iterable<byte[]> eachPartDamaged() {
    List<byte[]> damaged = new ArrayList<>();
    for (int i = 0; i < signature.length; i++) {
      damaged.add(signature.clone());
      damaged.get(i)[i] ^= 1;
    }
    return damaged;
  }

  @Override
  protected Iterable<byte[]> oversized() {
    List<byte[]> oversized = new ArrayList<>();
    for (int entry : new int[] {0, SMALL.rows() - 1, SMALL.rows(), SMALL.columns() - 1}) {
      for (short value : new short[] {Short.MIN_VALUE, Short.MAX_VALUE}) {
        byte[] copy = signature.clone();
        GpvMatrix.entries(copy).put(entry, value);
        oversized.add(copy);
      }
    }
    return oversized;
  }

  @Test
  void aSolutionThatIsTooLongIsRefused() {
    byte[] solution = weak.sign(DATA, coins);
    ShortBuffer entries = GpvMatrix.entries(solution);
    entries.put(0, (short) (entries.get(0) + WEAK.modulus()));
    assertThat(weakKey.verifyPlain(DATA, solution)).isTrue();
    entries.put(0, (short) (entries.get(0) + 100 * WEAK.modulus()));
    assertThat(weakKey.verifyPlain(DATA, solution)).isFalse();
    assertThat(weakKey.begin(DATA, solution, 1)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void theBestForgeryStaysWithinTheBound(int steps) {
    byte[] forgery = bestForgery();
    PreimageClaim claim = weak.publicMatrix().read(DATA, forgery);
    LinearEquations<PreimageClaim> rows = weakKey.codedRows();
    assertThat(IntStream.range(0, rows.count()).filter(row -> rows.holds(row, claim)))
        .hasSize(WEAK.rows() - 1);
    assertFalseAcceptsWithinBound(weakKey, DATA, forgery, steps, 10_000, 0.7);
    assertThat(weakKey.verify(DATA, forgery)).isFalse();
  }

  @Test
  void aSecretRowPassesItOnceInTheModulus() {
    PreimageClaim claim = weak.publicMatrix().read(DATA, bestForgery());
    LinearEquations<PreimageClaim> rows =
        weak.publicMatrix().combinations(100 * WEAK.modulus(), coins);
    assertThat(IntStream.range(0, rows.count()).filter(row -> rows.holds(row, claim)).count())
        .isBetween(60L, 140L);
  }

  /** Uses the trapdoor to miss the hash by a polynomial with as many roots as it can have. */
  private byte[] bestForgery() {
    int modulus = WEAK.modulus();
    ReedSolomon code = new ReedSolomon(WEAK);
    int[] errors = new int[WEAK.rows()];
    errors[0] = 1;
    for (int degree = 1; degree < errors.length; degree++) {
      int root = code.coefficients(3 * degree)[1];
      for (int i = degree; i >= 0; i--) {
        errors[i] = Math.floorMod((i > 0 ? errors[i - 1] : 0) - root * errors[i], modulus);
      }
    }
    int[] target = weak.publicMatrix().hash(SALT, DATA);
    Arrays.setAll(target, i -> (target[i] + errors[i]) % modulus);
    return GpvMatrix.signature(SALT, weak.preimage(target, coins));
  }

  @Test
  void aSignatureSatisfiesTheEncodedMatrixByTheDefinition() {
    GpvMatrix matrix = GpvMatrix.decode(SMALL, key.encoded());
    int[] hash = matrix.hash(Arrays.copyOf(signature, SALT.length), DATA);
    ByteBuffer words = ByteBuffer.wrap(key.encoded()).order(ByteOrder.LITTLE_ENDIAN);
    ShortBuffer entries = GpvMatrix.entries(signature);
    for (int row = 0; row < hash.length; row++) {
      long sum = entries.get(row);
      for (int column = hash.length; column < SMALL.columns(); column++) {
        sum += (long) words.getInt() * entries.get(column);
      }
      assertThat(Math.floorMod(sum, SMALL.modulus())).isEqualTo(hash[row]);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 1_073_707_009})
  void aKeyWithAnEntryOutOfRangeIsRefused(int entry) {
    byte[] encoded = key.encoded();
    ByteBuffer.wrap(encoded).order(ByteOrder.LITTLE_ENDIAN).putInt(encoded.length - 4, entry);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> scheme().decodePublic(encoded, seeded(1)))
        .withMessageContaining("modulus");
  }

  @Test
  void aStoredSeedAlwaysGivesTheSameKey() {
    byte[] stored = HexFormat.of().parseHex("00".repeat(32) + "51dde5132c1f975a");
    byte[] encoded = scheme().decodeSecret(stored, seeded(1)).publicKey().encoded();
    assertThat(Hashing.sha256().hashBytes(encoded).toString())
        .startsWith("5eaaddff24d7240ba341c80031086f5e");
    stored[5] ^= 1;
    assertThatIllegalArgumentException()
        .isThrownBy(() -> scheme().decodeSecret(stored, seeded(1)))
        .withMessageContaining("checksum");
  }

  @Test
  void aSourceThatRepeatsItselfDoesNotRepeatASaltForOtherData() {
    byte[] one = scheme().decodeSecret(secret.encoded(), seeded(9)).sign(DATA);
    byte[] other = scheme().decodeSecret(secret.encoded(), seeded(9)).sign(new byte[1]);
    assertThat(Arrays.copyOf(one, SALT.length)).isNotEqualTo(Arrays.copyOf(other, SALT.length));
  }
}
