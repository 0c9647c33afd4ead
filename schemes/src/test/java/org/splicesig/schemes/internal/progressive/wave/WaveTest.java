package org.splicesig.schemes.internal.progressive.wave;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import com.google.common.hash.Hashing;
import com.google.common.math.StatsAccumulator;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme;
import org.splicesig.schemes.internal.progressive.ProgressiveSchemeContract;
import org.splicesig.schemes.internal.progressive.linear.LinearEquations;
import org.splicesig.schemes.internal.progressive.linear.LinearPublicKey;
import org.splicesig.schemes.internal.progressive.linear.SeededBytes;

class WaveTest extends ProgressiveSchemeContract {
  /** A sixth of wave-96, which is enough for two blocks in the plain check. */
  private static final WaveParameters SMALL = new WaveParameters("small", 1060, 997, 444, 256, 10);

  /** Eight rows, so that every error can be tried. */
  private static final WaveParameters WEAK = new WaveParameters("weak", 24, 22, 10, 6, 1);

  private static final byte[] SALT = new byte[WaveParameters.SALT_BYTES];

  private final SeededBytes coins = SeededBytes.derived("WaveTest");
  private final WaveTrapdoor weak = new WaveTrapdoor(WEAK, coins);
  private final LinearPublicKey<long[]> weakKey =
      new LinearPublicKey<>(weak.publicMatrix(), new Wave(WEAK).bounds(), 2, 8, seeded(7));

  @Override
  protected ProgressiveScheme scheme() {
    return new Wave(SMALL);
  }

  private byte[] changed(Consumer<long[]> change) {
    long[] word = WaveMatrix.word(signature);
    change.accept(word);
    return WaveMatrix.signature(Arrays.copyOf(signature, SALT.length), word);
  }

  /** Every bit in turn. Those that negate a trit keep the weight, and so reach the rows. */
  @Override
  protected Iterable<byte[]> eachPartDamaged() {
    List<byte[]> damaged = new ArrayList<>();
    for (int bit = 0; bit < 8 * signature.length; bit++) {
      damaged.add(signature.clone());
      damaged.get(bit)[bit / 8] ^= (byte) (1 << (bit % 8));
    }
    return damaged;
  }

  @Override
  protected Iterable<byte[]> oversized() {
    int zero = slotOf(0);
    int one = slotOf(1);
    List<byte[]> oversized = new ArrayList<>();
    oversized.add(changed(word -> Trits.set(word, 0, zero, 1)));
    oversized.add(changed(word -> Trits.set(word, 0, one, 0)));
    oversized.add(changed(word -> word[2 * (zero / 64) + 1] |= 1L << zero));
    for (int padding : new int[] {SMALL.rows(), SMALL.slot(SMALL.length())}) {
      oversized.add(
          changed(
              word -> {
                Trits.set(word, 0, one, 0);
                Trits.set(word, 0, padding, 1);
              }));
    }
    return oversized;
  }

