package org.splicesig.nativecrypto;

import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.crypto.digests.SHAKEDigest;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * ML-DSA signatures that break one rule of FIPS 204 and are otherwise sound. Under a key whose t1
 * is zero the challenge drops out of the equation, so any z and any hints can be signed.
 */
class MlDsaAgreementTest {
  private static final int Q = 8_380_417;
  private static final int DEGREE = 256;
  private static final byte[] DATA = {1};
  private static final byte[] SEED = new byte[32];

  enum Level {
    ML_DSA_44(17, 4, 4, 17, 44, 78, 80, 32),
    ML_DSA_65(18, 6, 5, 19, 16, 196, 55, 48),
    ML_DSA_87(19, 8, 7, 19, 16, 120, 75, 64);

    final int arc;
    final int rows;
    final int columns;
    final int gamma1Bits;
    final int highValues;
    final int beta;
    final int omega;
    final int challengeBytes;

    Level(
        int arc,
        int rows,
        int columns,
        int gamma1Bits,
        int highValues,
        int beta,
        int omega,
        int challengeBytes) {
      this.arc = arc;
      this.rows = rows;
      this.columns = columns;
      this.gamma1Bits = gamma1Bits;
      this.highValues = highValues;
      this.beta = beta;
      this.omega = omega;
      this.challengeBytes = challengeBytes;
    }
  }

  @BeforeAll
  static void requireConscrypt() {
    BothProviders.requireConscrypt();
  }

  @ParameterizedTest
  @EnumSource
  void zStopsJustShortOfItsBound(Level level) throws IOException {
    BothProviders key = key(level);
    int bound = (1 << level.gamma1Bits) - level.beta;

    key.accept("below the bound", DATA, sign(level, bound - 1));
    key.accept("above minus the bound", DATA, sign(level, 1 - bound));
    key.refuse("the bound", DATA, sign(level, bound));
    key.refuse("minus the bound", DATA, sign(level, -bound));
    key.refuse("the largest z", DATA, sign(level, 1 << level.gamma1Bits));
  }

  @ParameterizedTest
  @EnumSource
  void hintsHaveOneSpelling(Level level) throws IOException {
    BothProviders key = key(level);
    byte[] two = sign(level, 1, 5, 9);
    int counts = two.length - level.rows;
    int hints = counts - level.omega;
    byte[] full = sign(level, 1, IntStream.range(0, level.omega).toArray());

    key.accept("two hints", DATA, two);
    key.accept("hints where the low bits are zero", DATA, sign(level, 0, 0, 255));
    key.accept("as many as allowed", DATA, full);
    key.refuse("out of order", DATA, sign(level, 1, 9, 5));
    key.refuse("one of them twice", DATA, sign(level, 1, 5, 5, 9));
    key.refuse("zero twice", DATA, sign(level, 1, 0, 0));
    key.refuse("the first spare byte set", DATA, with(two, hints + 2, 1));
    key.refuse("the last spare byte set", DATA, with(two, counts - 1, 1));
    key.refuse("a count that falls", DATA, with(two, counts + 1, 1));
    key.refuse("a last count that falls", DATA, with(two, two.length - 1, 0));
    key.refuse("a count past the limit", DATA, with(full, full.length - 1, level.omega + 1));
    key.refuse("a count of 255", DATA, with(full, full.length - 1, 255));
    key.refuse("a byte after", DATA, Arrays.copyOf(two, two.length + 1));
    key.refuse("a byte short", DATA, Arrays.copyOf(sign(level, 1), two.length - 1));
  }

  private static byte[] rawKey(Level level) {
    return Arrays.copyOf(SEED, SEED.length + level.rows * DEGREE * 10 / 8);
  }

  private static BothProviders key(Level level) throws IOException {
    var type = new AlgorithmIdentifier(NISTObjectIdentifiers.sigAlgs.branch("" + level.arc));
    return new BothProviders(new SubjectPublicKeyInfo(type, rawKey(level)).getEncoded());
  }

  /** Signs with a z that is zero but for its first coefficient, and hints in the first row. */
  private static byte[] sign(Level level, int z, int... hints) {
    int step = (Q - 1) / level.highValues;
    int[] high = new int[level.rows * DEGREE];
    for (int row = 0; row < level.rows; row++) {
      long[] a = firstColumn(row);
      for (int i = 0; i < DEGREE; i++) {
        int w = Math.floorMod(a[i] * z, Q);
        int rounded = (w + step / 2 - 1) / step;
        int index = i;
        if (row == 0 && IntStream.of(hints).anyMatch(hint -> hint == index)) {
          rounded += w > rounded * step ? 1 : -1;
        }
        high[row * DEGREE + i] = Math.floorMod(rounded, level.highValues);
      }
    }
    byte[] mu = shake(256, 64, shake(256, 64, rawKey(level)), new byte[2], DATA);
    byte[] challenge =
        shake(256, level.challengeBytes, mu, pack(high, level.highValues == 16 ? 4 : 6));

    int[] response = new int[level.columns * DEGREE];
    Arrays.fill(response, 1 << level.gamma1Bits);
    response[0] -= z;
    byte[] counts = new byte[level.rows];
    Arrays.fill(counts, (byte) hints.length);
    return Bytes.concat(
        challenge,
        pack(response, level.gamma1Bits + 1),
        Arrays.copyOf(pack(hints, 8), level.omega),
        counts);
  }

  /**
   * Samples an entry of the matrix, and undoes the number-theoretic transform by its definition.
   */
  private static long[] firstColumn(int row) {
    byte[] stream = shake(128, 3 * 2 * DEGREE, SEED, new byte[] {0, (byte) row});
    int[] samples =
        IntStream.range(0, 2 * DEGREE)
            .map(
                i ->
                    (stream[3 * i] & 0xff)
                        | (stream[3 * i + 1] & 0xff) << 8
                        | (stream[3 * i + 2] & 0x7f) << 16)
            .filter(sample -> sample < Q)
            .toArray();
    long[] a = new long[DEGREE];
    for (int i = 0; i < DEGREE; i++) {
      long root = power(1753, -(2 * (Integer.reverse(i) >>> 24) + 1));
      long term = samples[i] * power(DEGREE, -1) % Q;
      for (int j = 0; j < DEGREE; j++) {
        a[j] = (a[j] + term) % Q;
        term = term * root % Q;
      }
    }
    return a;
  }

  private static long power(int base, int exponent) {
    return BigInteger.valueOf(base)
        .modPow(BigInteger.valueOf(exponent), BigInteger.valueOf(Q))
        .longValue();
  }

  private static byte[] pack(int[] values, int width) {
    byte[] packed = new byte[values.length * width / 8];
    for (int bit = 0; bit < 8 * packed.length; bit++) {
      packed[bit / 8] |= (byte) (((values[bit / width] >> (bit % width)) & 1) << (bit % 8));
    }
    return packed;
  }

  private static byte[] shake(int strength, int length, byte[]... parts) {
    var digest = new SHAKEDigest(strength);
    byte[] input = Bytes.concat(parts);
    digest.update(input, 0, input.length);
    byte[] output = new byte[length];
    digest.doFinal(output, 0, length);
    return output;
  }

  private static byte[] with(byte[] signature, int index, int value) {
    byte[] changed = signature.clone();
    changed[index] = (byte) value;
    return changed;
  }
}
