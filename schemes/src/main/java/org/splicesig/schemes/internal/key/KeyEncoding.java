package org.splicesig.schemes.internal.key;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.function.Function;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Object;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1UTF8String;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;

/**
 * A scheme's own encoding of a key, inside a SubjectPublicKeyInfo or PKCS #8. All schemes share one
 * algorithm identifier, whose parameter is the scheme's name. The library's readers take a fixed
 * list of identifiers, so they refuse this one under any label.
 */
final class KeyEncoding {
  /** From a random UUID (ITU-T X.667), which needs no registration. */
  private static final ASN1ObjectIdentifier RESEARCH =
      new ASN1ObjectIdentifier("2.25.91895590567822040266685361716365275716");

  private static final String DAMAGED = "the research key is damaged";

  private final Scheme scheme;
  private final byte[] key;

  KeyEncoding(Scheme scheme, byte[] key) {
    this.scheme = scheme;
    this.key = key;
  }

  /** Reads exactly what {@link #toPublicDer} writes, or throws IllegalArgumentException. */
  static KeyEncoding ofPublicDer(byte[] der, Function<String, Scheme> schemes) {
    return open(
        der,
        schemes,
        bytes -> {
          var info = SubjectPublicKeyInfo.getInstance(bytes);
          return new Contents(info.getAlgorithm(), info.getPublicKeyData().getOctets());
        },
        KeyEncoding::toPublicDer);
  }

  /** Reads exactly what {@link #toPrivateDer} writes, or throws IllegalArgumentException. */
  static KeyEncoding ofPrivateDer(byte[] der, Function<String, Scheme> schemes) {
    return open(
        der,
        schemes,
        bytes -> {
          var info = PrivateKeyInfo.getInstance(bytes);
          return new Contents(info.getPrivateKeyAlgorithm(), info.getPrivateKey().getOctets());
        },
        KeyEncoding::toPrivateDer);
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never leaves this class.
  private record Contents(AlgorithmIdentifier type, byte[] key) {}

  private static KeyEncoding open(
      byte[] der,
      Function<String, Scheme> schemes,
      Function<byte[], Contents> decode,
      Function<KeyEncoding, byte[]> encode) {
    Contents contents;
    String name;
    try {
      contents = decode.apply(der);
      name = ASN1UTF8String.getInstance(contents.type().getParameters()).getString();
    } catch (RuntimeException e) {
      // BouncyCastle's decoders signal bad input with unchecked exceptions of many types.
      throw new IllegalArgumentException(DAMAGED, e);
    }
    var encoding = new KeyEncoding(schemes.apply(name), contents.key());
    // One comparison checks the identifier, the name's spelling, and that nothing else is there.
    if (!Arrays.equals(encode.apply(encoding), der)) {
      throw new IllegalArgumentException(DAMAGED);
    }
    return encoding;
  }

  Scheme scheme() {
    return scheme;
  }

  /** Hands the scheme's own bytes to {@code decoder}, and names the scheme if it refuses them. */
  <K> K decode(Function<byte[], K> decoder) {
    try {
      return decoder.apply(key);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "the " + scheme.name() + " key is damaged: " + e.getMessage(), e);
    }
  }

  byte[] toPublicDer() {
    return der(new SubjectPublicKeyInfo(type(), key));
  }

  byte[] toPrivateDer() {
    try {
      return der(new PrivateKeyInfo(type(), key));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private AlgorithmIdentifier type() {
    return new AlgorithmIdentifier(RESEARCH, new DERUTF8String(scheme.name()));
  }

  private static byte[] der(ASN1Object value) {
    try {
      return value.getEncoded(ASN1Encoding.DER);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
