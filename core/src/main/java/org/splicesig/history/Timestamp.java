package org.splicesig.history;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.security.Provider;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.cms.ContentInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cms.jcajce.JcaSimpleSignerInfoVerifierBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.tsp.GenTimeAccuracy;
import org.bouncycastle.tsp.TSPAlgorithms;
import org.bouncycastle.tsp.TSPException;
import org.bouncycastle.tsp.TimeStampToken;
import org.bouncycastle.tsp.TimeStampTokenInfo;
import org.jspecify.annotations.Nullable;
import org.splicesig.Inspection;
import org.splicesig.MalformedException;
import org.splicesig.Signed;

/**
 * An RFC 3161 token, in which an authority says that it saw a seal's root signature at some time.
 * {@link TimestampRequest} gets one, and it proves nothing until {@link TimestampAuthorities} has
 * checked it. Immutable.
 */
public final class Timestamp {
  /** The longest token, or reply with a token: 64 KiB. */
  public static final int MAX_BYTES = 64 << 10;

  /** Has the algorithms that the JDK lacks. It is not registered. */
  private static final Provider PROVIDER = new BouncyCastleProvider();

  private final byte[] bytes;
  private final TimeStampToken token;
  private final List<X509CertificateHolder> certificates;
  private final Instant time;

  private Timestamp(byte[] bytes) throws IOException, TSPException {
    this.bytes = bytes;
    token = new TimeStampToken(ContentInfo.getInstance(ASN1Primitive.fromByteArray(bytes)));
    certificates = List.copyOf(token.getCertificates().getMatches(null));
    TimeStampTokenInfo info = token.getTimeStampInfo();
    time = info.getGenTime().toInstant().plus(margin(info.getGenTimeAccuracy()));
  }

  private static Duration margin(@Nullable GenTimeAccuracy accuracy) {
    return accuracy == null
        ? Duration.ZERO
        : Duration.ofSeconds(accuracy.getSeconds())
            .plusMillis(accuracy.getMillis())
            .plusNanos(1000L * accuracy.getMicros())
            .abs();
  }

  /**
   * Returns what is stamped for a seal: SHA-256 of its checkpoint and then its root signature. All
   * the seals under one root signature have the same.
   */
  public static byte[] imprint(Signed seal) throws MalformedException {
    Inspection signature = seal.inspect();
    return Hashing.sha256()
        .newHasher()
        .putString(signature.checkpoint(), US_ASCII)
        .putBytes(signature.rootSignature())
        .hash()
        .asBytes();
  }

  /** Reads a token: the DER of its ContentInfo. This checks no signature. */
  public static Timestamp parse(byte[] token) throws MalformedException {
    TimestampLibrary.require();
    requireShort(token);
    try {
      return new Timestamp(token.clone());
    } catch (Exception e) {
      // BouncyCastle has several unchecked exceptions for ASN.1 of the wrong shape.
      throw new MalformedException("the timestamp is not an RFC 3161 token");
    }
  }

  static void requireShort(byte[] bytes) throws MalformedException {
    if (bytes.length > MAX_BYTES) {
      throw MalformedException.ofTooLarge(
          "the timestamp has " + bytes.length + " bytes; the limit is " + MAX_BYTES);
    }
  }

  /** Returns a copy of the token. */
  public byte[] toBytes() {
    return bytes.clone();
  }

  /** Returns the latest time that it can mean: the authority's, plus any stated inaccuracy. */
  public Instant time() {
    return time;
  }

  /** Returns whether it says that it is for this {@link #imprint}. */
  public boolean covers(byte[] imprint) {
    TimeStampTokenInfo info = token.getTimeStampInfo();
    return info.getMessageImprintAlgOID().equals(TSPAlgorithms.SHA256)
        && Arrays.equals(info.getMessageImprintDigest(), imprint);
  }

  /** Returns the certificates that came in the token. */
  List<X509CertificateHolder> certificates() {
    return certificates;
  }

  /**
   * Returns the candidate that signed the token. It is a certificate for timestamps alone, and was
   * in force at the token's time.
   */
  X509CertificateHolder signerAmong(Collection<X509CertificateHolder> candidates)
      throws MalformedException {
    try {
      for (X509CertificateHolder candidate : candidates) {
        if (token.getSID().match(candidate)) {
          token.validate(
              new JcaSimpleSignerInfoVerifierBuilder().setProvider(PROVIDER).build(candidate));
          return candidate;
        }
      }
    } catch (Exception e) {
      throw new MalformedException(
          "the timestamp is damaged, or its signer's certificate was not one for timestamps then");
    }
    throw new MalformedException("the certificate of the timestamp's signer is missing");
  }
}
