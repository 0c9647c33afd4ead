package org.splicesig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.splicesig.KeyLab.assertPair;
import static org.splicesig.KeyLab.assertPrivateRefused;
import static org.splicesig.KeyLab.assertPublicRefused;
import static org.splicesig.KeyLab.assertRefused;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.bouncycastle.util.BigIntegers;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys that are not PEM in UTF-8: bare, raw, JWK, JKS and UTF-16. */
class KeyFormsTest {
  // One Ed25519 key, whose seed is the bytes 0 to 31.
  private static final byte[] SEED =
      HexFormat.of().parseHex("000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f");
  private static final String X = "A6EHv_POEL4dcN0Y50vAmWfk1jCbpQ1fHdyGZBJVMbg";
  private static final byte[] POINT = Base64.getUrlDecoder().decode(X);
  private static final VerifyingKey ED25519 =
      VerifyingKey.decode(
          Base64.getDecoder()
              .decode("MCowBQYDK2VwAyEAA6EHv/POEL4dcN0Y50vAmWfk1jCbpQ1fHdyGZBJVMbg="));
  private static final String JWK = "{'kty':'OKP','crv':'Ed25519','x':'" + X + "'}";

  private KeyLab lab;

  @BeforeEach
  void open(@TempDir Path dir) {
    lab = new KeyLab(dir);
  }

  private List<Path> spellings(byte[] bytes) throws IOException {
    return List.of(
        Files.write(lab.file("binary"), bytes),
        lab.save("base64", Base64.getMimeEncoder().encodeToString(bytes) + "\r\n"),
        lab.save("url", url(bytes)),
        lab.save("hex", HexFormat.of().formatHex(bytes) + "\n"));
  }

  private Path json(String singleQuoted) throws IOException {
    return lab.save("k.json", singleQuoted.replace('\'', '"'));
  }

