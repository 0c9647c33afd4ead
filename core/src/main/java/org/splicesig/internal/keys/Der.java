package org.splicesig.internal.keys;

import static org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers.rsaEncryption;
import static org.bouncycastle.asn1.x9.X9ObjectIdentifiers.id_dsa;
import static org.bouncycastle.asn1.x9.X9ObjectIdentifiers.id_ecPublicKey;
import static org.splicesig.internal.keys.BadKeyException.orRefuse;

import java.io.IOException;
import org.bouncycastle.asn1.ASN1BitString;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.pkcs.EncryptedPrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.Certificate;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;

/**
 * The ASN.1 structures that hold keys. A DER file has no label, so they are told apart by the types
 * of their fields; that also forgives a PEM block with the wrong label.
 */
final class Der {
  private static final AlgorithmIdentifier RSA =
      new AlgorithmIdentifier(rsaEncryption, DERNull.INSTANCE);

  private Der() {}

  static KeyEntry entry(byte[] der) {
    return orRefuse("the key is damaged or cut short", () -> entry(ASN1Sequence.getInstance(der)));
  }

  private static KeyEntry entry(ASN1Sequence fields) throws IOException {
    return switch (shape(fields)) {
      case "SB" -> publicKey(SubjectPublicKeyInfo.getInstance(fields));
      case "II" -> publicKey(new SubjectPublicKeyInfo(RSA, fields));
      case "SSB" -> new KeyEntry.Certificate(Certificate.getInstance(fields).getTBSCertificate());
      case "SO" -> Encryption.pkcs8(EncryptedPrivateKeyInfo.getInstance(fields));
      case "IS", "ISS" ->
          throw new BadKeyException(
              "this is a PKCS #12 key store; convert it with: openssl pkcs12 -in FILE -out NEW");
      default -> privateKey(fields);
    };
  }

  private static KeyEntry publicKey(SubjectPublicKeyInfo info) {
    return new KeyEntry.Public(() -> PublicKeys.of(info));
  }

  /** Reads any unencrypted form of a private key. */
  static KeyEntry.Private privateKey(ASN1Sequence fields) throws IOException {
    return switch (shape(fields)) {
      case "ISO", "ISO?", "ISO??" -> privateKey(PrivateKeyInfo.getInstance(fields));
      case "IIIIIIIII", "IIIIIIIIIS" -> privateKey(new PrivateKeyInfo(RSA, fields));
      case "IO?", "IO??" -> {
        ASN1Encodable curve = ECPrivateKey.getInstance(fields).getParametersObject();
        yield privateKey(
            new PrivateKeyInfo(new AlgorithmIdentifier(id_ecPublicKey, curve), fields));
      }
      case "IIIIII" -> traditionalDsa(fields.toArray());
      default -> throw new IOException("not the fields of any key");
    };
  }

  private static KeyEntry.Private privateKey(PrivateKeyInfo info) {
    return new KeyEntry.Private(() -> PrivateKeys.of(info));
  }

  /** The fields are the version, p, q, g, the public y and the private x. */
  private static KeyEntry.Private traditionalDsa(ASN1Encodable[] fields) throws IOException {
    var type =
        new AlgorithmIdentifier(
            id_dsa, new DERSequence(new ASN1Encodable[] {fields[1], fields[2], fields[3]}));
    var stated = new SubjectPublicKeyInfo(type, fields[4]);
    var info = new PrivateKeyInfo(type, fields[5]);
    return new KeyEntry.Private(() -> PrivateKeys.of(info, PublicKeys.of(stated)));
  }

  /** Returns a letter for each field: Integer, Sequence, Octet string, Bit string, or "?". */
  private static String shape(ASN1Sequence fields) {
    var shape = new StringBuilder();
    for (ASN1Encodable field : fields) {
      if (field instanceof ASN1Integer) {
        shape.append('I');
      } else if (field instanceof ASN1Sequence) {
        shape.append('S');
      } else if (field instanceof ASN1OctetString) {
        shape.append('O');
      } else {
        shape.append(field instanceof ASN1BitString ? 'B' : '?');
      }
    }
    return shape.toString();
  }
}
