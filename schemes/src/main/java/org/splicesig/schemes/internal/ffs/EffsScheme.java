package org.splicesig.schemes.internal.ffs;

import com.google.common.primitives.Bytes;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import org.splicesig.schemes.internal.key.Scheme;
import org.splicesig.schemes.internal.number.Bytestrings;
import org.splicesig.schemes.internal.number.Factors;
import org.splicesig.schemes.internal.number.Modulus;

/**
 * FFS with all four extensions: a small verification key, signing modulo p and q apart, tables of
 * products, and a level for each round. The public key is n and its small primes. The private key
 * is p and q, from which the rest follows.
 */
public final class EffsScheme implements Scheme {
  private static final int TABLE_BITS = 8;

  private final int bits;
  private final Rounds rounds;

  /** Makes eFFS(k, t) with a modulus of {@code bits} bits. */
  public EffsScheme(int bits, int k, int t) {
    this.bits = bits;
    rounds = new Rounds(k, t, true);
  }

  @Override
  public String name() {
    return rounds.name();
  }

  @Override
  public SecretKey generate(SecureRandom random) {
    return new SecretKey(Factors.generate(bits, random), TABLE_BITS, random);
  }

  @Override
  public SecretKey decodeSecret(byte[] encoded, SecureRandom random) {
    Factors factors = Factors.read(Bytestrings.exactly(Factors.bytesFor(bits), encoded), bits);
    return new SecretKey(factors, TABLE_BITS, random);
  }

  @Override
  public FfsPublicKey decodePublic(byte[] encoded, SecureRandom random) {
    ByteBuffer in =
        Bytestrings.exactly(Modulus.bytesFor(bits) + SmallPrimes.bytesFor(rounds.k()), encoded);
    Modulus n = Modulus.read(in, bits);
    return publicKeyOf(n, SmallPrimes.read(in, rounds.k(), n));
  }

  private FfsPublicKey publicKeyOf(Modulus n, SmallPrimes v) {
    return new FfsPublicKey(rounds, n, v, Bytes.concat(n.encoded(), v.encoded()));
  }

  /** A private key with its tables. */
  public final class SecretKey implements Secret {
    private final Factors factors;
    private final ChallengeMultiplier modP;
    private final ChallengeMultiplier modQ;
    private final FfsPublicKey publicKey;
    private final SecureRandom random;

    private SecretKey(Factors factors, int tableBits, SecureRandom random) {
      this.factors = factors;
      this.random = random;
      SmallPrimes v = SmallPrimes.first(rounds.k(), factors);
      modP = new ProductTable(factors.p(), v.inverseRoots(factors.p()), tableBits);
      modQ = new ProductTable(factors.q(), v.inverseRoots(factors.q()), tableBits);
      publicKey = publicKeyOf(factors.n(), v);
    }

    /** Returns the same key with tables of 1, 4 or 8 bits. */
    public SecretKey withTableBits(int tableBits) {
      return new SecretKey(factors, tableBits, random);
    }

    @Override
    public byte[] sign(byte[] data) {
      return rounds.sign(factors.n(), this::newRound, data);
    }

    /** An r that is uniform under each prime is uniform under n, and is never needed whole. */
    private Rounds.Round newRound() {
      BigInteger rp = factors.p().random(random);
      BigInteger rq = factors.q().random(random);
      return new Rounds.Round(
          factors.combine(factors.p().square(rp), factors.q().square(rq)),
          challenge -> factors.combine(modP.times(rp, challenge), modQ.times(rq, challenge)));
    }

    @Override
    public FfsPublicKey publicKey() {
      return publicKey;
    }

    @Override
    public byte[] encoded() {
      return factors.encoded();
    }
  }
}
