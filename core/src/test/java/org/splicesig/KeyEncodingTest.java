package org.splicesig;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers.id_PBES2;
import static org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers.id_PBKDF2;
import static org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers.pbeWithSHAAnd3_KeyTripleDES_CBC;
import static org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers.rsaEncryption;
import static org.splicesig.KeyLab.DATA;
import static org.splicesig.KeyLab.assertPair;
import static org.splicesig.KeyLab.seeded;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERTaggedObject;
import org.bouncycastle.asn1.misc.MiscObjectIdentifiers;
import org.bouncycastle.asn1.misc.ScryptParams;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.EncryptedPrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.EncryptionScheme;
import org.bouncycastle.asn1.pkcs.KeyDerivationFunc;
import org.bouncycastle.asn1.pkcs.PBES2Parameters;
import org.bouncycastle.asn1.pkcs.PBKDF2Params;
import org.bouncycastle.asn1.pkcs.PKCS12PBEParams;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.RSAPublicKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.DSAParameter;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.ECNamedCurveTable;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.asn1.x9.X9ECPoint;
import org.bouncycastle.crypto.params.MLDSAParameters;
import org.bouncycastle.crypto.params.MLDSAPrivateKeyParameters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.splicesig.internal.keys.Pem;

/** Keys that no common program writes: rare forms, unsound numbers, and damage. */
class KeyEncodingTest {
  private static final BigInteger F4 = BigInteger.valueOf(65_537);
  private static final byte[] SALT = new byte[16];

  @Test
  void mlDsaIsOneKeyAsSeedExpandedOrBoth() throws IOException {
    var type = new AlgorithmIdentifier(NISTObjectIdentifiers.id_ml_dsa_44);
    var key = new MLDSAPrivateKeyParameters(MLDSAParameters.ml_dsa_44, new byte[32]);
    var seed = new DEROctetString(key.getSeed());
    var expanded = new DEROctetString(key.getEncoded());
    VerifyingKey expected =
        VerifyingKey.decode(new SubjectPublicKeyInfo(type, key.getPublicKey()).getEncoded());

    for (ASN1Encodable form :
        new ASN1Encodable[] {
          new DERTaggedObject(false, 0, seed), expanded, new DERSequence(seed, expanded)
        }) {
      assertPair(SigningKey.parse(pem(new PrivateKeyInfo(type, form))), expected);
    }
    var otherSeed = new DEROctetString(Arrays.copyOf(DATA, 32));
    String mismatched = pem(new PrivateKeyInfo(type, new DERSequence(otherSeed, expanded)));
    assertRefused(mismatched, "damaged");
  }

  @ParameterizedTest
  @CsvSource({
    "2.16.840.1.101.3.4.3.32, pre-hash ML-DSA",
    "2.16.840.1.101.3.4.3.34, pre-hash ML-DSA",
    "2.16.840.1.101.3.4.3.35, pre-hash SLH-DSA",
    "2.16.840.1.101.3.4.3.46, pre-hash SLH-DSA",
    "1.2.3.4, 1.2.3.4"
  })
  void otherTypesAreRefusedByName(String oid, String name) throws IOException {
    var type = new AlgorithmIdentifier(new ASN1ObjectIdentifier(oid));

    assertRefused(new SubjectPublicKeyInfo(type, new byte[32]), name + " are not supported");
    assertRefused(pem(new PrivateKeyInfo(type, new byte[32])), name + " are not supported");
  }

  @Test
  void rsaHasOneEncodingAndSoundNumbers() throws IOException {
    SubjectPublicKeyInfo good = publicInfo(Algorithm.RSA_2048);
    BigInteger n = RSAPublicKey.getInstance(good.parsePublicKey()).getModulus();

    assertThat(VerifyingKey.decode(rsa(n, F4).getEncoded()).encoded())
        .as("a key without the NULL parameters")
        .isEqualTo(good.getEncoded());
    assertRefused(rsa(n, ONE), "exponent");
    assertRefused(rsa(n, ONE.shiftLeft(256).add(ONE)), "exponent");
    assertRefused(rsa(n.shiftLeft(1), F4), "damaged");
    assertRefused(rsa(ONE.shiftLeft(16_384).add(ONE), F4), "16385 bits, and the limit is 16384");
  }

  @Test
  void dsaNeedsASoundGroup() throws IOException {
    SubjectPublicKeyInfo good = publicInfo(Algorithm.DSA_2048);
    DSAParameter group = DSAParameter.getInstance(good.getAlgorithm().getParameters());
    BigInteger p = group.getP();
    BigInteger q = group.getQ();
    BigInteger g = group.getG();

    assertRefused(with(good, new DSAParameter(p, q, ONE)), "not valid");
    assertRefused(with(good, new DSAParameter(p, q, TWO)), "not valid");
    assertRefused(with(good, new DSAParameter(p, q.shiftLeft(1), g)), "not valid");
    assertRefused(with(good, new DSAParameter(p, q.shiftRight(64), g)), "subgroup is too short");
    assertRefused(with(good, new DSAParameter(p.shiftLeft(8192), q, g)), "too long");
    assertRefused(new SubjectPublicKeyInfo(good.getAlgorithm(), new ASN1Integer(1)), "damaged");
  }

