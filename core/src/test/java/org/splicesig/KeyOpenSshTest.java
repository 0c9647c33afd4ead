package org.splicesig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.KeyLab.assertPair;
import static org.splicesig.KeyLab.assertPrivateRefused;
import static org.splicesig.KeyLab.assertPublicRefused;
import static org.splicesig.KeyLab.assertRefused;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.internal.keys.Pem;

/** Keys go both ways between the library and the real ssh-keygen. */
class KeyOpenSshTest {
  private KeyLab lab;

  @BeforeEach
  void open(@TempDir Path dir) {
    lab = new KeyLab(dir);
  }

  @ParameterizedTest
  @CsvSource({
    "ed25519, ed25519",
    "ecdsa -b 256, ecdsa-p256",
    "ecdsa -b 384, ecdsa-p384",
    "rsa -b 2048, rsa-2048"
  })
  void weUseItsKeys(String type, String algorithm) throws IOException {
    lab.sshKeygen("-f k -N '' -t " + type);
    VerifyingKey line = VerifyingKey.read(lab.file("k.pub"));

    assertThat(line.algorithm()).isEqualTo(algorithm);
    assertPair(SigningKey.read(lab.file("k")), line);
    assertThat(VerifyingKey.parse("# mine\r\nno-pty " + lab.text("k.pub"))).isEqualTo(line);
    assertPrivateRefused(lab.file("k.pub"), "this is a public key, but a private key is needed");
    assertPublicRefused(lab.file("k"), "this is a private key, but a public key is needed");
  }

  @ParameterizedTest
  @EnumSource(names = {"ECDSA_P256", "RSA_2048"})
  void itUsesOurKeys(Algorithm algorithm) throws IOException {
    SigningKey key = lab.generate("a", algorithm);

    assertPair(key, VerifyingKey.parse(Programs.run(lab.dir(), "ssh-keygen", "-yf", "a.key")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"aes256-ctr", "aes256-gcm@openssh.com", "chacha20-poly1305@openssh.com"})
  void aPassphraseOpensTheKey(String cipher) throws IOException {
    lab.sshKeygen("-f k -t ed25519 -a 2 -N right-one -Z " + cipher);
    Path file = lab.file("k");

    assertPair(
        SigningKey.read(file, "right-one"::toCharArray), VerifyingKey.read(lab.file("k.pub")));
    assertRefused(() -> SigningKey.read(file, "guess"::toCharArray), file, "wrong password");
    assertPrivateRefused(file, "no password was given");
  }

  @Test
  void endlessRoundsAreRefused() throws IOException {
    lab.sshKeygen("-f k -t ed25519 -a 2 -N right-one");
    byte[] blob = KeyLab.der(lab.text("k"));
    int options = new String(blob, ISO_8859_1).indexOf("bcrypt") + "bcrypt".length();
    ByteBuffer.wrap(blob).putInt(options + 4 + 4 + 16, 1025);

    assertPrivateRefused(
        lab.save("slow", Pem.encode("OPENSSH PRIVATE KEY", blob)),
        "asks for 1025 bcrypt rounds, and the limit is 1024");
  }

  @ParameterizedTest
  @CsvSource({"ecdsa -b 521, P-521 is not supported", "rsa -b 1024, too short: 1024 bits"})
  void whatTheFormatLacksIsRefusedByName(String type, String cause) {
    lab.sshKeygen("-f k -N '' -t " + type);

    assertPrivateRefused(lab.file("k"), cause);
    assertPublicRefused(lab.file("k.pub"), cause);
  }

  @Test
  void anSshCertificateIsRefusedByName() {
    lab.sshKeygen("-f k -N '' -t ed25519");
    lab.sshKeygen("-s k -I me k.pub");

    assertPublicRefused(lab.file("k-cert.pub"), "ssh-ed25519-cert-v01@openssh.com");
  }
}
