package org.splicesig.schemes.internal.progressive.ecdsa;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.util.BigIntegers;

/**
 * The additions that test a {@link PointClaim}, worked out over the integers for a signature to
 * carry.
 *
 * <p>A bit of a factor counts as +1 or -1, never 0. So each of 128 rounds takes a point P to 2P +
 * V, where V is one of ±R ± Q ± 2^128 G ± G as the round's column says. There is no bare doubling,
 * and every signature has the same length. With W the sum of the four points, the rounds add twice
 * the claimed sum, less (2^128 - 1) W. The claim is therefore true exactly if a walk that starts at
 * W + O ends at W + 2^128 O. The fixed offset O keeps the first P from being V or -V.
 *
 * <p>The Vs, the start and the end come from a table of ten sums: R plus each of the key's anchors.
 *
 * <p>No y is ever reduced. It is only added, so over the integers it stays under 130 p^2, and a
 * signature need not carry it.
 *
 * @param endQuotient the last y less the end's, over p
 */
record PointAdditions(List<Sum> table, List<Round> rounds, BigInteger endQuotient) {
  static final int ROUNDS = 128;

  /** Entries 0 to 7 of the table are the Vs with +R. */
  static final int START = 8;

  static final int END = 9;
  static final int ENTRIES = 10;

  private static final BigInteger OFFSET =
      new BigInteger(1, Hashing.sha256().hashString("splicesig ecdsa offset", UTF_8).asBytes());

  /**
   * R + A, for an anchor A whose x is not R's. With l the slope:
   *
   * <pre>
   *   l (xA - xR) - (yA - yR) = slopeQuotient p
   *   l^2 - xA - xR - x       = xQuotient p
   *   y = l (xR - x) - yR
   * </pre>
   */
  record Sum(BigInteger slope, BigInteger x, BigInteger slopeQuotient, BigInteger xQuotient) {}

  /**
   * 2P + V, as (P + V) + P, without the y of P + V. With l and m the two slopes:
   *
   * <pre>
   *   l (xV - xP) - (yV - yP)           = firstQuotient p
   *   (l + m) (2 xP + xV - l^2) - 2 yP  = secondQuotient p
   *   m^2 - l^2 + xV - x                = xQuotient p
   *   y = m (xP - x) - yP
   * </pre>
   *
   * A check must refuse xV = xP, where any l would pass for V = P and lead off the curve. The
   * second equation needs no such care: its factor is 0 only if yP is, and no point here has that.
   */
  record Round(
      BigInteger first,
      BigInteger second,
      BigInteger x,
      BigInteger firstQuotient,
      BigInteger secondQuotient,
      BigInteger xQuotient) {}

  /** Returns the entry that is a column's V if {@link #sign} is 1, and -V if that is -1. */
  static int entry(int column) {
    return column >= 8 ? column - 8 : 7 - column;
  }

  static int sign(int column) {
    return column >= 8 ? 1 : -1;
  }

  /** Returns, for each entry of the table, the part of it that is not R. */
  static List<Point> anchors(Curve curve, ECPoint key) {
    ECPoint g = curve.domain().getG();
    List<ECPoint> anchors = new ArrayList<>(List.of(g.negate(), g));
    for (ECPoint next : List.of(g.timesPow2(ROUNDS), key)) {
      List<ECPoint> plus = anchors.stream().map(next::add).toList();
      anchors.replaceAll(anchor -> anchor.subtract(next));
      anchors.addAll(plus);
    }
    ECPoint offset = g.multiply(OFFSET);
    anchors.add(anchors.get(7).add(offset));
    anchors.add(anchors.get(7).add(offset.timesPow2(ROUNDS)));
    checkArgument(
        anchors.stream().noneMatch(ECPoint::isInfinity),
        "the ECDSA key is one of a few whose private key everyone knows");
    return anchors.stream().map(Point::of).toList();
  }

  /**
   * Takes the walk, whether or not it leads to the end. There is none if it would add two points
   * with one x, which happens by chance about once in 2^247.
   */
  static Optional<PointAdditions> of(BigInteger p, List<Point> anchors, byte[] claim) {
    try {
      return Optional.of(take(p, anchors, claim, x -> BigIntegers.modOddInverseVar(p, x)));
    } catch (ArithmeticException noInverse) {
      return Optional.empty();
    }
  }

  /** Returns a forger's walk: this one, with the end's x in place of its last. */
  PointAdditions bentToEnd() {
    List<Round> bent = new ArrayList<>(rounds);
    Round last = bent.remove(ROUNDS - 1);
    bent.add(
        new Round(
            last.first(),
            last.second(),
            table.get(END).x(),
            last.firstQuotient(),
            last.secondQuotient(),
            last.xQuotient()));
    return new PointAdditions(table, bent, endQuotient);
  }

  /** Takes the walk with the given way to invert modulo p. */
  static PointAdditions take(
      BigInteger p, List<Point> anchors, byte[] claim, UnaryOperator<BigInteger> inverse) {
    Point r = PointClaim.point(claim);
    List<Sum> table = new ArrayList<>();
    List<Point> entries = new ArrayList<>();
    for (Point anchor : anchors) {
      BigInteger[] slope =
          slope(p, inverse, anchor.y().subtract(r.y()), anchor.x().subtract(r.x()));
      BigInteger[] x = reduce(p, slope[0].pow(2).subtract(anchor.x()).subtract(r.x()));
      table.add(new Sum(slope[0], x[0], slope[1], x[1]));
      entries.add(third(r, slope[0], x[0]));
    }
    List<Round> rounds = new ArrayList<>();
    Point at = entries.get(START);
    for (byte column : PointClaim.columns(claim)) {
      Point entry = entries.get(entry(column));
      Point v = sign(column) > 0 ? entry : entry.negate();
      BigInteger[] first = slope(p, inverse, v.y().subtract(at.y()), v.x().subtract(at.x()));
      BigInteger rest = v.x().subtract(first[0].pow(2));
      BigInteger run = at.x().shiftLeft(1).add(rest);
      BigInteger[] second =
          slope(p, inverse, at.y().shiftLeft(1).subtract(first[0].multiply(run)), run);
      BigInteger[] x = reduce(p, second[0].pow(2).add(rest));
      rounds.add(new Round(first[0], second[0], x[0], first[1], second[1], x[1]));
      at = third(at, second[0], x[0]);
    }
    return new PointAdditions(table, rounds, at.y().subtract(entries.get(END).y()).divide(p));
  }

  /** Returns the l below p, and the k, for which l run - rise = kp. */
  private static BigInteger[] slope(
      BigInteger p, UnaryOperator<BigInteger> inverse, BigInteger rise, BigInteger run) {
    BigInteger slope = rise.multiply(inverse.apply(run.mod(p))).mod(p);
    return new BigInteger[] {slope, slope.multiply(run).subtract(rise).divide(p)};
  }

  /** Returns the x below p, and the k, for which number - x = kp. */
  private static BigInteger[] reduce(BigInteger p, BigInteger number) {
    BigInteger x = number.mod(p);
    return new BigInteger[] {x, number.subtract(x).divide(p)};
  }

  /** Returns the sum of {@code from} and another point, given the slope between them and its x. */
  static Point third(Point from, BigInteger slope, BigInteger x) {
    return new Point(x, slope.multiply(from.x().subtract(x)).subtract(from.y()));
  }
}
