package org.splicesig.schemes.internal.progressive.ecdsa;

import static java.math.BigInteger.ONE;
import static org.bouncycastle.util.BigIntegers.asUnsignedByteArray;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import org.splicesig.schemes.internal.progressive.ErrorBounds;
import org.splicesig.schemes.internal.progressive.Operands;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme.Steps;
import org.splicesig.schemes.internal.progressive.primes.PrimeOdds;
import org.splicesig.schemes.internal.progressive.primes.Reducer;
import org.splicesig.schemes.internal.progressive.primes.SecretPrimes;
import org.splicesig.schemes.internal.progressive.primes.WordModulus;

/**
 * Carries each {@link PointAdditions.Sum} and {@link PointAdditions.Round} whole, and checks their
 * equations modulo secret primes. No such prime can show that two xs differ modulo p, which is why
 * the xs are there, below p: their bytes show it.
 *
 * <p>A quotient has a sign, and is stored with half of its field's range added.
 */
final class ProgressiveVariant implements Variant {
  /** Two steps reach 2^-96, and a sum of up to 16 primes fits a long. */
  static final int PRIME_BITS = 59;

  /** The lengths of a quotient under 132 p, and of a second quotient, which is under 3 p^2. */
  static final int SHORT = 34;

  static final int LONG = 65;

  /** The most that a long quotient's field holds, times p, is 2^775, and the rest under 2^770. */
  private static final int ERROR_BITS = 776;

  private static final int W = Curve.BYTES;
  static final int SUM = 2 * W + 2 * SHORT;
  static final int ROUND = 3 * W + 2 * SHORT + LONG;
  static final int ROUNDS_AT = PointClaim.BYTES + PointAdditions.ENTRIES * SUM;
  private static final int END_AT = ROUNDS_AT + PointAdditions.ROUNDS * ROUND;

  private final Curve curve;
  private final List<Point> anchors;
  private final List<byte[]> anchorXs;
  private final ErrorBounds bounds;
  private final SecretPrimes<Prime> primes;

  ProgressiveVariant(Curve curve, List<Point> anchors, int primeBits, SecureRandom random) {
    this.curve = curve;
    this.anchors = anchors;
    anchorXs = anchors.stream().map(anchor -> asUnsignedByteArray(W, anchor.x())).toList();
    PrimeOdds odds = new PrimeOdds(primeBits, ERROR_BITS);
    bounds = odds.bounds();
    primes = new SecretPrimes<>(odds, random, Prime::new);
  }

  @Override
  public int length() {
    return END_AT + SHORT;
  }

  @Override
  public void write(PointAdditions walk, ByteBuffer out) {
    for (PointAdditions.Sum sum : walk.table()) {
      out.put(asUnsignedByteArray(W, sum.slope()))
          .put(asUnsignedByteArray(W, sum.x()))
          .put(quotient(SHORT, sum.slopeQuotient()))
          .put(quotient(SHORT, sum.xQuotient()));
    }
    for (PointAdditions.Round round : walk.rounds()) {
      out.put(asUnsignedByteArray(W, round.first()))
          .put(asUnsignedByteArray(W, round.second()))
          .put(asUnsignedByteArray(W, round.x()))
          .put(quotient(SHORT, round.firstQuotient()))
          .put(quotient(LONG, round.secondQuotient()))
          .put(quotient(SHORT, round.xQuotient()));
    }
    out.put(quotient(SHORT, walk.endQuotient()));
  }

  private static byte[] quotient(int length, BigInteger value) {
    return asUnsignedByteArray(length, value.add(bias(length)));
  }

  private static BigInteger bias(int length) {
    return ONE.shiftLeft(8 * length - 1);
  }

  /** A quotient may be whatever its field holds: the bound allows for that. */
  @Override
  public boolean fits(byte[] signature) {
    boolean fits = true;
    for (int at = PointClaim.BYTES; at < ROUNDS_AT; at += SUM) {
      fits &= curve.isBelowP(signature, at) && curve.isBelowP(signature, at + W);
    }
    for (int at = ROUNDS_AT; at < END_AT; at += ROUND) {
      fits &=
          curve.isBelowP(signature, at)
              && curve.isBelowP(signature, at + W)
              && curve.isBelowP(signature, at + 2 * W);
    }
    return fits;
  }

