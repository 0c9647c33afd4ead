package org.splicesig;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Base64;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A directory in which a test makes key files, and the checks that the key tests share. */
record KeyLab(Path dir) {
  static final byte[] DATA = "a.example/splicesig/v1/00\n1\nAAAA\n".getBytes(US_ASCII);

  Path file(String name) {
    return dir.resolve(name);
  }

  String text(String name) throws IOException {
    return Files.readString(file(name));
  }

  Path save(String name, String text) throws IOException {
    return Files.writeString(file(name), text);
  }

  /** Runs openssl; no argument may hold a space. */
  String openssl(String arguments) {
    return Programs.run(dir, "openssl", words(arguments));
  }

  void sshKeygen(String arguments) {
    Programs.run(dir, "ssh-keygen", words(arguments));
  }

  /** Writes {@code name.key} and {@code name.pub}. */
  SigningKey generate(String name, Algorithm algorithm) throws IOException {
    SigningKey key = SigningKey.generate(algorithm, seeded(name.hashCode()));
    key.write(file(name + ".key"));
    key.verifyingKey().write(file(name + ".pub"));
    return key;
  }

  /** Splits at each space, and takes {@code ''} for an empty word. */
  static String[] words(String line) {
    return Splitter.on(' ')
        .splitToStream(line)
        .map(word -> word.equals("''") ? "" : word)
        .toArray(String[]::new);
  }

  static byte[] der(String pem) {
    return Base64.getMimeDecoder().decode(pem.replaceAll("-----[A-Z ]+-----", ""));
  }

  static SecureRandom seeded(int seed) {
    try {
      SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
      random.setSeed(Integer.toString(seed).getBytes(US_ASCII));
      return random;
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  static byte[] sign(SigningKey key) {
    return key.signer().sign(DATA.clone()).toCompletableFuture().join();
  }

  static void assertPair(SigningKey key, VerifyingKey expected) {
    assertThat(key.verifyingKey()).isEqualTo(expected).hasSameHashCodeAs(expected);
    assertThat(key.verifyingKey().id()).isEqualTo(expected.id());
    assertThat(expected.verify(DATA, sign(key))).isTrue();
  }

  static void assertPrivateRefused(Path file, String cause) {
    assertRefused(() -> SigningKey.read(file), file, cause);
  }

  static void assertPublicRefused(Path file, String cause) {
    assertRefused(() -> VerifyingKey.read(file), file, cause);
  }

  static void assertRefused(ThrowingCallable call, Path file, String cause) {
    assertThatThrownBy(call)
        .isInstanceOf(KeyFileException.class)
        .hasMessageStartingWith(file + ": ")
        .hasMessageContaining(cause)
        .hasMessageNotContaining("\n");
  }
}
