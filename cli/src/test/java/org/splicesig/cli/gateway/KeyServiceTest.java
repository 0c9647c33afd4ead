package org.splicesig.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.Run;
import org.splicesig.cli.main.Splicesig;
import org.splicesig.kms.testing.AwsStandIn;
import org.splicesig.kms.testing.LocalVault;
import org.splicesig.kms.testing.StandIn;

/**
 * A gateway whose key is in a real Vault, or in a stand-in for AWS KMS, with all its logging on.
 */
class KeyServiceTest {
  private static final String SETTINGS = "origin = 'a.example'\nlisten = '127.0.0.1:0'\n[key]\n";

  @TempDir Path dir;

  private Path init() {
    Path gateway = dir.resolve("gateway");
    Run.of("init", gateway, "--origin", "a.example", "--listen", "127.0.0.1:0").succeeded();
    return gateway;
  }

  private void rotate(Path gateway, String key, VerifyingKey next) throws IOException {
    Path settings = Files.writeString(dir.resolve("next.toml"), SETTINGS + key);
    Path publicKey = Files.writeString(dir.resolve("next.pub"), next.toPem());
    Run.of("key", "rotate", gateway, "--config", settings, "--public-key", publicKey).succeeded();
  }

  @Test
  void rotatesToVaultAndWithinItAndOutlivesItsToken() throws Exception {
    try (var vault = new LocalVault(dir)) {
      vault.createKey("a", "ecdsa-p384");
      String token = vault.newToken();
      Path sink = Files.writeString(dir.resolve("sink"), token);
      String key =
          "type = 'vault'\nurl = '%s'\nname = 'a'\ntoken_file = '%s'\ntrust = '%s'\n"
              .formatted(vault.url, sink, vault.authority);
      Path gateway = init();
      rotate(gateway, key, vault.rotate("a"));
      VerifyingKey third = vault.rotate("a");

      try (var served = new Served(gateway, Splicesig.class, Map.of())) {
        served.assertValid(served.sign().join());
        assertThat(served.get("/v1/status").body()).contains("\"type\":\"vault\"");

        vault.revoke(token);
        assertThatThrownBy(served.sign()::join).hasMessageContaining("HTTP 503");
        Files.writeString(sink, vault.newToken());
        Served.until(() -> served.get("/healthz").statusCode() == 200);

        rotate(gateway, key, third);
        Served.until(() -> served.log().contains("Vault transit/a, version 3"));
        served.assertValid(served.sign().join());
        assertThat(served.log()).contains("permission denied").doesNotContain(token);
      }
    }
  }

  @Test
  void startsWithAKeyInAwsKms() throws Exception {
    var kms = new AwsStandIn();
    String arn = kms.create("alias/a", "ML_DSA_65");
    try (var aws = new StandIn(kms)) {
      Path gateway = init();
      Files.delete(gateway.resolve("signing.key"));
      Files.writeString(gateway.resolve("signing.pub"), kms.publicKey(arn).toPem());
      Files.writeString(
          gateway.resolve("splicesig.toml"),
          SETTINGS
              + "type = 'aws-kms'\nkey_id = 'alias/a'\nregion = '%s'\nendpoint = '%s'\n"
                  .formatted(AwsStandIn.REGION, aws.url()));
      Map<String, String> dummyAccount =
          Map.of(
              "AWS_EC2_METADATA_DISABLED", "true",
              "AWS_ACCESS_KEY_ID", "DUMMY",
              "AWS_SECRET_ACCESS_KEY", "dummy-secret",
              "AWS_SESSION_TOKEN", "dummy-session",
              "AWS_CONFIG_FILE", dir.resolve("none").toString(),
              "AWS_SHARED_CREDENTIALS_FILE", dir.resolve("none").toString(),
              "NO_PROXY", "127.0.0.1");

      try (var served = new Served(gateway, Splicesig.class, dummyAccount)) {
        served.assertValid(served.sign().join());
        assertThat(served.get("/v1/status").body()).contains("\"type\":\"aws-kms\"");
        assertThat(served.log()).contains(arn).doesNotContain("dummy-secret", "dummy-session");
      }
    }
  }
}
