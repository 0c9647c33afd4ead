package org.splicesig.kms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.kms.ServiceLab.assertSigns;
import static org.splicesig.kms.ServiceLab.signOnce;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.kms.testing.LocalVault;

/** Against a real Vault, over TLS, with a token that has only the documented policy. */
class VaultKeyTest {
  @TempDir static Path dir;
  private static LocalVault vault;
  private static String token;

  // Not before all, so that each test is reported as skipped with the reason.
  @BeforeEach
  void start() throws Exception {
    if (vault == null) {
      vault = new LocalVault(dir);
      token = vault.newToken();
    }
  }

  @AfterAll
  static void stop() {
    if (vault != null) {
      vault.close();
    }
  }

  private static VaultKey key(String name) {
    return VaultKey.builder(vault.url, name).trust(vault.authority).token(() -> token);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ed25519", "ecdsa-p256", "ecdsa-p384", "rsa-2048", "rsa-3072"})
  void signs(String type) throws Exception {
    vault.createKey(type, type);
    SigningKey key = key(type).open();

    assertThat(key.verifyingKey().algorithm()).isEqualTo(type);
    assertThat(key.provider()).isEqualTo("Vault transit/" + type + ", version 1");
    assertSigns(key);
  }

  @Test
  void keepsItsVersionThroughARotationAndARestart() throws Exception {
    vault.createKey("rotated", "ed25519");
    SigningKey first = key("rotated").open();
    VerifyingKey second = vault.rotate("rotated");

    assertSigns(first);
    assertThat(key("rotated").open().verifyingKey()).isEqualTo(second);
    assertThat(key("rotated").publicKey(first.verifyingKey()).open().provider())
        .endsWith("version 1");
    VerifyingKey other = SigningKey.generate(Algorithm.ED25519).verifyingKey();
    assertThatIOException()
        .isThrownBy(key("rotated").publicKey(other)::open)
        .withMessageContaining("none of its versions is key " + other.id());

    vault.post("transit/keys/rotated/config", "{\"min_encryption_version\":2}");
    assertThatThrownBy(() -> signOnce(first))
        .hasMessageContaining("minimum encryption key version");
  }

  @Test
  void readsItsTokenFileAgain() throws Exception {
    vault.createKey("renewed", "ed25519");
    String first = vault.newToken();
    String second = vault.newToken();
    Path file = Files.writeString(dir.resolve("sink"), first + "\n");
    SigningKey key = key("renewed").tokenFile(file).open();

    Files.writeString(file, second);
    vault.revoke(first);
    assertThat(signOnce(key)).hasSize(64);

    vault.revoke(second);
    assertThatThrownBy(() -> signOnce(key))
        .hasMessageContainingAll("403", "permission denied")
        .hasMessageNotContaining(second);
    Files.delete(file);
    assertThatThrownBy(() -> signOnce(key)).hasMessageContaining("token cannot be read: " + file);

    Files.writeString(file, vault.newToken());
    assertSigns(key);
  }

  @Test
  void waitsOutVaultsRateLimitOnAnotherMount() throws Exception {
    vault.post("sys/mounts/team/keys", "{\"type\":\"transit\"}");
    vault.post("team/keys/keys/a", "{\"type\":\"ed25519\"}");
    vault.post("sys/quotas/rate-limit/slow", "{\"path\":\"team/keys\",\"rate\":1}");

    // Opening takes two requests, and Vault allows one a second.
    SigningKey key =
        VaultKey.builder(vault.url, "a")
            .mount("team/keys/")
            .client(vault.http)
            .token(() -> LocalVault.ROOT_TOKEN)
            .open();
    assertThat(key.provider()).isEqualTo("Vault team/keys/a, version 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          aes     | {"type":"aes256-gcm96"}            | its type is 'aes256-gcm96'
          p521    | {"type":"ecdsa-p521"}              | its type is 'ecdsa-p521'
          derived | {"type":"ed25519","derived":true}  | it is derived
          """)
  void namesAKeyThatCannotBeUsed(String name, String settings, String cause) throws Exception {
    vault.post("transit/keys/" + name, settings);

    assertThatIOException().isThrownBy(key(name)::open).withMessageContaining(cause);
  }

  @Test
  void namesAMissingKeyAndAnUnknownAuthority() {
    assertThatIOException()
        .isThrownBy(key("missing")::open)
        .withMessageContaining("404 for transit/keys/missing: there is no such key");
    assertThatIOException()
        .isThrownBy(VaultKey.builder(vault.url, "a").token(() -> token)::open)
        .withMessageContaining("SSLHandshakeException");
  }
}
