package org.splicesig.internal.keys;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.asn1.x9.ECNamedCurveTable;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.params.ECNamedDomainParameters;

/** The two ECDSA curves. One instance of each lets all keys share the base point's multiples. */
final class Curves {
  static final ECNamedDomainParameters P256 = named(SECObjectIdentifiers.secp256r1);
  static final ECNamedDomainParameters P384 = named(SECObjectIdentifiers.secp384r1);

  private Curves() {}

  /** Returns the curve that a key names, or spells out as explicit parameters. */
  static ECNamedDomainParameters of(ASN1Encodable encodable) {
    ASN1Encodable parameters = encodable.toASN1Primitive();
    for (ECNamedDomainParameters curve : new ECNamedDomainParameters[] {P256, P384}) {
      if (parameters instanceof ASN1ObjectIdentifier name
          ? name.equals(curve.getName())
          : spellsOut(X9ECParameters.getInstance(parameters), curve)) {
        return curve;
      }
    }
    throw unsupported(describe(parameters));
  }

  static BadKeyException unsupported(String curve) {
    return new BadKeyException(
        "ECDSA on %s is not supported; use P-256 or P-384".formatted(KeyPolicy.shown(curve)));
  }

  // Every part is compared: the right curve with another base point lets anyone claim any key.
  private static boolean spellsOut(X9ECParameters explicit, ECNamedDomainParameters curve) {
    return explicit.getCurve().equals(curve.getCurve())
        && explicit.getN().equals(curve.getN())
        && requireNonNullElse(explicit.getH(), curve.getH()).equals(curve.getH())
        && Arrays.equals(explicit.getG().getEncoded(false), curve.getG().getEncoded(false));
  }

  private static String describe(ASN1Encodable parameters) {
    if (!(parameters instanceof ASN1ObjectIdentifier name)) {
      return "a curve with other explicit parameters";
    }
    return name.equals(SECObjectIdentifiers.secp521r1)
        ? "P-521"
        : requireNonNullElse(ECNamedCurveTable.getName(name), "an unknown curve");
  }

  private static ECNamedDomainParameters named(ASN1ObjectIdentifier name) {
    return new ECNamedDomainParameters(name, CustomNamedCurves.getByOID(name));
  }
}