  @Test
  void aPointMustBeOnItsCurveAndOfFullOrder() throws IOException {
    SubjectPublicKeyInfo ecdsa = publicInfo(Algorithm.ECDSA_P256);
    byte[] offCurve = ecdsa.getPublicKeyData().getBytes();
    offCurve[64] ^= 1;
    byte[] identity = new byte[32];
    identity[0] = 1;
    X9ECParameters p256 = ECNamedCurveTable.getByName("P-256");
    var otherBase = new X9ECPoint(p256.getG().twice(), false);

    assertRefused(new SubjectPublicKeyInfo(ecdsa.getAlgorithm(), offCurve), "damaged");
    assertRefused(new SubjectPublicKeyInfo(ecdsa.getAlgorithm(), new byte[1]), "damaged");
    assertRefused(
        new SubjectPublicKeyInfo(publicInfo(Algorithm.ED25519).getAlgorithm(), identity),
        "damaged");
    assertRefused(
        with(ecdsa, new X9ECParameters(p256.getCurve(), otherBase, p256.getN(), p256.getH())),
        "other explicit parameters");
  }

  @Test
  void endlessKeyDerivationIsRefusedBeforeThePasswordIsAsked() throws IOException {
    assertRefused(
        pbes2(id_PBKDF2, new PBKDF2Params(SALT, 5_000_001)),
        "asks for 5000001 iterations, and the limit is 5000000");
    assertRefused(pbes2(id_PBKDF2, new PBKDF2Params(SALT, 1, 1 << 30)), "derived bytes");
    assertRefused(
        pbes2(MiscObjectIdentifiers.id_scrypt, new ScryptParams(SALT, 1 << 14, 8, 5)), "scrypt");
    assertRefused(
        encrypted(pbeWithSHAAnd3_KeyTripleDES_CBC, new PKCS12PBEParams(SALT, 1 << 30)),
        "iterations");
  }

  @ParameterizedTest
  @MethodSource("org.splicesig.AlgorithmTest#oneOfEachScheme")
  void aDamagedPrivateKeyIsRefusedOrSignsForItsOwnPublicKey(Algorithm algorithm, @TempDir Path dir)
      throws IOException {
    var lab = new KeyLab(dir);
    lab.generate("a", algorithm);
    byte[] good = KeyLab.der(lab.text("a.key"));
    var random = new Random(1);
    int refused = 0;

    for (int i = 0; i < 30; i++) {
      byte[] damaged = good.clone();
      damaged[random.nextInt(good.length)] ^= (byte) (1 << random.nextInt(8));
      SigningKey key;
      try {
        key = SigningKey.parse(Pem.encode("PRIVATE KEY", damaged));
      } catch (IllegalArgumentException e) {
        assertThat(e).message().matches(".*(damaged|not supported|not valid|too |exponent).*");
        refused++;
        continue;
      }
      assertThat(key.verifyingKey().verify(DATA, KeyLab.sign(key))).isTrue();
    }
    assertThat(refused).isPositive();
  }

  private static SubjectPublicKeyInfo publicInfo(Algorithm algorithm) {
    return SubjectPublicKeyInfo.getInstance(
        SigningKey.generate(algorithm, seeded(1)).verifyingKey().encoded());
  }

  private static SubjectPublicKeyInfo rsa(BigInteger n, BigInteger e) throws IOException {
    return new SubjectPublicKeyInfo(new AlgorithmIdentifier(rsaEncryption), new RSAPublicKey(n, e));
  }

  private static SubjectPublicKeyInfo with(SubjectPublicKeyInfo key, ASN1Encodable parameters) {
    return new SubjectPublicKeyInfo(
        new AlgorithmIdentifier(key.getAlgorithm().getAlgorithm(), parameters),
        key.getPublicKeyData().getBytes());
  }

  private static String pbes2(ASN1ObjectIdentifier kdf, ASN1Encodable cost) throws IOException {
    var aes = new EncryptionScheme(NISTObjectIdentifiers.id_aes256_CBC, new DEROctetString(SALT));
    return encrypted(id_PBES2, new PBES2Parameters(new KeyDerivationFunc(kdf, cost), aes));
  }

  private static String encrypted(ASN1ObjectIdentifier scheme, ASN1Encodable parameters)
      throws IOException {
    var info = new EncryptedPrivateKeyInfo(new AlgorithmIdentifier(scheme, parameters), SALT);
    return Pem.encode("ENCRYPTED PRIVATE KEY", info.getEncoded());
  }

  private static String pem(PrivateKeyInfo info) throws IOException {
    return Pem.encode("PRIVATE KEY", info.getEncoded());
  }

  private static void assertRefused(SubjectPublicKeyInfo key, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> VerifyingKey.decode(key.getEncoded()))
        .withMessageContaining(cause);
  }

  private static void assertRefused(String privatePem, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SigningKey.parse(privatePem))
        .withMessageContaining(cause);
  }
}
