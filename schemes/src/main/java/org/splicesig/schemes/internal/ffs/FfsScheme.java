package org.splicesig.schemes.internal.ffs;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.List;
import java.util.stream.Stream;
import org.splicesig.schemes.internal.key.Scheme;
import org.splicesig.schemes.internal.number.Bytestrings;
import org.splicesig.schemes.internal.number.Factors;
import org.splicesig.schemes.internal.number.Modulus;

/**
 * FFS with none of the extensions. Either key is n and k full-size numbers, and to sign or to check
 * costs about kt/2 products modulo n.
 */
public final class FfsScheme implements Scheme {
  private final int bits;
  private final Rounds rounds;

  /** Makes FFS(k, t) with a modulus of {@code bits} bits. */
  public FfsScheme(int bits, int k, int t) {
    this.bits = bits;
    rounds = new Rounds(k, t, false);
  }

  @Override
  public String name() {
    return rounds.name();
  }

  @Override
  public Secret generate(SecureRandom random) {
    Modulus n = Factors.generate(bits, random).n();
    List<BigInteger> s = Stream.generate(() -> n.random(random)).limit(rounds.k()).toList();
    return new SecretKey(new Numbers(n, s), random);
  }

  @Override
  public Secret decodeSecret(byte[] encoded, SecureRandom random) {
    return new SecretKey(decode(encoded), random);
  }

  @Override
  public Public decodePublic(byte[] encoded, SecureRandom random) {
    return publicKeyOf(decode(encoded));
  }

  private Numbers decode(byte[] encoded) {
    ByteBuffer in = Bytestrings.exactly((1 + rounds.k()) * Modulus.bytesFor(bits), encoded);
    Modulus n = Modulus.read(in, bits);
    return new Numbers(n, n.readInRange(in, rounds.k()));
  }

  private Public publicKeyOf(Numbers v) {
    return new FfsPublicKey(rounds, v.n(), v.chooser(), v.encoded());
  }

  /** The s or the v of a key. */
  private record Numbers(Modulus n, List<BigInteger> values) {
    ChallengeMultiplier chooser() {
      return new ProductTable(n, values, 1);
    }

    byte[] encoded() {
      return n.encodedWith(values);
    }

    Numbers inverseSquares() {
      try {
        return new Numbers(n, values.stream().map(s -> n.square(s).modInverse(n.value())).toList());
      } catch (ArithmeticException e) {
        throw new IllegalArgumentException("a number has no inverse", e);
      }
    }
  }

  private final class SecretKey implements Secret {
    private final Numbers s;
    private final ChallengeMultiplier chooser;
    private final Public publicKey;
    private final SecureRandom random;

    SecretKey(Numbers s, SecureRandom random) {
      this.s = s;
      this.random = random;
      chooser = s.chooser();
      publicKey = publicKeyOf(s.inverseSquares());
    }

    @Override
    public byte[] sign(byte[] data) {
      return rounds.sign(s.n(), this::newRound, data);
    }

    private Rounds.Round newRound() {
      BigInteger r = s.n().random(random);
      return new Rounds.Round(s.n().square(r), challenge -> chooser.times(r, challenge));
    }

    @Override
    public Public publicKey() {
      return publicKey;
    }

    @Override
    public byte[] encoded() {
      return s.encoded();
    }
  }
}
