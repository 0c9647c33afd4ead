package org.splicesig.schemes.internal.progressive.ecdsa;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.splicesig.schemes.internal.progressive.Forgeries.flipped;
import static org.splicesig.schemes.internal.progressive.Forgeries.mostDivisible;
import static org.splicesig.schemes.internal.progressive.Forgeries.with;
import static org.splicesig.schemes.internal.progressive.ProgressiveSchemeContract.DATA;
import static org.splicesig.schemes.internal.progressive.ProgressiveSchemeContract.seeded;
import static org.splicesig.schemes.internal.progressive.ecdsa.ProgressiveVariant.LONG;
import static org.splicesig.schemes.internal.progressive.ecdsa.ProgressiveVariant.SHORT;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.bouncycastle.math.ec.ECPoint;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.splicesig.schemes.internal.progressive.CheckStates;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme;
import org.splicesig.schemes.internal.progressive.ProgressiveSchemeContract;

class ExpandedEcdsaTest {
  private static final BigInteger DIGEST = new BigInteger(1, EcdsaKey.digest(DATA));

  @Nested
  class FastSecp256k1 extends Promises {
    FastSecp256k1() {
      super(Curve.SECP256K1, true);
    }
  }

  @Nested
  class FastP256 extends Promises {
    FastP256() {
      super(Curve.P256, true);
    }
  }

  @Nested
  class ProgressiveSecp256k1 extends Promises {
    ProgressiveSecp256k1() {
      super(Curve.SECP256K1, false);
    }
  }

  @Nested
  class ProgressiveP256 extends Promises {
    ProgressiveP256() {
      super(Curve.P256, false);
    }
  }

  /** A long quotient is the roomiest place for an error. The bound also counts p's 256 bits. */
  @Test
  void falseAcceptsStayUnderTheBound() {
    var secret = ExpandedEcdsa.progressive(Curve.P256, 11).generate(seeded(1));
    byte[] genuine = secret.sign(DATA);
    int at = ProgressiveVariant.ROUNDS_AT + 3 * Curve.BYTES + SHORT;
    BigInteger quotient = new BigInteger(1, genuine, at, LONG);
    byte[] forgery = with(genuine, at, LONG, quotient.subtract(mostDivisible(11, quotient)));
    ProgressiveSchemeContract.assertFalseAcceptsWithinBound(
        secret.publicKey(), DATA, forgery, 1, 2000, 0.55);
    ProgressiveSchemeContract.assertFalseAcceptsWithinBound(
        secret.publicKey(), DATA, forgery, 3, 2000, 0.15);
  }

  private abstract static class Promises extends ProgressiveSchemeContract {
    private final Curve curve;
    private final boolean fast;

    private record Operand(int at, int length) {}

    Promises(Curve curve, boolean fast) {
      this.curve = curve;
      this.fast = fast;
    }

    @Override
    protected ProgressiveScheme scheme() {
      return fast ? ExpandedEcdsa.fast(curve) : ExpandedEcdsa.progressive(curve);
    }

    /** Spells the layout out again, so that it cannot change unseen. */
    private List<Operand> operands() {
      List<Integer> lengths = new ArrayList<>(List.of(32, 32, 32, 32, 16, 16));
      Collections.nCopies(10, fast ? List.of(32) : List.of(32, 32, 34, 34))
          .forEach(lengths::addAll);
      Collections.nCopies(128, fast ? List.of(32, 32) : List.of(32, 32, 32, 34, 65, 34))
          .forEach(lengths::addAll);
      lengths.addAll(fast ? List.of() : List.of(34));
      List<Operand> operands = new ArrayList<>();
      int at = 0;
      for (int length : lengths) {
        operands.add(new Operand(at, length));
        at += length;
      }
      assertThat(signature).hasSize(at);
      return operands;
    }

    private byte[] damaged(Operand operand) {
      return flipped(signature, operand.at() + operand.at() / 7 % operand.length());
    }

    /** The plain check takes a millisecond, so it is spared most of the rounds. */
    @Override
    protected List<byte[]> eachPartDamaged() {
      return operands().stream()
          .filter(operand -> operand.at() < 2000 || operand.at() > signature.length - 500)
          .map(this::damaged)
          .toList();
    }

    @Test
    void noOperandOfAnyRoundGoesUnchecked() {
      assertThat(operands()).noneMatch(operand -> key.verify(DATA, damaged(operand)));
    }

    @Override
    protected List<byte[]> oversized() {
      return operands().stream()
          .filter(operand -> operand.length() == 32)
          .filter(operand -> operand.at() < 2000 || operand.at() > signature.length - 500)
          .map(
              operand -> {
                boolean scalar = operand.at() == PointClaim.S || operand.at() == PointClaim.U;
                return with(signature, operand.at(), 32, scalar ? curve.n() : curve.p());
              })
          .toList();
    }

    private ECPoint q() {
      return curve.domain().getCurve().decodePoint(key.encoded());
    }

    private void assertRefusedAtSight(byte[] claim) {
      byte[] forgery = ((EcdsaKey) key).working(claim).orElseThrow();
      assertThat(begin(DATA, forgery).state()).isEqualTo(new CheckStates.Rejected(0));
      assertThat(key.verifyPlain(DATA, forgery)).isFalse();
    }