  private static String url(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  private static String url(BigInteger number) {
    return url(BigIntegers.asUnsignedByteArray(number));
  }

  private PrivateKey jca(String type, String file) throws Exception {
    return KeyFactory.getInstance(type)
        .generatePrivate(new PKCS8EncodedKeySpec(KeyLab.der(lab.text(file))));
  }

  @ParameterizedTest
  @EnumSource(names = {"ED25519", "ECDSA_P384", "ML_DSA_44"})
  void bareDerIsTheSameKey(Algorithm algorithm) throws IOException {
    SigningKey key = lab.generate("a", algorithm);
    for (Path file : spellings(key.verifyingKey().encoded())) {
      assertThat(VerifyingKey.read(file)).isEqualTo(key.verifyingKey());
      assertPrivateRefused(file, "this is a public key");
    }
    for (Path file : spellings(KeyLab.der(key.toPem()))) {
      assertPair(SigningKey.read(file), key.verifyingKey());
      assertPublicRefused(file, "this is a private key");
    }
  }

  @Test
  void aRawPublicKeyVerifiesAndNeverSigns() throws IOException {
    for (Path file : spellings(POINT)) {
      assertThat(VerifyingKey.read(file)).isEqualTo(ED25519);
      assertPrivateRefused(file, "may be a public key");
    }
  }

  @Test
  void aSeedIsRefusedWithACommandThatConvertsIt() throws IOException {
    Path seed = lab.save("FILE", Base64.getEncoder().encodeToString(SEED) + "\r\n");
    String advice = catchThrowable(() -> SigningKey.read(seed)).getMessage();
    Programs.run(lab.dir(), "sh", "-c", advice.replaceFirst(".*convert it with: ", ""));
    assertPair(SigningKey.read(lab.file("NEW")), ED25519);
  }

  @Test
  void aSeedWithItsPublicKeyIsAPrivateKey() throws IOException {
    for (Path file : spellings(Bytes.concat(SEED, POINT))) {
      assertPair(SigningKey.read(file), ED25519);
      assertPublicRefused(file, "this is a private key");
    }
    assertPrivateRefused(lab.save("k", url(Bytes.concat(POINT, SEED))), "not an Ed25519 seed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x-UTF-16LE-BOM", "UTF-16", "UTF-16LE", "UTF-16BE"})
  void utf16IsTheSameKey(String name) throws IOException {
    Charset charset = Charset.forName(name);
    for (String text : List.of(ED25519.toPem(), X, JWK.replace('\'', '"'))) {
      assertThat(VerifyingKey.read(Files.writeString(lab.file("k"), text, charset)))
          .isEqualTo(ED25519);
    }
    SigningKey key = lab.generate("a", Algorithm.ED25519);
    Path wide = Files.writeString(lab.file("k"), key.toPem(), charset);
    assertPair(SigningKey.read(wide), key.verifyingKey());
  }

  @Test
  void anEd25519Jwk() throws IOException {
    assertThat(VerifyingKey.read(json(JWK))).isEqualTo(ED25519);
    assertPrivateRefused(json(JWK), "this is a public key");
    assertPair(SigningKey.read(json(JWK.replace("}", ",'d':'" + url(SEED) + "'}"))), ED25519);
    assertPrivateRefused(json(JWK.replace("}", ",'d':'" + X + "'}")), "damaged");
    assertPublicRefused(json(JWK.replace("Ed25519", "X25519")), "X25519 are not supported");
    assertPublicRefused(json(JWK.replace("Ed25519", "Xé")), "X? are not supported");
    assertPublicRefused(json(JWK.replace("OKP", "oct")), "must be OKP, EC or RSA");
    assertPublicRefused(json(JWK.replace("'x'", "'y'")), "lacks \"x\"");
    assertPublicRefused(json(JWK.replace("}", "")), "cut short");
  }

  @ParameterizedTest
  @ValueSource(ints = {256, 384})
  void anEcdsaJwk(int bits) throws Exception {
    VerifyingKey key = lab.generate("a", Algorithm.parse("ecdsa-p" + bits)).verifyingKey();
    var spec = new X509EncodedKeySpec(key.encoded());
    var point = ((ECPublicKey) KeyFactory.getInstance("EC").generatePublic(spec)).getW();
    String open =
        "{'kty':'EC','crv':'P-%d','x':'%s','y':'%s'"
            .formatted(bits, url(point.getAffineX()), url(point.getAffineY()));
    String d = url(((ECPrivateKey) jca("EC", "a.key")).getS());

    assertThat(VerifyingKey.read(json(open + "}"))).isEqualTo(key);
    assertPair(SigningKey.read(json(open + ",'d':'" + d + "'}")), key);
    assertPublicRefused(json(open.replace("'y':'", "'y':'AQ','z':'") + "}"), "damaged");
  }

  @Test
  void anRsaJwk() throws Exception {
    VerifyingKey key = lab.generate("a", Algorithm.RSA_2048).verifyingKey();
    var rsa = (RSAPrivateCrtKey) jca("RSA", "a.key");
    String open =
        "{'kty':'RSA','n':'%s','e':'%s'"
            .formatted(url(rsa.getModulus()), url(rsa.getPublicExponent()));
    String secret =
        ",'d':'%s','p':'%s','q':'%s','dp':'%s','dq':'%s','qi':'%s'}"
            .formatted(
                url(rsa.getPrivateExponent()),
                url(rsa.getPrimeP()),
                url(rsa.getPrimeQ()),
                url(rsa.getPrimeExponentP()),
                url(rsa.getPrimeExponentQ()),
                url(rsa.getCrtCoefficient()));

    assertThat(VerifyingKey.read(json(open + "}"))).isEqualTo(key);
    assertPair(SigningKey.read(json(open + secret)), key);
    assertPublicRefused(json("{'kty':'RSA','n':'" + X + "','e':'AQAB'}"), "too short");
  }

  @Test
  void aJwkSetMustLeaveNoChoice() throws IOException {
    String forEncryption = "{'kty':'RSA','use':'enc','x5c':['AA==']}";
    assertThat(VerifyingKey.read(json("{'keys':[" + forEncryption + "," + JWK + "]}")))
        .isEqualTo(ED25519);
    assertPublicRefused(json("{'keys':[" + forEncryption + "]}"), "no JWK for signatures");
    assertPublicRefused(json("{'keys':[{'kty':'EC'}," + JWK + "]}"), "several keys; take one out");
  }

  @Test
  void aJavaKeyStore() throws Exception {
    VerifyingKey key = lab.generate("a", Algorithm.ECDSA_P256).verifyingKey();
    lab.openssl("req -x509 -key a.key -subj /CN=a -out a.crt");
    Certificate[] chain = {
      CertificateFactory.getInstance("X.509")
          .generateCertificate(new ByteArrayInputStream(Files.readAllBytes(lab.file("a.crt"))))
    };
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    assertPublicRefused(save(store), "is empty");

    store.setCertificateEntry("trusted", chain[0]);
    assertThat(VerifyingKey.read(save(store))).isEqualTo(key);

    store.setKeyEntry("a", jca("EC", "a.key"), "secret".toCharArray(), chain);
    Path file = save(store);
    assertThat(VerifyingKey.read(file)).isEqualTo(key);
    assertPair(SigningKey.read(file, "secret"::toCharArray), key);
    assertPrivateRefused(file, "no password was given");
    assertRefused(() -> SigningKey.read(file, "wrong"::toCharArray), file, "password");
    assertPublicRefused(
        Files.write(lab.file("k"), Arrays.copyOf(Files.readAllBytes(file), 100)), "cut short");

    store.setKeyEntry("b", jca("EC", "a.key"), "secret".toCharArray(), chain);
    assertPublicRefused(save(store), "several keys; convert it with: keytool");

    KeyStore jceks = KeyStore.getInstance("JCEKS");
    jceks.load(null, null);
    assertPublicRefused(save(jceks), "JCEKS key store; convert it with: keytool");
  }

  private Path save(KeyStore store) throws Exception {
    try (OutputStream out = Files.newOutputStream(lab.file("store"))) {
      store.store(out, "another".toCharArray());
    }
    return lab.file("store");
  }
}
