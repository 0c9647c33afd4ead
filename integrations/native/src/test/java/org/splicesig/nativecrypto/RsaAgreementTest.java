package org.splicesig.nativecrypto;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.util.SubjectPublicKeyInfoFactory;
import org.bouncycastle.util.BigIntegers;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.splicesig.VerifyingKey;

/** RSA signatures of other lengths, paddings and DigestInfo forms. */
class RsaAgreementTest {
  private static final Random RANDOM = new Random(1);

  // A modulus just past a whole number of bytes leaves room for a signature plus the modulus, and
  // gives many signatures a leading zero.
  private static final BigInteger P = BigInteger.probablePrime(1025, RANDOM);
  private static final BigInteger Q = BigInteger.probablePrime(1025, RANDOM);
  private static final BigInteger N = P.multiply(Q);
  private static final int LENGTH = 257;
  private static final BigInteger E = BigInteger.valueOf(65_537);
  private static final byte[] DATA = {1};
  private static final String SHA256 = "0609608648016503040201";
  private static final String INFO = "3031300d" + SHA256 + "05000420";

  @BeforeAll
  static void requireConscrypt() {
    BothProviders.requireConscrypt();
  }

  @Test
  void digestInfoMayLackItsNullAndDifferInNothingElse() throws Exception {
    var key = new BothProviders(keyInfo(E));
    String hash = hash(DATA);

    key.accept("the standard form", DATA, sign(padded(INFO + hash)));
    byte[] noNull = sign(padded("302f300b" + SHA256 + "0420" + hash));
    key.accept("no NULL", DATA, noNull);
    assertThat(key.conscryptAccepts("RSA", "SHA256withRSA", DATA, noNull)).isFalse();
    key.refuse("part of the hash", DATA, sign(padded(INFO + hash.substring(0, 62))));
    key.refuse("no hash", DATA, sign(padded(INFO)));
    key.refuse("nothing", DATA, sign(padded("")));
    key.refuse("a long length", DATA, sign(padded("308131300d" + SHA256 + "05000420" + hash)));
    key.refuse("parameters", DATA, sign(padded("3032300e" + SHA256 + "0401000420" + hash)));
    key.refuse("a byte after", DATA, sign(padded(INFO + hash + "00")));
    key.refuse("the hash alone", DATA, sign(padded(hash)));
    key.refuse("SHA3-256", DATA, sign(padded(INFO.replace("040201", "040208") + hash)));
    key.refuse("block type 2", DATA, sign(padded(INFO + hash).replaceFirst("0001", "0002")));
    key.refuse("other padding", DATA, sign(padded(INFO + hash).replaceFirst("ffff", "fffe")));
    key.refuse("a shorter block", DATA, sign(padded(INFO + hash).replaceFirst("01ff", "0001")));
  }

  @Test
  void aSignatureHasOneLengthAndIsBelowTheModulus() throws IOException {
    var key = new BothProviders(keyInfo(E));
    byte[] data = {0};
    byte[] signature;
    do {
      data[0]++;
      signature = sign(padded(INFO + hash(data)));
    } while (signature[0] != 0);
    BigInteger value = new BigInteger(1, signature);

    key.accept("a leading zero", data, signature);
    key.refuse("without it", data, Arrays.copyOfRange(signature, 1, LENGTH));
    key.refuse("with two", data, BigIntegers.asUnsignedByteArray(LENGTH + 1, value));
    key.refuse("a byte after", data, Arrays.copyOf(signature, LENGTH + 1));
    key.refuse("plus the modulus", data, BigIntegers.asUnsignedByteArray(LENGTH, value.add(N)));
  }

  @Test
  void aKeyWhoseExponentConscryptRefusesStaysOnBouncyCastle() throws IOException {
    BigInteger exponent = ONE.shiftLeft(64).nextProbablePrime();
    VerifyingKey key = VerifyingKey.decode(keyInfo(exponent));

    assertThat(key.verify(DATA, sign(padded(INFO + hash(DATA)), exponent))).isTrue();
    assertThat(key.provider()).isEqualTo("BouncyCastle (Conscrypt cannot take this key)");
  }

  private static String hash(byte[] data) {
    return Hashing.sha256().hashBytes(data).toString();
  }

  private static String padded(String hex) {
    return "0001" + "ff".repeat(LENGTH - 3 - hex.length() / 2) + "00" + hex;
  }

  private static byte[] sign(String block) {
    return sign(block, E);
  }

  private static byte[] sign(String block, BigInteger exponent) {
    BigInteger d = exponent.modInverse(P.subtract(ONE).multiply(Q.subtract(ONE)));
    return BigIntegers.asUnsignedByteArray(
        LENGTH, new BigInteger(1, HexFormat.of().parseHex(block)).modPow(d, N));
  }

  private static byte[] keyInfo(BigInteger exponent) throws IOException {
    return SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(
            new RSAKeyParameters(false, N, exponent))
        .getEncoded();
  }
}