  @Override
  public ErrorBounds bounds() {
    return bounds;
  }

  @Override
  public Optional<Steps> begin(byte[] signature, int steps) {
    byte[] columns = PointClaim.columns(signature);
    return xsAreRight(signature, columns)
        ? Optional.of(primes.steps(steps, prime -> prime.holds(signature, columns)))
        : Optional.empty();
  }

  /** Returns whether no addition is of two points with one x, and the last x is the end's. */
  private boolean xsAreRight(byte[] signature, byte[] columns) {
    for (byte[] anchorX : anchorXs) {
      if (Operands.compare(signature, PointClaim.X, anchorX, 0, W) == 0) {
        return false;
      }
    }
    int x = entryX(PointAdditions.START);
    for (int round = 0; round < PointAdditions.ROUNDS; round++) {
      if (Operands.compare(signature, x, signature, entryX(PointAdditions.entry(columns[round])), W)
          == 0) {
        return false;
      }
      x = ROUNDS_AT + round * ROUND + 2 * W;
    }
    return Operands.compare(signature, x, signature, entryX(PointAdditions.END), W) == 0;
  }

  private static int entryX(int entry) {
    return PointClaim.BYTES + entry * SUM + W;
  }

  /** One secret prime, with the key reduced by it. */
  private final class Prime {
    private final WordModulus q;
    private final Reducer elements;
    private final Reducer shorts;
    private final Reducer longs;
    private final long shortBias;
    private final long longBias;
    private final long[] anchorX;
    private final long[] anchorY;

    Prime(WordModulus q) {
      this.q = q;
      elements = new Reducer(q, W, ONE);
      shorts = new Reducer(q, SHORT, curve.p());
      longs = new Reducer(q, LONG, curve.p());
      shortBias = q.residue(bias(SHORT).multiply(curve.p()));
      longBias = q.residue(bias(LONG).multiply(curve.p()));
      anchorX = anchors.stream().map(Point::x).mapToLong(q::residue).toArray();
      anchorY = anchors.stream().map(Point::y).mapToLong(q::residue).toArray();
    }

    boolean holds(byte[] signature, byte[] columns) {
      long wrong = 0;
      long xR = elements.residue(signature, PointClaim.X);
      long yR = elements.residue(signature, PointClaim.Y);
      long[] xs = new long[PointAdditions.ENTRIES];
      long[] ys = new long[PointAdditions.ENTRIES];
      int at = PointClaim.BYTES;
      for (int i = 0; i < PointAdditions.ENTRIES; i++, at += SUM) {
        long l = elements.residue(signature, at);
        xs[i] = elements.residue(signature, at + W);
        ys[i] = q.multiply(l, xR - xs[i]) - yR;
        wrong |= differs(q.multiply(l, anchorX[i] - xR) - anchorY[i] + yR, signature, at + 2 * W);
        wrong |= differs(q.multiply(l, l) - anchorX[i] - xR - xs[i], signature, at + SUM - SHORT);
      }
      long xP = xs[PointAdditions.START];
      long yP = ys[PointAdditions.START];
      for (byte column : columns) {
        long xV = xs[PointAdditions.entry(column)];
        long yV = PointAdditions.sign(column) * ys[PointAdditions.entry(column)];
        long l = elements.residue(signature, at);
        long m = elements.residue(signature, at + W);
        long x = elements.residue(signature, at + 2 * W);
        long rest = xV - q.multiply(l, l);
        long second = longs.residue(signature, at + 3 * W + SHORT) - longBias;
        wrong |= differs(q.multiply(l, xV - xP) - yV + yP, signature, at + 3 * W);
        wrong |= q.nonZero(q.multiply(l + m, 2 * xP + rest) - 2 * yP - second);
        wrong |= differs(q.multiply(m, m) + rest - x, signature, at + ROUND - SHORT);
        yP = q.multiply(m, xP - x) - q.shorten(yP);
        xP = x;
        at += ROUND;
      }
      return (wrong | differs(yP - ys[PointAdditions.END], signature, at)) == 0;
    }

    /** Returns 0 only if {@code left} is p times the short quotient at {@code at}. */
    private long differs(long left, byte[] signature, int at) {
      return q.nonZero(left - shorts.residue(signature, at) + shortBias);
    }
  }
}
