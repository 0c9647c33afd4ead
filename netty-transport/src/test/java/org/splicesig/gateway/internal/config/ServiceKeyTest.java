package org.splicesig.gateway.internal.config;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;

/** What stops a key in a service before any request. This module has no AWS SDK. */
class ServiceKeyTest {
  @TempDir Path dir;

  private void open(String key, Map<String, String> environment) throws IOException {
    Path file = Files.writeString(dir.resolve("splicesig.toml"), "origin = 'a'\nkey = " + key);
    KeySource source = Config.read(file).key().source();
    source.open(SigningKey.generate(Algorithm.ED25519).verifyingKey(), environment);
  }

  @Test
  void namesTheMissingSdk() {
    String key =
        "{type='aws-kms', key_id='a', region='a', profile='none', endpoint='http://127.0.0.1:1'}";

    assertThatIOException()
        .isThrownBy(() -> open(key, Map.of()))
        .withMessageContaining("add the dependency software.amazon.awssdk:kms");
  }

  // No token here is one that could be sent.
  @Test
  void takesVaultsTokenFromTheEnvironmentAndKeepsItOffPlainHttp() {
    String key = "{type='vault', url='http://vault.invalid', name='a'}";
    String allowed = key.replace("}", ", allow_plain_http=true}");

    assertThatIOException()
        .isThrownBy(() -> open(key, Map.of()))
        .withMessageContaining("key.token_file, VAULT_TOKEN or BAO_TOKEN");
    assertThatIOException()
        .isThrownBy(() -> open(key, Map.of("VAULT_TOKEN", "two words")))
        .withMessageContaining("in the clear");
    assertThatIOException()
        .isThrownBy(() -> open(allowed, Map.of("BAO_TOKEN", "two words")))
        .withMessageContaining("must be one word");
  }
}
