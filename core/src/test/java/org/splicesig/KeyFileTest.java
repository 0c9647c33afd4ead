package org.splicesig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Named.named;
import static org.splicesig.KeyLab.assertPair;
import static org.splicesig.KeyLab.assertPrivateRefused;
import static org.splicesig.KeyLab.assertPublicRefused;
import static org.splicesig.KeyLab.assertRefused;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Key files as people save them, lose them and mix them up. */
class KeyFileTest {
  private KeyLab lab;
  private SigningKey key;

  @BeforeEach
  void open(@TempDir Path dir) throws IOException {
    lab = new KeyLab(dir);
    key = lab.generate("a", Algorithm.ECDSA_P256);
  }

  static Stream<Named<UnaryOperator<String>>> habits() {
    return Stream.of(
        named("CRLF", pem -> pem.replace("\n", "\r\n")),
        named("CR", pem -> pem.replace("\n", "\r")),
        named("byte-order mark", pem -> "\uFEFF" + pem),
        named("text around", pem -> "01 March: Zoë's key\n\n" + pem + "\nthe end"),
        named("indented", pem -> pem.indent(4)),
        named("trailing spaces", pem -> pem.replace("\n", " \t\n")),
        named("empty lines", pem -> pem.replace("\n", "\n\n")),
        named("no last line end", String::strip),
        named("on one line", pem -> pem.replace("\n", " ")),
        named("twice", pem -> pem + "\uFEFF" + pem));
  }

  @ParameterizedTest
  @MethodSource("habits")
  void aFileAsSavedIsTheSameKey(UnaryOperator<String> habit) throws IOException {
    String secret = habit.apply(lab.text("a.key"));
    String shared = habit.apply(lab.text("a.pub"));

    assertPair(SigningKey.read(lab.save("k", secret)), key.verifyingKey());
    assertPair(SigningKey.parse(secret), key.verifyingKey());
    assertPair(key, VerifyingKey.read(lab.save("k.pub", shared)));
    assertPair(key, VerifyingKey.parse(shared));
  }

  @Test
  void severalKeysAreAmbiguous() throws IOException {
    lab.generate("b", Algorithm.ED25519);

    assertPrivateRefused(lab.save("k", lab.text("a.key") + lab.text("b.key")), "ambiguous");
    assertPrivateRefused(lab.save("k", lab.text("a.key") + lab.text("b.pub")), "ambiguous");
    assertPublicRefused(lab.save("k", lab.text("a.pub").strip() + lab.text("b.pub")), "ambiguous");
  }

  @Test
  void whatIsNoKeySaysWhy() throws IOException {
    String pem = lab.text("a.key");
    assertBothRefused(lab.file("missing"), "no such file");
    assertBothRefused(lab.dir(), "directory");
    assertBothRefused(lab.save("k", ""), "empty");
    assertBothRefused(lab.save("k", "0 keys here\n"), "no key found");
    assertBothRefused(lab.save("k", pem.substring(0, 100)), "damaged or cut short");
    assertBothRefused(lab.save("k", pem.replaceFirst("\nM", "\n*")), "damaged");
    assertBothRefused(lab.save("k", pem + " ".repeat(1 << 20)), "the limit is 1 MiB");
  }

  @Test
  void textIsRefusedWithTheSameCause() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SigningKey.parse(key.verifyingKey().toPem()))
        .withMessage("this is a public key, but a private key is needed");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> VerifyingKey.decode(new byte[0]))
        .withMessageContaining("public key");
  }

  @Test
  void nothingIsOverwritten() throws IOException {
    Path taken = lab.save("taken", "precious");
    Path nowhere = lab.file("missing/k");

    assertRefused(() -> key.write(taken), taken, "already exists");
    assertRefused(() -> key.verifyingKey().write(taken), taken, "already exists");
    assertThat(taken).hasContent("precious");
    assertRefused(() -> key.write(nowhere), nowhere, "no such file or directory");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void onlyItsOwnerReadsAPrivateKey() throws IOException {
    Path link = Files.createSymbolicLink(lab.file("link"), lab.file("elsewhere"));

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(lab.file("a.key"))))
        .isEqualTo("rw-------");
    assertRefused(() -> key.write(link), link, "already exists");
    assertThat(lab.file("elsewhere")).doesNotExist();
  }

  @Test
  void aKeyKeptElsewhereCannotBeWritten() {
    SigningKey remote = SigningKey.of(key.signer(), key.verifyingKey());

    assertThat(remote.inMemory()).isFalse();
    assertThatIllegalStateException().isThrownBy(() -> remote.write(lab.file("k")));
    assertThat(lab.file("k")).doesNotExist();
  }

  private static void assertBothRefused(Path file, String cause) {
    assertPrivateRefused(file, cause);
    assertPublicRefused(file, cause);
  }
}
