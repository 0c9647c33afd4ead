package org.splicesig.schemes.internal.progressive.rsa;

import static com.google.common.base.Preconditions.checkArgument;
import static org.bouncycastle.util.BigIntegers.asUnsignedByteArray;

import com.google.common.hash.Hashing;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.SignatureException;
import java.security.spec.RSAPublicKeySpec;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import org.splicesig.schemes.internal.progressive.ErrorBounds;
import org.splicesig.schemes.internal.progressive.ExpandingScheme.ExpandingKey;
import org.splicesig.schemes.internal.progressive.Operands;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme.Steps;
import org.splicesig.schemes.internal.progressive.primes.PrimeOdds;
import org.splicesig.schemes.internal.progressive.primes.Reducer;
import org.splicesig.schemes.internal.progressive.primes.SecretPrimes;
import org.splicesig.schemes.internal.progressive.primes.WordModulus;

/**
 * An RSA modulus N. With s[0] the ordinary signature and m the padded digest, an expanded signature
 * is s[0], k[1], s[1], ..., k[16], s[16], k[17], each below N and as long as it, such that over the
 * integers
 *
 * <pre>
 *   s[i-1] s[i-1] = k[i] N + s[i]    for i from 1 to 16
 *   s[16]  s[0]   = k[17] N + m
 * </pre>
 *
 * which is to say that s[0] to the power of 2^16 + 1 is m, modulo N.
 */
final class RsaKey implements ExpandingKey {
  private static final int SQUARINGS = 16;
  private static final int OPERANDS = 2 * (SQUARINGS + 1);

  /** What stands between the padding and a SHA-256 digest: RFC 8017, section 9.2. */
  private static final byte[] DIGEST_INFO =
      HexFormat.of().parseHex("003031300d060960864801650304020105000420");

  private static final int DIGEST_BYTES = 32;

  /** One secret prime. {@code timesN} multiplies by N as it reduces. */
  private record Prime(WordModulus modulus, Reducer plain, Reducer timesN) {}

  private final BigInteger n;
  private final byte[] nBytes;
  private final int width;
  private final byte[] padding;
  private final ErrorBounds bounds;
  private final SecretPrimes<Prime> primes;

  RsaKey(BigInteger n, PrimeOdds odds, SecureRandom random) {
    this.n = n;
    nBytes = asUnsignedByteArray(n);
    width = nBytes.length;
    padding = new byte[width];
    int end = width - DIGEST_BYTES - DIGEST_INFO.length;
    padding[1] = 1;
    Arrays.fill(padding, 2, end, (byte) 0xff);
    System.arraycopy(DIGEST_INFO, 0, padding, end, DIGEST_INFO.length);
    bounds = odds.bounds();
    primes =
        new SecretPrimes<>(
            odds,
            random,
            q -> new Prime(q, new Reducer(q, width, BigInteger.ONE), new Reducer(q, width, n)));
  }

  @Override
  public ErrorBounds bounds() {
    return bounds;
  }

  @Override
  public Optional<Steps> begin(byte[] data, byte[] signature, int steps) {
    if (signature.length != OPERANDS * width) {
      return Optional.empty();
    }
    for (int at = 0; at < signature.length; at += width) {
      if (!Operands.isBelow(signature, at, nBytes)) {
        return Optional.empty();
      }
    }
    byte[] padded = padded(data);
    return Optional.of(primes.steps(steps, prime -> holds(prime, signature, padded)));
  }

  /** A product is under 0.61 q and an operand under 0.65 q, so the three terms fit a long. */
  private boolean holds(Prime prime, byte[] signature, byte[] padded) {
    WordModulus q = prime.modulus();
    long first = prime.plain().residue(signature, 0);
    long power = first;
    long wrong = 0;
    int at = width;
    for (int i = 0; i < SQUARINGS; i++, at += 2 * width) {
      long next = prime.plain().residue(signature, at + width);
      wrong |= q.nonZero(q.multiply(power, power) - prime.timesN().residue(signature, at) - next);
      power = next;
    }
    long m = prime.plain().residue(padded, 0);
    wrong |= q.nonZero(q.multiply(power, first) - prime.timesN().residue(signature, at) - m);
    return wrong == 0;
  }

  private byte[] padded(byte[] data) {
    byte[] padded = padding.clone();
    Hashing.sha256().hashBytes(data).writeBytesTo(padded, width - DIGEST_BYTES, DIGEST_BYTES);
    return padded;
  }

  @Override
  public boolean verifyPlain(byte[] data, byte[] signature) {
    return signature.length == OPERANDS * width
        && baseline(data, signature).getAsBoolean()
        && Arrays.equals(signature, working(shrink(signature)));
  }

  @Override
  public BooleanSupplier baseline(byte[] data, byte[] signature) {
    return jdkCheck(data, shrink(signature));
  }

  private BooleanSupplier jdkCheck(byte[] data, byte[] ordinary) {
    Signature verifier;
    try {
      verifier = Signature.getInstance(ProgressiveRsa.JCA_NAME);
      var spec = new RSAPublicKeySpec(n, ProgressiveRsa.EXPONENT);
      verifier.initVerify(KeyFactory.getInstance("RSA").generatePublic(spec));
    } catch (GeneralSecurityException e) {
      throw new ProviderException(e);
    }
    return () -> {
      try {
        verifier.update(data);
        return verifier.verify(ordinary);
      } catch (SignatureException e) {
        return false;
      }
    };
  }

  @Override
  public byte[] expand(byte[] data, byte[] ordinary) {
    checkArgument(
        jdkCheck(data, ordinary).getAsBoolean(),
        "not a valid RSA signature of this data under this key");
    return working(ordinary);
  }

  /** Returns the expansion of any number below N, whether or not it signs anything. */
  byte[] working(byte[] ordinary) {
    ByteBuffer out = ByteBuffer.allocate(OPERANDS * width).put(ordinary);
    BigInteger first = new BigInteger(1, ordinary);
    BigInteger power = first;
    for (int i = 0; i < SQUARINGS; i++) {
      BigInteger[] quotientAndRest = power.pow(2).divideAndRemainder(n);
      power = quotientAndRest[1];
      out.put(asUnsignedByteArray(width, quotientAndRest[0]));
      out.put(asUnsignedByteArray(width, power));
    }
    return out.put(asUnsignedByteArray(width, power.multiply(first).divide(n))).array();
  }

  @Override
  public byte[] shrink(byte[] expanded) {
    checkArgument(
        expanded.length == OPERANDS * width,
        "an expanded signature of this key has %s bytes, not %s",
        OPERANDS * width,
        expanded.length);
    return Arrays.copyOf(expanded, width);
  }

  /** Any operand would take as long, since a step reads them all. This one the JDK sees too. */
  @Override
  public byte[] damage(byte[] data, byte[] signature, RandomGenerator random) {
    byte[] damaged = signature.clone();
    damaged[random.nextInt(width / 2, width)] ^= 1;
    return damaged;
  }

  @Override
  public byte[] encoded() {
    return nBytes.clone();
  }
}
