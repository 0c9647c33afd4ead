package org.splicesig.nativecrypto;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.BigIntegers;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.splicesig.VerifyingKey;

/** The signatures on which Ed25519 libraries are known to differ, made with plain arithmetic. */
class Ed25519AgreementTest {
  private static final BigInteger P = TWO.pow(255).subtract(BigInteger.valueOf(19));
  private static final BigInteger L =
      TWO.pow(252).add(new BigInteger("27742317777372353535851937790883648493"));
  private static final BigInteger D =
      divide(BigInteger.valueOf(-121665), BigInteger.valueOf(121666));
  private static final Point IDENTITY = new Point(ZERO, ONE);
  private static final Point BASE = Point.at(divide(BigInteger.valueOf(4), BigInteger.valueOf(5)));
  private static final BigInteger SECRET = BigInteger.valueOf(123_456_789);
  private static final BigInteger NONCE = BigInteger.valueOf(987_654_321);
  private static final Point KEY = BASE.times(SECRET);
  private static final byte[] DATA = {1};

  /** The eight points of small order. The point with y = 3 has order 8L. */
  private static final List<Point> SMALL = multiples(Point.at(BigInteger.valueOf(3)).times(L));

  private record Point(BigInteger x, BigInteger y) {
    /** Returns the point with this y and an even x. */
    static Point at(BigInteger y) {
      BigInteger square = divide(y.pow(2).subtract(ONE), D.multiply(y.pow(2)).add(ONE));
      BigInteger x = square.modPow(P.add(BigInteger.valueOf(3)).shiftRight(3), P);
      if (!x.pow(2).mod(P).equals(square)) {
        x = x.multiply(TWO.modPow(P.shiftRight(2), P)).mod(P);
      }
      assertThat(x.pow(2).mod(P)).isEqualTo(square);
      return new Point(x.testBit(0) ? P.subtract(x) : x, y);
    }

    Point plus(Point o) {
      BigInteger t = D.multiply(x).multiply(o.x).multiply(y).multiply(o.y);
      return new Point(
          divide(x.multiply(o.y).add(y.multiply(o.x)), ONE.add(t)),
          divide(y.multiply(o.y).add(x.multiply(o.x)), ONE.subtract(t)));
    }

    Point times(BigInteger scalar) {
      Point sum = IDENTITY;
      for (int bit = scalar.bitLength() - 1; bit >= 0; bit--) {
        sum = scalar.testBit(bit) ? sum.plus(sum).plus(this) : sum.plus(sum);
      }
      return sum;
    }

    byte[] encoded() {
      return littleEndian(x.testBit(0) ? y.setBit(255) : y);
    }
  }

  @BeforeAll
  static void requireConscrypt() {
    BothProviders.requireConscrypt();
  }

  // Conscrypt leaves out the cofactor, and by itself refuses about seven in eight of these.
  @Test
  void partsOfSmallOrderInTheKeyAndInRMakeNoDifference() throws GeneralSecurityException {
    Set<Boolean> alone = new HashSet<>();
    assertThat(SMALL).doesNotHaveDuplicates();
    for (Point inKey : SMALL) {
      Point key = KEY.plus(inKey);
      var providers = new BothProviders(keyInfo(key.encoded()));
      for (BigInteger nonce : List.of(NONCE, ZERO)) {
        Point commitment = BASE.times(nonce);
        for (Point inR : SMALL) {
          byte[] r = commitment.plus(inR).encoded();
          byte[] signature = Bytes.concat(r, littleEndian(response(key, nonce, r)));
          providers.accept("key + %s, %s B + %s".formatted(inKey, nonce, inR), DATA, signature);
          alone.add(providers.conscryptAccepts("EdDSA", "EdDSA", DATA, signature));
        }
      }
    }
    assertThat(alone).containsExactlyInAnyOrder(true, false);
  }

  @Test
  void secondSpellingsOfRAreRefused() {
    var providers = new BothProviders(keyInfo(KEY.encoded()));
    BigInteger minusOne = P.subtract(ONE);
    for (BigInteger spelling :
        List.of(
            ONE.setBit(255),
            minusOne.setBit(255),
            P,
            P.setBit(255),
            P.add(ONE),
            P.add(ONE).setBit(255))) {
      byte[] r = littleEndian(spelling);
      providers.refuse(
          spelling.toString(16), DATA, Bytes.concat(r, littleEndian(response(KEY, ZERO, r))));
    }
  }

  @Test
  void anUnreducedSIsRefused() {
    var providers = new BothProviders(keyInfo(KEY.encoded()));
    byte[] r = BASE.times(NONCE).encoded();
    BigInteger s = response(KEY, NONCE, r);

    providers.accept("S", DATA, Bytes.concat(r, littleEndian(s)));
    for (s = s.add(L); s.bitLength() <= 256; s = s.add(L)) {
      providers.refuse("S = " + s, DATA, Bytes.concat(r, littleEndian(s)));
    }
  }

  // Conscrypt would take these, and under most of them a signature that anyone can make.
  @Test
  void keysOfSmallOrderOrWithASecondSpellingReachNoProvider() {
    Stream.concat(
            SMALL.stream().map(Point::encoded),
            Stream.of(ONE.setBit(255), P, P.add(ONE), P.add(BigInteger.valueOf(3)))
                .map(Ed25519AgreementTest::littleEndian))
        .forEach(
            key ->
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> VerifyingKey.decode(keyInfo(key))));
  }

  private static BigInteger response(Point key, BigInteger nonce, byte[] r) {
    byte[] hash = Hashing.sha512().hashBytes(Bytes.concat(r, key.encoded(), DATA)).asBytes();
    return new BigInteger(1, Arrays.reverse(hash)).multiply(SECRET).add(nonce).mod(L);
  }

  private static List<Point> multiples(Point point) {
    return Stream.iterate(IDENTITY, point::plus).limit(8).toList();
  }

  private static BigInteger divide(BigInteger a, BigInteger b) {
    return a.multiply(b.modInverse(P)).mod(P);
  }

  private static byte[] littleEndian(BigInteger value) {
    return Arrays.reverse(BigIntegers.asUnsignedByteArray(32, value));
  }

  private static byte[] keyInfo(byte[] point) {
    return Bytes.concat(HexFormat.of().parseHex("302a300506032b6570032100"), point);
  }
}
