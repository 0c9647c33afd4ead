package org.splicesig.schemes.internal.progressive.ecdsa;

import static org.bouncycastle.util.BigIntegers.asUnsignedByteArray;
import static org.splicesig.schemes.internal.progressive.Operands.word;

import com.google.common.primitives.Bytes;
import java.math.BigInteger;

/**
 * The first 160 bytes of a signature, which claim that uG + tQ + vR is the point at infinity.
 *
 * <p>They hold R, whose x modulo n is ECDSA's r, then s, then u in 32 bytes, and t and v in 16
 * each. If v is not 0, and with one sign for both, su = ±ve and st = ±vr modulo n, then the claim
 * says that R is ±(eG + rQ)/s: that (r, s) is a valid signature of the digest e. As u splits into
 * halves, for G and for 2^128 G, all four factors have 128 bits.
 */
final class PointClaim {
  static final int X = 0;
  static final int Y = 32;
  static final int S = 64;
  static final int U = 96;
  static final int T = 128;
  static final int V = 144;
  static final int BYTES = 160;

  private static final int HALF = 16;

  private PointClaim() {}

  /**
   * Returns the sound claim that {@code sum} is (eG + rQ)/s, which takes no key, and may be false.
   */
  static byte[] of(Curve curve, BigInteger e, Point sum, BigInteger s) {
    BigInteger n = curve.n();
    BigInteger w = s.modInverse(n);
    BigInteger u1 = e.multiply(w).mod(n);
    BigInteger u2 = sum.x().multiply(w).mod(n);
    // Euclid's algorithm keeps t = v u2 (mod n), and |v| times the t before it at most n.
    BigInteger t = u2;
    BigInteger v = BigInteger.ONE;
    BigInteger lastT = n;
    BigInteger lastV = BigInteger.ZERO;
    while (t.bitLength() > PointAdditions.ROUNDS) {
      BigInteger[] quotientAndRest = lastT.divideAndRemainder(t);
      BigInteger nextV = lastV.subtract(quotientAndRest[0].multiply(v));
      lastT = t;
      lastV = v;
      t = quotientAndRest[1];
      v = nextV;
    }
    BigInteger y = v.signum() > 0 ? curve.p().subtract(sum.y()) : sum.y();
    return Bytes.concat(
        asUnsignedByteArray(Curve.BYTES, sum.x()),
        asUnsignedByteArray(Curve.BYTES, y),
        asUnsignedByteArray(Curve.BYTES, s),
        asUnsignedByteArray(Curve.BYTES, v.multiply(u1).mod(n)),
        asUnsignedByteArray(HALF, t),
        asUnsignedByteArray(HALF, v.abs()));
  }

  static BigInteger number(byte[] signature, int at) {
    return new BigInteger(1, signature, at, at < T ? Curve.BYTES : HALF);
  }

  static Point point(byte[] signature) {
    return new Point(number(signature, X), number(signature, Y));
  }

  /** Returns whether each number is within its range, and R on the curve, and the factors right. */
  static boolean isSound(Curve curve, BigInteger e, byte[] signature) {
    BigInteger n = curve.n();
    BigInteger s = number(signature, S);
    BigInteger u = number(signature, U);
    BigInteger v = number(signature, V);
    if (!curve.isBelowP(signature, X)
        || !curve.isBelowP(signature, Y)
        || s.signum() == 0
        || s.compareTo(n) >= 0
        || u.compareTo(n) >= 0
        || v.signum() == 0) {
      return false;
    }
    Point point = point(signature);
    BigInteger vr = v.multiply(point.x()).mod(n);
    BigInteger st = s.multiply(number(signature, T)).mod(n);
    boolean plus = st.equals(vr);
    BigInteger ve = v.multiply(e);
    return vr.signum() != 0 // Or r would be 0.
        && (plus || st.add(vr).equals(n))
        && s.multiply(u).add(plus ? ve.negate() : ve).remainder(n).signum() == 0
        && curve.domain().getCurve().createPoint(point.x(), point.y()).isValid();
  }

  /**
   * Returns a column for each round, from the factors' highest bits to their lowest. From its own
   * lowest bit up, a column has the bit for G, for 2^128 G, for Q and for R.
   */
  static byte[] columns(byte[] signature) {
    byte[] columns = new byte[PointAdditions.ROUNDS];
    for (int half = 0; half < HALF; half += Long.BYTES) {
      long low = word(signature, U + HALF + half);
      long high = word(signature, U + half);
      long t = word(signature, T + half);
      long v = word(signature, V + half);
      for (int i = 8 * half + 63; i >= 8 * half; i--, low >>= 1, high >>= 1, t >>= 1, v >>= 1) {
        columns[i] = (byte) ((low & 1) | (high & 1) << 1 | (t & 1) << 2 | (v & 1) << 3);
      }
    }
    return columns;
  }
}
