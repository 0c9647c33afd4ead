package org.splicesig.nativecrypto;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.math.BigInteger;
import java.util.HexFormat;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.util.BigIntegers;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** P-256 signatures in loose DER, and at the edges of the arithmetic. */
class EcdsaAgreementTest {
  private static final X9ECParameters CURVE = CustomNamedCurves.getByName("P-256");
  private static final BigInteger N = CURVE.getN();
  private static final ECPoint G = CURVE.getG();
  private static final byte[] DATA = {1};
  private static final BigInteger HASH =
      new BigInteger(1, Hashing.sha256().hashBytes(DATA).asBytes());
  private static final ECPoint POINT = G.multiply(BigInteger.valueOf(12_345)).normalize();
  private static final BigInteger R = POINT.getAffineXCoord().toBigInteger();
  private static final BigInteger S = N.subtract(TWO);

  @BeforeAll
  static void requireConscrypt() {
    BothProviders.requireConscrypt();
  }

  @Test
  void onlyStrictDerPasses() {
    BothProviders key = keyUnderWhichPasses(POINT, R, S);
    byte[] r = integer(R);
    byte[] s = integer(S);
    byte[] body = Bytes.concat(r, s);
    byte[] bareS = BigIntegers.asUnsignedByteArray(32, S);

    key.accept("DER", DATA, item(0x30, body));
    key.refuse("a long length", DATA, Bytes.concat(bytes(0x30, 0x81, body.length), body));
    key.refuse("no length", DATA, Bytes.concat(bytes(0x30, 0x80), body, bytes(0, 0)));
    key.refuse("a long tag", DATA, Bytes.concat(bytes(0x3f, 0x10, body.length), body));
    key.refuse("a set", DATA, item(0x31, body));
    key.refuse("a byte after", DATA, Bytes.concat(item(0x30, body), bytes(0)));
    key.refuse("a third member", DATA, item(0x30, body, bytes(5, 0)));
    key.refuse("a padded r", DATA, item(0x30, item(2, bytes(0), R.toByteArray()), s));
    key.refuse("an s that reads as negative", DATA, item(0x30, r, item(2, bareS)));
    key.refuse("a long length of s", DATA, item(0x30, r, bytes(2, 0x81, 33, 0), bareS));
    key.refuse("r and s bare", DATA, Bytes.concat(BigIntegers.asUnsignedByteArray(32, R), bareS));
  }

  @Test
  void bothSignsOfSPassAndNothingOutOfRange() {
    BothProviders key = keyUnderWhichPasses(POINT, R, S);

    key.accept("a low s", DATA, der(R, N.subtract(S)));
    key.refuse("r + n", DATA, der(R.add(N), S));
    key.refuse("s + n", DATA, der(R, S.add(N)));
    key.refuse("s - n", DATA, der(R, S.subtract(N)));
    key.refuse("zeros", DATA, der(ZERO, ZERO));
    key.refuse("n and n", DATA, der(N, N));
    key.refuse("s = 0", DATA, der(R, ZERO));
  }

  @Test
  void anXAboveTheOrderIsReduced() {
    BigInteger r = BigInteger.valueOf(3);
    ECPoint point =
        CURVE
            .getCurve()
            .decodePoint(Bytes.concat(bytes(2), BigIntegers.asUnsignedByteArray(32, N.add(r))));
    BothProviders key = keyUnderWhichPasses(point, r, ONE);

    key.accept("x - n", DATA, der(r, ONE));
    key.refuse("x", DATA, der(N.add(r), ONE));
  }

  @Test
  void theLastAdditionMayBeADoublingButMayNotCancel() {
    BigInteger secret = HASH.multiply(R.modInverse(N)).mod(N);
    BigInteger s = HASH.shiftLeft(1).multiply(BigInteger.valueOf(12_345).modInverse(N)).mod(N);

    key(G.multiply(secret)).accept("equal terms", DATA, der(R, s));
    key(G.multiply(secret).negate()).refuse("opposite terms", DATA, der(R, s));
  }

  private static BothProviders keyUnderWhichPasses(ECPoint point, BigInteger r, BigInteger s) {
    return key(point.multiply(s).subtract(G.multiply(HASH)).multiply(r.modInverse(N)));
  }

  private static BothProviders key(ECPoint point) {
    return new BothProviders(
        Bytes.concat(
            HexFormat.of().parseHex("3059301306072a8648ce3d020106082a8648ce3d030107034200"),
            point.getEncoded(false)));
  }

  private static byte[] der(BigInteger r, BigInteger s) {
    return item(0x30, integer(r), integer(s));
  }

  private static byte[] integer(BigInteger value) {
    return item(2, value.toByteArray());
  }

  private static byte[] item(int tag, byte[]... parts) {
    byte[] body = Bytes.concat(parts);
    return Bytes.concat(bytes(tag, body.length), body);
  }

  private static byte[] bytes(int... values) {
    return Bytes.toArray(Ints.asList(values));
  }
}
