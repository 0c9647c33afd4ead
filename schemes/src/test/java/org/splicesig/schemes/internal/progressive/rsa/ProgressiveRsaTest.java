package org.splicesig.schemes.internal.progressive.rsa;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.bouncycastle.util.BigIntegers.asUnsignedByteArray;
import static org.splicesig.schemes.internal.progressive.Forgeries.flipped;
import static org.splicesig.schemes.internal.progressive.Forgeries.mostDivisible;
import static org.splicesig.schemes.internal.progressive.Forgeries.with;
import static org.splicesig.schemes.internal.progressive.rsa.ProgressiveRsa.EXPONENT;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.splicesig.schemes.internal.progressive.CheckStates;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme;
import org.splicesig.schemes.internal.progressive.ProgressiveSchemeContract;

class ProgressiveRsaTest extends ProgressiveSchemeContract {
  private static final int WIDTH = 256;
  private static final int OPERANDS = 34;

  @Override
  protected ProgressiveScheme scheme() {
    return new ProgressiveRsa(2048);
  }

  /** Every byte of the first operand, and of each other one at a different place. */
  @Override
  protected List<byte[]> eachPartDamaged() {
    return IntStream.concat(
            IntStream.range(0, WIDTH), IntStream.range(1, OPERANDS).map(i -> i * (WIDTH + 7)))
        .mapToObj(at -> flipped(signature, at))
        .toList();
  }

  @Override
  protected List<byte[]> oversized() {
    BigInteger n = new BigInteger(1, key.encoded());
    return IntStream.range(0, OPERANDS)
        .mapToObj(i -> with(signature, i * WIDTH, WIDTH, n))
        .toList();
  }

  @Test
  void aChainOfRightPowersMustEndAtTheDigest() {
    byte[] chain = ((RsaKey) key).working(asUnsignedByteArray(WIDTH, BigInteger.valueOf(3)));
    assertThat(begin(DATA, chain).finish()).isEqualTo(new CheckStates.Rejected(1));
  }

  @Test
  void theLargestKeyDoesNotOverflow() {
    // A prime for a modulus, so that its greatest operands can be tried without making a key.
    BigInteger n = ONE.shiftLeft(4096).subtract(BigInteger.valueOf(2549));
    var large = (RsaKey) new ProgressiveRsa(4096).decodePublic(asUnsignedByteArray(n), seeded(1));
    BigInteger d = EXPONENT.modInverse(n.subtract(ONE));
    BigInteger padded = ONE.shiftLeft(4096 - 15).subtract(ONE.shiftLeft(8 * 52)).add(digestInfo());
    byte[] expanded = large.expand(DATA, asUnsignedByteArray(512, padded.modPow(d, n)));
    assertThat(large.begin(DATA, expanded, 64).orElseThrow().next(64)).isEqualTo(64);
    assertThat(large.bounds().stepsFor(96)).isEqualTo(2);
  }

  /** Returns the last 52 bytes of the padded digest. */
  private BigInteger digestInfo() {
    return new BigInteger(1, signature, 0, WIDTH)
        .modPow(EXPONENT, new BigInteger(1, key.encoded()))
        .mod(ONE.shiftLeft(8 * 52));
  }

  /**
   * The worst that the bound allows for takes the private key: a chain whose last equation is out
   * by nearly N^2, all of it a product of the primes.
   */
  @Test
  void falseAcceptsStayUnderTheBound() {
    var secret = new ProgressiveRsa(512, 12).generate(seeded(1));
    var weak = (RsaKey) secret.publicKey();
    BigInteger n = new BigInteger(1, weak.encoded());
    BigInteger p = new BigInteger(1, secret.encoded(), 0, 32);
    BigInteger d = EXPONENT.modInverse(p.subtract(ONE).multiply(n.divide(p).subtract(ONE)));
    BigInteger m = new BigInteger(1, weak.shrink(secret.sign(DATA))).modPow(EXPONENT, n);
    BigInteger error = mostDivisible(12, n.pow(2).shiftRight(2));
    byte[] chain = weak.working(asUnsignedByteArray(64, m.subtract(error).modPow(d, n)));
    BigInteger product =
        new BigInteger(1, chain, 0, 64).multiply(new BigInteger(1, chain, 32 * 64, 64));
    byte[] forgery = with(chain, 33 * 64, 64, product.add(error).subtract(m).divide(n));

    for (int steps = 1; steps <= 3; steps++) {
      assertFalseAcceptsWithinBound(weak, DATA, forgery, steps, 4000, 0.7);
    }
  }

  @Test
  void damagedKeysAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> scheme().decodeSecret(flipped(secret.encoded(), 40), seeded(1)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> scheme().decodeSecret(new byte[WIDTH], seeded(1)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> scheme().decodePublic(flipped(key.encoded(), WIDTH - 1), seeded(1)))
        .withMessageContaining("even");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> scheme().decodePublic(with(key.encoded(), 0, 8, ONE), seeded(1)))
        .withMessageContaining("2048 bits");
  }
}
