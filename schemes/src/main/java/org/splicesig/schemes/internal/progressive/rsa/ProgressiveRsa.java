package org.splicesig.schemes.internal.progressive.rsa;

import static com.google.common.base.Preconditions.checkArgument;
import static java.math.BigInteger.ONE;
import static org.bouncycastle.util.BigIntegers.asUnsignedByteArray;

import com.google.common.primitives.Bytes;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPairGenerator;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.RSAKeyGenParameterSpec;
import java.security.spec.RSAPrivateCrtKeySpec;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.splicesig.schemes.internal.number.Bytestrings;
import org.splicesig.schemes.internal.progressive.ExpandingScheme;
import org.splicesig.schemes.internal.progressive.primes.PrimeOdds;
import org.splicesig.schemes.internal.progressive.primes.WordModulus;

/**
 * The JDK's RSA, PKCS #1 v1.5 with SHA-256 and the exponent 65537, expanded. A public key is
 * encoded as its modulus and a private key as its two primes, big-endian and of fixed length.
 */
public final class ProgressiveRsa implements ExpandingScheme {
  static final BigInteger EXPONENT = RSAKeyGenParameterSpec.F4;
  static final String JCA_NAME = "SHA256withRSA";

  private final int bits;
  private final PrimeOdds odds;

  /** Makes the scheme for a modulus of {@code bits}: a multiple of 64, up to 4096. */
  public ProgressiveRsa(int bits) {
    this(bits, WordModulus.MAX_BITS);
  }

  ProgressiveRsa(int bits, int primeBits) {
    this.bits = bits;
    // Every operand is below N, so each side of ab = kN + c is below N^2.
    odds = new PrimeOdds(primeBits, 2 * bits);
  }

  @Override
  public String name() {
    return "rsa-" + bits + "-progressive";
  }

  @Override
  public SecretKey generate(SecureRandom random) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(new RSAKeyGenParameterSpec(bits, EXPONENT), random);
      return secret((RSAPrivateCrtKey) generator.generateKeyPair().getPrivate(), random);
    } catch (GeneralSecurityException e) {
      throw new ProviderException(e);
    }
  }

  @Override
  public SecretKey decodeSecret(byte[] encoded, SecureRandom random) {
    Bytestrings.exactly(bits / 8, encoded);
    int half = encoded.length / 2;
    BigInteger p = new BigInteger(1, encoded, 0, half);
    BigInteger q = new BigInteger(1, encoded, half, half);
    BigInteger totient = p.subtract(ONE).multiply(q.subtract(ONE));
    checkArgument(
        p.multiply(q).bitLength() == bits
            && !p.equals(q)
            && p.isProbablePrime(8)
            && q.isProbablePrime(8)
            && totient.gcd(EXPONENT).equals(ONE),
        "its factors make no RSA key");
    BigInteger d = EXPONENT.modInverse(totient);
    BigInteger dp = d.mod(p.subtract(ONE));
    BigInteger dq = d.mod(q.subtract(ONE));
    var spec = new RSAPrivateCrtKeySpec(p.multiply(q), EXPONENT, d, p, q, dp, dq, q.modInverse(p));
    try {
      return secret((RSAPrivateCrtKey) KeyFactory.getInstance("RSA").generatePrivate(spec), random);
    } catch (GeneralSecurityException e) {
      throw new ProviderException(e);
    }
  }

  @Override
  public ExpandingKey decodePublic(byte[] encoded, SecureRandom random) {
    Bytestrings.exactly(bits / 8, encoded);
    return publicKey(new BigInteger(1, encoded), random);
  }

  @Override
  public ExpandingKey adopt(AsymmetricKeyParameter ordinary, SecureRandom random) {
    if (ordinary instanceof RSAKeyParameters rsa && rsa.getExponent().equals(EXPONENT)) {
      return publicKey(rsa.getModulus(), random);
    }
    throw new IllegalArgumentException(name() + " needs an RSA key with the exponent 65537");
  }

  private RsaKey publicKey(BigInteger modulus, SecureRandom random) {
    checkArgument(
        modulus.bitLength() == bits,
        "%s needs a modulus of %s bits, not %s",
        name(),
        bits,
        modulus.bitLength());
    checkArgument(modulus.testBit(0), "the RSA modulus is even");
    return new RsaKey(modulus, odds, random);
  }

  private SecretKey secret(RSAPrivateCrtKey key, SecureRandom random) {
    RsaKey publicKey = publicKey(key.getModulus(), random);
    return new SecretKey() {
      @Override
      public byte[] sign(byte[] data) {
        try {
          Signature signer = Signature.getInstance(JCA_NAME);
          signer.initSign(key, random);
          signer.update(data);
          return publicKey.expand(data, signer.sign());
        } catch (GeneralSecurityException e) {
          throw new ProviderException(e);
        }
      }

      @Override
      public PublicKey publicKey() {
        return publicKey;
      }

      @Override
      public byte[] encoded() {
        return Bytes.concat(
            asUnsignedByteArray(bits / 16, key.getPrimeP()),
            asUnsignedByteArray(bits / 16, key.getPrimeQ()));
      }
    };
  }
}
