package org.splicesig.schemes.internal.progressive.ecdsa;

import static org.bouncycastle.util.BigIntegers.asUnsignedByteArray;
import static org.splicesig.schemes.internal.progressive.ecdsa.Field.LIMBS;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.splicesig.schemes.internal.progressive.ErrorBounds;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme.Steps;

/**
 * Carries the slopes alone, and checks them exactly, in one step: five multiplications a round.
 *
 * <p>The field's products come out divided by its scale. So an x is held divided by that, and a y
 * divided by it twice. The equations of {@link PointAdditions} then balance with the slopes as they
 * are read.
 */
final class FastVariant implements Variant {
  private static final int LENGTH =
      PointClaim.BYTES + (PointAdditions.ENTRIES + 2 * PointAdditions.ROUNDS) * Curve.BYTES;
  private static final long[] ONE = Field.limbs(BigInteger.ONE);

  private static final class Scaled {
    final long[] x = new long[LIMBS];
    final long[] y = new long[LIMBS];
  }

  private final Curve curve;
  private final Field field;
  private final List<Scaled> anchors;

  FastVariant(Curve curve, List<Point> anchors) {
    this.curve = curve;
    field = curve.field();
    this.anchors = anchors.stream().map(this::scale).toList();
  }

  private Scaled scale(Point point) {
    Scaled scaled = new Scaled();
    field.multiply(Field.limbs(point.x()), ONE, scaled.x);
    field.multiply(Field.limbs(point.y()), ONE, scaled.y);
    field.multiply(scaled.y, ONE, scaled.y);
    return scaled;
  }

  @Override
  public int length() {
    return LENGTH;
  }

  @Override
  public void write(PointAdditions walk, ByteBuffer out) {
    for (PointAdditions.Sum sum : walk.table()) {
      out.put(asUnsignedByteArray(Curve.BYTES, sum.slope()));
    }
    for (PointAdditions.Round round : walk.rounds()) {
      out.put(asUnsignedByteArray(Curve.BYTES, round.first()));
      out.put(asUnsignedByteArray(Curve.BYTES, round.second()));
    }
  }

  @Override
  public boolean fits(byte[] signature) {
    for (int at = PointClaim.BYTES; at < LENGTH; at += Curve.BYTES) {
      if (!curve.isBelowP(signature, at)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public ErrorBounds bounds() {
    return ErrorBounds.EXACT;
  }

  @Override
  public Optional<Steps> begin(byte[] signature, int steps) {
    return Optional.of(() -> new Check(signature).holds());
  }

  /** One check's scratch space. With no secret to give away, it stops at the first fault. */
  private final class Check {
    private final byte[] signature;
    private final long[] first = new long[LIMBS];
    private final long[] second = new long[LIMBS];
    private final long[] square = new long[LIMBS];
    private final long[] a = new long[LIMBS];
    private final long[] b = new long[LIMBS];
    private int at = PointClaim.BYTES;

    Check(byte[] signature) {
      this.signature = signature;
    }

    boolean holds() {
      Scaled r = scale(PointClaim.point(signature));
      Scaled[] table = new Scaled[PointAdditions.ENTRIES];
      for (int i = 0; i < table.length; i++) {
        table[i] = new Scaled();
        if (!add(r, anchors.get(i), table[i])) {
          return false;
        }
      }
      Scaled p = table[PointAdditions.START];
      for (byte column : PointClaim.columns(signature)) {
        if (!doubleAndAdd(p, table[PointAdditions.entry(column)], PointAdditions.sign(column))) {
          return false;
        }
      }
      for (int i = 0; i < LIMBS; i++) {
        a[i] = p.x[i] - table[PointAdditions.END].x[i];
        b[i] = p.y[i] - table[PointAdditions.END].y[i];
      }
      return field.isZero(a) && field.isZero(b);
    }

    /** Reads and squares the first slope, and returns whether it joins p to v times the sign. */
    private boolean joins(Scaled p, Scaled v, long sign) {
      Field.read(signature, at, first);
      at += Curve.BYTES;
      for (int i = 0; i < LIMBS; i++) {
        a[i] = v.x[i] - p.x[i];
      }
      field.multiply(first, a, b);
      field.square(first, square);
      for (int i = 0; i < LIMBS; i++) {
        b[i] += p.y[i] - sign * v.y[i];
      }
      return field.isZero(b) && !field.isZero(a);
    }

    private boolean add(Scaled r, Scaled anchor, Scaled sum) {
      if (!joins(r, anchor, 1)) {
        return false;
      }
      for (int i = 0; i < LIMBS; i++) {
        sum.x[i] = square[i] - anchor.x[i] - r.x[i];
        a[i] = r.x[i] - sum.x[i];
      }
      field.multiply(first, a, b);
      for (int i = 0; i < LIMBS; i++) {
        sum.y[i] = b[i] - r.y[i];
      }
      return true;
    }

    /** An x sums at most 5 products and a factor 14, within the 16 that the field has room for. */
    private boolean doubleAndAdd(Scaled p, Scaled v, long sign) {
      if (!joins(p, v, sign)) {
        return false;
      }
      Field.read(signature, at, second);
      at += Curve.BYTES;
      for (int i = 0; i < LIMBS; i++) {
        a[i] = 2 * p.x[i] + v.x[i] - square[i];
        first[i] += second[i];
      }
      field.multiply(first, a, b);
      field.square(second, first);
      for (int i = 0; i < LIMBS; i++) {
        b[i] -= 2 * p.y[i];
        long x = first[i] - square[i] + v.x[i];
        a[i] = p.x[i] - x;
        p.x[i] = x;
      }
      field.multiply(second, a, a);
      for (int i = 0; i < LIMBS; i++) {
        p.y[i] = a[i] - p.y[i];
      }
      return field.isZero(b);
    }
  }
}
