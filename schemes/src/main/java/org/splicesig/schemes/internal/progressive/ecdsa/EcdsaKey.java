package org.splicesig.schemes.internal.progressive.ecdsa;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.signers.DSADigestSigner;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.StandardDSAEncoding;
import org.bouncycastle.math.ec.ECAlgorithms;
import org.bouncycastle.math.ec.ECPoint;
import org.splicesig.schemes.internal.progressive.ErrorBounds;
import org.splicesig.schemes.internal.progressive.ExpandingScheme.ExpandingKey;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme.Steps;

/** A point Q. An expanded signature is a {@link PointClaim}, and then what the variant writes. */
final class EcdsaKey implements ExpandingKey {
  /** The longest DER sequence of two integers below n. */
  private static final int MAX_ORDINARY_BYTES = 72;

  private final Curve curve;
  private final ECPublicKeyParameters key;
  private final List<Point> anchors;
  private final Variant variant;

  EcdsaKey(Curve curve, ECPoint point, Function<List<Point>, Variant> variantForAnchors) {
    this.curve = curve;
    key = new ECPublicKeyParameters(point, curve.domain());
    anchors = PointAdditions.anchors(curve, key.getQ());
    variant = variantForAnchors.apply(anchors);
  }

  static byte[] digest(byte[] data) {
    return Hashing.sha256().hashBytes(data).asBytes();
  }

  @Override
  public ErrorBounds bounds() {
    return variant.bounds();
  }

  @Override
  public Optional<Steps> begin(byte[] data, byte[] signature, int steps) {
    return signature.length == variant.length()
            && variant.fits(signature)
            && PointClaim.isSound(curve, new BigInteger(1, digest(data)), signature)
        ? variant.begin(signature, steps)
        : Optional.empty();
  }

  /** Leaves the ordinary signature to BouncyCastle, and works the rest out again. */
  @Override
  public boolean verifyPlain(byte[] data, byte[] signature) {
    return signature.length == variant.length()
        && baseline(data, signature).getAsBoolean()
        && PointClaim.isSound(curve, new BigInteger(1, digest(data)), signature)
        && working(signature).filter(right -> Arrays.equals(right, signature)).isPresent();
  }

  /** BouncyCastle keeps its multiples of G and Q between calls, and is spared the DER. */
  @Override
  public BooleanSupplier baseline(byte[] data, byte[] signature) {
    BigInteger r = r(signature);
    BigInteger s = PointClaim.number(signature, PointClaim.S);
    ECDSASigner verifier = new ECDSASigner();
    verifier.init(false, key);
    return () -> verifier.verifySignature(digest(data), r, s);
  }

  private BigInteger r(byte[] signature) {
    return PointClaim.number(signature, PointClaim.X).mod(curve.n());
  }

  @Override
  public byte[] expand(byte[] data, byte[] ordinary) {
    var verifier = new DSADigestSigner(new ECDSASigner(), new SHA256Digest());
    verifier.init(false, key);
    verifier.update(data, 0, data.length);
    checkArgument(
        ordinary.length <= MAX_ORDINARY_BYTES && verifier.verifySignature(ordinary),
        "not a valid ECDSA signature, in DER, of this data under this key");
    try {
      BigInteger[] rs = StandardDSAEncoding.INSTANCE.decode(curve.n(), ordinary);
      return expand(digest(data), rs[0], rs[1]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Expands a signature that is known to be valid. */
  byte[] expand(byte[] digest, BigInteger r, BigInteger s) {
    BigInteger e = new BigInteger(1, digest);
    BigInteger n = curve.n();
    BigInteger w = s.modInverse(n);
    ECPoint sum =
        ECAlgorithms.sumOfTwoMultiplies(
            curve.domain().getG(), e.multiply(w).mod(n), key.getQ(), r.multiply(w).mod(n));
    return working(PointClaim.of(curve, e, Point.of(sum), s))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the signer chose a nonce for which the check would lack a slope"));
  }

  /** Returns the claim that {@code claim} starts with, true or not, and its walk if it has one. */
  Optional<byte[]> working(byte[] claim) {
    return PointAdditions.of(curve.p(), anchors, claim).map(walk -> write(claim, walk));
  }

  byte[] write(byte[] claim, PointAdditions walk) {
    ByteBuffer out = ByteBuffer.allocate(variant.length()).put(claim, 0, PointClaim.BYTES);
    variant.write(walk, out);
    return out.array();
  }

  @Override
  public byte[] shrink(byte[] expanded) {
    checkArgument(
        expanded.length == variant.length(),
        "an expanded signature of this key has %s bytes, not %s",
        variant.length(),
        expanded.length);
    try {
      return StandardDSAEncoding.INSTANCE.encode(
          curve.n(), r(expanded), PointClaim.number(expanded, PointClaim.S));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Changes s, and works everything else out to match. Each equation then holds but those of the
   * walk's very end.
   */
  @Override
  public byte[] damage(byte[] data, byte[] signature, RandomGenerator random) {
    BigInteger s = PointClaim.number(signature, PointClaim.S).flipBit(random.nextInt(128));
    byte[] claim =
        PointClaim.of(curve, new BigInteger(1, digest(data)), PointClaim.point(signature), s);
    return write(claim, PointAdditions.of(curve.p(), anchors, claim).orElseThrow().bentToEnd());
  }

  @Override
  public byte[] encoded() {
    return key.getQ().getEncoded(false);
  }
}
