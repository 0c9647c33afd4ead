package org.splicesig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.KeyLab.DATA;
import static org.splicesig.KeyLab.assertPair;
import static org.splicesig.KeyLab.assertPrivateRefused;
import static org.splicesig.KeyLab.assertPublicRefused;
import static org.splicesig.KeyLab.assertRefused;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys and signatures go both ways between the library and the real openssl. */
class KeyOpenSslTest {
  private static final String PASSWORD = "pässwörd-鍵";

  private KeyLab lab;

  @BeforeEach
  void open(@TempDir Path dir) {
    lab = new KeyLab(dir);
  }

  @ParameterizedTest
  @CsvSource({
    "ED25519,''",
    "ECDSA_P256,' -digest sha256'",
    "ECDSA_P384,' -digest sha384'",
    "RSA_2048,' -digest sha256'",
    "DSA_2048,' -digest sha256'",
    "DSA_3072,' -digest sha256'"
  })
  void openSslUsesOurKeysAndSignatures(Algorithm algorithm, String digest) throws IOException {
    SigningKey key = lab.generate("a", algorithm);
    Files.write(lab.file("data"), DATA);
    Files.write(lab.file("ours"), KeyLab.sign(key));

    assertThat(lab.openssl("pkey -in a.key -pubout")).isEqualTo(lab.text("a.pub"));
    assertThat(
            lab.openssl(
                "pkeyutl -verify -rawin -pubin -inkey a.pub -in data -sigfile ours" + digest))
        .contains("Verified Successfully");
    lab.openssl("pkeyutl -sign -rawin -inkey a.key -in data -out theirs" + digest);
    assertThat(key.verifyingKey().verify(DATA, Files.readAllBytes(lab.file("theirs")))).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "genpkey -out k -algorithm ed25519, ed25519",
    "genpkey -out k -algorithm ec -pkeyopt ec_paramgen_curve:P-384, ecdsa-p384",
    "ecparam -out k -genkey -name prime256v1, ecdsa-p256",
    "genpkey -out k -algorithm rsa -pkeyopt rsa_keygen_bits:2560, rsa-2560",
    "dsaparam -out k -genkey 2048, dsa-2048"
  })
  void weUseOpenSslsKeys(String command, String algorithm) throws IOException {
    lab.openssl(command);
    lab.openssl("pkey -in k -pubout -outform der -out k.pub");
    VerifyingKey theirs = VerifyingKey.read(lab.file("k.pub"));

    assertThat(theirs.algorithm()).isEqualTo(algorithm);
    assertThat(theirs.encoded()).isEqualTo(Files.readAllBytes(lab.file("k.pub")));
    assertPair(SigningKey.read(lab.file("k")), theirs);
  }

  @ParameterizedTest
  @CsvSource({
    "ED25519, pkey -outform der",
    "ED25519, pkey -text",
    "RSA_2048, pkey -traditional",
    "RSA_2048, rsa -traditional -outform der",
    "DSA_2048, pkey -traditional",
    "DSA_2048, dsa -outform der",
    "ECDSA_P256, ec",
    "ECDSA_P256, ec -outform der",
    "ECDSA_P256, ec -no_public",
    "ECDSA_P256, ec -conv_form compressed",
    "ECDSA_P384, ec -param_enc explicit",
    "ECDSA_P256, pkey -ec_param_enc explicit -ec_conv_form compressed"
  })
  void everyPrivateFormIsTheSameKey(Algorithm algorithm, String conversion) throws IOException {
    VerifyingKey expected = lab.generate("a", algorithm).verifyingKey();
    lab.openssl(conversion + " -in a.key -out k");

    SigningKey read =
        SigningKey.read(
            lab.file("k"),
            () -> {
              throw new AssertionError("asked for a password");
            });
    assertPair(read, expected);
    assertPublicRefused(lab.file("k"), "this is a private key, but a public key is needed");
  }

  @ParameterizedTest
  @CsvSource({
    "RSA_2048, rsa -RSAPublicKey_out -in a.key",
    "RSA_2048, rsa -RSAPublicKey_out -outform der -in a.key",
    "ECDSA_P256, ec -pubout -conv_form compressed -in a.key",
    "ECDSA_P384, ec -pubout -param_enc explicit -conv_form compressed -in a.key",
    "ED25519, req -x509 -subj /CN=a -text -key a.key",
    "DSA_2048, req -x509 -subj /CN=a -outform der -key a.key"
  })
  void everyPublicFormHasTheSameId(Algorithm algorithm, String conversion) throws IOException {
    SigningKey key = lab.generate("a", algorithm);
    lab.openssl(conversion + " -out k");

    assertPair(key, VerifyingKey.read(lab.file("k")));
    assertPrivateRefused(lab.file("k"), "but a private key is needed");
  }

  @ParameterizedTest
  @CsvSource({
    "ED25519, pkcs8 -topk8",
    "ED25519, pkcs8 -topk8 -outform der",
    "ED25519, pkcs8 -topk8 -scrypt",
    "ED25519, pkcs8 -topk8 -v2 des3 -v2prf hmacWithSHA1",
    "ECDSA_P256, pkcs8 -topk8 -v1 PBE-SHA1-3DES",
    "ED25519, pkcs8 -topk8 -v2 aes192 -v2prf hmacWithSHA512",
    "ED25519, pkcs8 -topk8 -v2 camellia256",
    "ECDSA_P256, ec -aes-192-ofb",
    "ECDSA_P256, ec -des-ede-cbc",
    "ECDSA_P256, ec -des3",
    "RSA_2048, pkey -traditional -aes256",
    "DSA_2048, pkey -traditional -aes128"
  })
  void anEncryptedKeyNeedsItsPassword(Algorithm algorithm, String conversion) throws IOException {
    VerifyingKey expected = lab.generate("a", algorithm).verifyingKey();
    lab.save("password", PASSWORD + "\n");
    lab.openssl(conversion + " -in a.key -out k -passout file:password");
    Path file = lab.file("k");

    assertPair(SigningKey.read(file, PASSWORD::toCharArray), expected);
    assertRefused(() -> SigningKey.read(file, "guess"::toCharArray), file, "wrong password");
    assertRefused(() -> SigningKey.read(file, ""::toCharArray), file, "password");
    assertPrivateRefused(file, "the key is encrypted, and no password was given");
    assertPublicRefused(file, "this is a private key");
  }

  @Test
  void aWrongPasswordThatPadsWellIsStillWrong() throws IOException {
    lab.generate("a", Algorithm.ECDSA_P256);
    lab.openssl("ec -aes128 -in a.key -out k -passout pass:right");
    Path file = lab.file("k");

    for (int i = 0; i < 1500; i++) {
      String guess = "guess" + i;
      assertRefused(() -> SigningKey.read(file, guess::toCharArray), file, "wrong password");
    }
  }

  @Test
  void anUnknownCipherIsNotBlamedOnThePassword() throws IOException {
    lab.generate("a", Algorithm.ECDSA_P256);
    lab.openssl("ec -camellia128 -in a.key -out k -passout pass:right");

    assertPrivateRefused(lab.file("k"), "cipher is not supported");
  }

  @ParameterizedTest
  @CsvSource({
    "ec -pkeyopt ec_paramgen_curve:P-521, ECDSA on P-521 is not supported",
    "ec -pkeyopt ec_paramgen_curve:secp256k1, ECDSA on secp256k1 is not supported",
    "ec -pkeyopt ec_paramgen_curve:secp256k1 -pkeyopt ec_param_enc:explicit, other explicit",
    "x25519, X25519 are not supported",
    "ed448, Ed448 are not supported",
    "rsa-pss -pkeyopt rsa_keygen_bits:1024, RSA-PSS are not supported",
    "rsa -pkeyopt rsa_keygen_bits:2040, 'too short: 2040 bits, and the least is 2048'"
  })
  void whatTheFormatLacksIsRefusedByName(String algorithm, String cause) {
    lab.openssl("genpkey -out k -algorithm " + algorithm);
    lab.openssl("pkey -in k -pubout -out k.pub");

    assertPrivateRefused(lab.file("k"), cause);
    assertPublicRefused(lab.file("k.pub"), cause);
  }

  @ParameterizedTest
  @CsvSource({
    "dsaparam -out k -genkey 1024, the DSA key is too short: 1024 bits",
    "genrsa -out k -primes 3 2048, multi-prime RSA"
  })
  void otherPrivateKeysAreRefused(String command, String cause) {
    lab.openssl(command);

    assertPrivateRefused(lab.file("k"), cause);
  }

  @Test
  void aKeyStoreIsToldHowToConvert() throws IOException {
    lab.generate("a", Algorithm.ED25519);
    lab.openssl("pkcs12 -export -nocerts -inkey a.key -out k -passout pass:right");

    assertPrivateRefused(lab.file("k"), "openssl pkcs12");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"leaf.key leaf.crt", "leaf.crt ca.crt leaf.key", "locked leaf.crt ca.crt"})
  void aKeyWithItsChainServesAsBothKeys(String parts) throws IOException {
    VerifyingKey leaf = makeChain();
    Path file = join(parts);

    assertThat(VerifyingKey.read(file)).isEqualTo(leaf);
    assertPair(SigningKey.read(file, "right"::toCharArray), leaf);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "leaf.key ca.crt",
        "leaf.key ca.crt leaf.crt",
        "leaf.key leaf.crt other.crt",
        "locked locked leaf.crt"
      })
  void certificatesThatLeaveAChoiceAreAmbiguous(String parts) throws IOException {
    makeChain();
    Path file = join(parts);

    assertPublicRefused(file, "ambiguous");
    assertPrivateRefused(file, "ambiguous");
  }

  private VerifyingKey makeChain() throws IOException {
    lab.generate("ca", Algorithm.ECDSA_P384);
    SigningKey leaf = lab.generate("leaf", Algorithm.ED25519);
    lab.openssl("req -x509 -subj /CN=ca -key ca.key -out ca.crt");
    lab.openssl("req -x509 -subj /CN=other -key ca.key -out other.crt");
    lab.openssl("req -x509 -subj /CN=leaf -key leaf.key -CA ca.crt -CAkey ca.key -out leaf.crt");
    lab.openssl("pkcs8 -topk8 -in leaf.key -out locked -passout pass:right");
    return leaf.verifyingKey();
  }

  private Path join(String parts) throws IOException {
    var text = new StringBuilder();
    for (String part : KeyLab.words(parts)) {
      text.append(lab.text(part));
    }
    return lab.save("joined", text.toString());
  }
}