    @Test
    void factorsOfZeroClaimNothing() {
      assertRefusedAtSight(with(signature, PointClaim.U, 64, ZERO));
    }

    /** Anyone can make a sum vanish, by choosing R after its factors. */
    @Test
    void aTrueClaimWithOtherFactorsIsRefused() {
      Point r = Point.of(curve.domain().getG().add(q()).negate());
      byte[] claim = with(with(signature, PointClaim.X, 32, r.x()), PointClaim.Y, 32, r.y());
      claim =
          with(
              with(with(claim, PointClaim.U, 32, ONE), PointClaim.T, 16, ONE),
              PointClaim.V,
              16,
              ONE);
      assertRefusedAtSight(claim);
      assertRefusedAtSight(with(claim, PointClaim.S, 32, DIGEST.mod(curve.n())));
      assertRefusedAtSight(with(claim, PointClaim.S, 32, r.x().mod(curve.n())));
    }

    @Test
    void aPointOffTheCurveIsRefused() {
      assertRefusedAtSight(flipped(signature, PointClaim.Y + 31));
    }

    /** Between a point and itself any slope passes, and so a forger could go anywhere. */
    @Test
    void anAdditionOfAPointToItselfIsRefused() {
      byte[] claim = signature.clone();
      claim[PointClaim.V] |= (byte) 0x80;
      List<Point> anchors = PointAdditions.anchors(curve, q());
      Point ofFirstV = anchors.get(PointAdditions.entry(PointClaim.columns(claim)[0]));

      assertThat(passesWithEveryEquationRight(claim, anchors.get(PointAdditions.START))).isTrue();
      assertThat(passesWithEveryEquationRight(claim, PointClaim.point(claim))).isFalse();
      assertThat(passesWithEveryEquationRight(claim, ofFirstV)).isFalse();
    }

    /** Walks from R + start, with 0 for any slope that is free, and puts the end where it stops. */
    private boolean passesWithEveryEquationRight(byte[] claim, Point start) {
      BigInteger p = curve.p();
      UnaryOperator<BigInteger> inverse = x -> x.signum() == 0 ? ZERO : x.modInverse(p);
      List<Point> anchors = new ArrayList<>(PointAdditions.anchors(curve, q()));
      anchors.set(PointAdditions.START, start);
      PointAdditions walk = PointAdditions.take(p, anchors, claim, inverse);
      Point r = PointClaim.point(claim);
      PointAdditions.Sum first = walk.table().get(PointAdditions.START);
      Point at = PointAdditions.third(r, first.slope(), first.x());
      for (PointAdditions.Round round : walk.rounds()) {
        at = PointAdditions.third(at, round.second(), round.x());
      }
      BigInteger slope = at.y().add(r.y()).multiply(r.x().subtract(at.x()).modInverse(p));
      BigInteger x = slope.pow(2).subtract(r.x()).subtract(at.x()).mod(p);
      anchors.set(
          PointAdditions.END, new Point(x, slope.multiply(x.subtract(r.x())).add(r.y()).mod(p)));
      return passes(
          anchors, ((EcdsaKey) key).write(claim, PointAdditions.take(p, anchors, claim, inverse)));
    }

    private boolean passes(List<Point> anchors, byte[] walk) {
      Variant variant =
          fast
              ? new FastVariant(curve, anchors)
              : new ProgressiveVariant(curve, anchors, ProgressiveVariant.PRIME_BITS, seeded(1));
      return variant.begin(walk, 1).map(ProgressiveScheme.Steps::next).orElse(false);
    }

    /** With s = r, Q's factor is 1; with these others, Euclid's algorithm ends at its extremes. */
    @Test
    void signaturesWithLopsidedFactorsExpand() {
      BigInteger n = curve.n();
      BigInteger d = new BigInteger(1, secret.encoded());
      BigInteger k = BigInteger.valueOf(12_345);
      BigInteger r = Point.of(curve.domain().getG().multiply(k)).x().mod(n);
      for (BigInteger u2 :
          List.of(ONE, n.subtract(ONE), n.shiftRight(1), ONE.shiftLeft(128), n.sqrt())) {
        BigInteger s = r.multiply(u2.modInverse(n)).mod(n);
        BigInteger e = s.multiply(k).subtract(r.multiply(d)).mod(n);
        byte[] expanded = ((EcdsaKey) key).expand(e.toByteArray(), r, s);
        assertThat(PointClaim.isSound(curve, e, expanded)).isTrue();
        assertThat(passes(PointAdditions.anchors(curve, q()), expanded)).isTrue();
      }
    }

    @Test
    void keysThatAreNoneAreRefused() {
      for (BigInteger d : List.of(ZERO, curve.n(), ONE.shiftLeft(128).add(ONE))) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> scheme().decodeSecret(with(new byte[32], 0, 32, d), seeded(1)));
      }
      assertThatIllegalArgumentException()
          .isThrownBy(() -> scheme().decodePublic(flipped(key.encoded(), 64), seeded(1)));
    }
  }
}