  private int slotOf(int trit) {
    long[] word = WaveMatrix.word(signature);
    return IntStream.range(0, SMALL.length())
        .map(SMALL::slot)
        .filter(slot -> Trits.get(word, 0, slot) == trit)
        .findFirst()
        .orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 6})
  void theBestForgeryStaysWithinTheBound(int steps) {
    assertFalseAcceptsWithinBound(weakKey, DATA, bestForgery(), steps, 10_000, 0.3);
  }

  @Test
  void aSecretRowPassesItOnceInThree() {
    long[] word = weak.publicMatrix().read(DATA, bestForgery());
    assertThat(passed(weak.publicMatrix().combinations(9000, coins), word)).isBetween(2820L, 3180L);
  }

  /** Uses the trapdoor to miss the hash by the error whose codeword is the lightest. */
  private byte[] bestForgery() {
    long[] best = {};
    long mostPassed = -1;
    for (int number = 1; number < Math.pow(3, WEAK.rows()); number++) {
      long[] error = new long[WEAK.headLongs() + WEAK.tailLongs()];
      for (int i = 0, rest = number; rest > 0; i++, rest /= 3) {
        Trits.set(error, 0, i, rest);
      }
      long passed = passed(weakKey.codedRows(), error);
      if (passed > mostPassed) {
        mostPassed = passed;
        best = error;
      }
    }
    long[] target = weak.publicMatrix().hash(SALT, DATA);
    Trits.add(target, 0, 1, best, 0, target.length);
    byte[] forgery = WaveMatrix.signature(SALT, weak.preimage(target, coins));
    assertThat(passed(weakKey.codedRows(), weak.publicMatrix().read(DATA, forgery)))
        .isEqualTo(mostPassed);
    return forgery;
  }

  private static long passed(LinearEquations<long[]> rows, long[] word) {
    return IntStream.range(0, rows.count()).filter(row -> rows.holds(row, word)).count();
  }

  @Test
  void aSignatureSatisfiesTheEncodedMatrixByTheDefinition() {
    long[] hash =
        WaveMatrix.decode(SMALL, key.encoded()).hash(Arrays.copyOf(signature, SALT.length), DATA);
    long[] matrix = new long[SMALL.rows() * SMALL.tailLongs()];
    ByteBuffer.wrap(key.encoded()).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(matrix);
    long[] word = WaveMatrix.word(signature);
    for (int row = 0; row < SMALL.rows(); row++) {
      int sum = Trits.get(word, 0, row);
      for (int i = 0; i < SMALL.dimension(); i++) {
        sum +=
            Trits.get(matrix, row * SMALL.tailLongs(), i) * Trits.get(word, SMALL.headLongs(), i);
      }
      assertThat(sum % 3).isEqualTo(Trits.get(hash, 0, row));
    }
  }

  /** This finds a signer whose words plainly show the pairs. It does not prove a distribution. */
  @Test
  void signaturesFallIntoTheSecretPairsAsUniformWordsDo() {
    WaveTrapdoor trapdoor = new WaveTrapdoor(SMALL, coins);
    StatsAccumulator empty = new StatsAccumulator();
    StatsAccumulator weightV = new StatsAccumulator();
    for (int i = 0; i < 150; i++) {
      PairCounts shape = trapdoor.shapeOf(WaveMatrix.word(trapdoor.sign(DATA, coins)));
      empty.add(shape.empty());
      weightV.add(shape.weightV());
    }
    double zeros = SMALL.length() - SMALL.weight();
    double expectedEmpty = zeros * (zeros - 1) / (2 * (SMALL.length() - 1));
    double single = zeros - 2 * expectedEmpty;
    double full = SMALL.half() - expectedEmpty - single;
    assertThat(empty.mean()).isCloseTo(expectedEmpty, within(0.4));
    assertThat(weightV.mean()).isCloseTo(single + full / 2, within(3.5));
    assertThat(weightV.sampleStandardDeviation()).isCloseTo(Math.sqrt(full) / 2, within(2.5));
  }

  @Test
  void aKeyWithATritPastTheEndOfARowIsRefused() {
    byte[] encoded = key.encoded();
    encoded[encoded.length - Long.BYTES - 1] |= (byte) 0x80;
    assertThatIllegalArgumentException()
        .isThrownBy(() -> scheme().decodePublic(encoded, seeded(1)))
        .withMessageContaining("no trit");
  }

  @Test
  void aStoredSeedAlwaysGivesTheSameKey() {
    byte[] stored = HexFormat.of().parseHex("00".repeat(32) + "cd0de70a8e7e60c6");
    byte[] encoded = scheme().decodeSecret(stored, seeded(1)).publicKey().encoded();
    assertThat(Hashing.sha256().hashBytes(encoded).toString())
        .startsWith("6d138e16b4ac03714ebd6ba4227b0ba8");
  }
}
