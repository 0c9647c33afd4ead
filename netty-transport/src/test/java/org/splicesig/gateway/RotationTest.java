package org.splicesig.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.MessageJson;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.VerifyingKey;
import org.splicesig.gateway.internal.directory.OwnKeys;

class RotationTest {
  private static final String DOCUMENT = "/.well-known/splicesig/keys";

  @TempDir Path dir;

  @Test
  void rotatesUnderLoadAndThenRevokes() throws Exception {
    try (Site site = new Site(dir).start()) {
      VerifyingKey first = site.key.verifyingKey();
      SignedMessage early = site.sign("early");

      VerifyingKey second = site.directory.ownKeys().rotate(Optional.of(Algorithm.ML_DSA_44));
      // Every request on the way is answered, and with a key that is already trusted.
      for (KeyId used = first.id(); !used.equals(second.id()); ) {
        SignedMessage signed = site.sign("meanwhile");
        assertThat(site.verdict(signed)).isEqualTo("valid");
        used = signed.inspect().keyId();
      }
      assertThat(site.verdict(early)).isEqualTo("valid");
      JsonNode document = site.get(DOCUMENT).json();
      assertThat(document.findValuesAsText("status")).containsExactly("retired", "current");
      assertThat(document.at("/keys/1/public_key").binaryValue()).isEqualTo(second.encoded());
      assertStatement(document.get("endorsements"), "splicesig/key", second, first);

      assertThatThrownBy(() -> site.directory.ownKeys().revoke(second.id(), Map.of()))
          .hasMessageContaining("rotate first");
      site.directory.ownKeys().revoke(first.id(), Map.of());
      Site.eventually(() -> site.get(DOCUMENT).body().contains("revoked"));
      assertThat(site.verdict(early)).isEqualTo("revoked");
      assertThat(site.verdict(site.sign("late"))).isEqualTo("valid");
      assertStatement(
          site.get(DOCUMENT).json().get("revocations"), "splicesig/revoke", first, second);

      site.stop();
      Files.writeString(site.path.resolve("signing.pub"), first.toPem());
      assertThatThrownBy(site::start).hasMessageContaining("has been revoked");
    }
  }

  @Test
  void keepsTheOldKeyUntilTheNextSignsButNeverARevokedOne() throws Exception {
    var next = new FaultyKey();
    next.set(FaultyKey.Mood.THROWS);
    try (Site site = new Site(dir)) {
      VerifyingKey first = site.key.verifyingKey();
      site.start(key -> key.verifyingKey().equals(first) ? key : next.apply(key));
      VerifyingKey second = site.directory.ownKeys().rotate(Optional.empty());

      Site.eventually(() -> site.status().get("warnings").toString().contains("vault is sealed"));
      site.assertSigns();

      site.directory.ownKeys().revoke(first.id(), Map.of());
      Site.eventually(() -> site.get("/healthz").status() == 503);
      site.send(site.signRequest("revoked")).assertProblem(503, "the key");

      next.set(FaultyKey.Mood.WORKS);
      Site.eventually(() -> site.get("/healthz").status() == 200);
      assertThat(site.sign("again").inspect().keyId()).isEqualTo(second.id());
    }
  }

  @Test
  void movesToAKeyBehindACommandOnlyOnceThatHasSigned() throws Exception {
    OpenSsl.run(dir, "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out next.key");
    VerifyingKey next = SigningKey.read(dir.resolve("next.key")).verifyingKey();
    Path settings =
        Files.writeString(
            dir.resolve("next.toml"),
            Site.settings(
                "key.type = 'command'",
                "key.command = ['openssl', 'dgst', '-sha256', '-sign', '"
                    + dir.resolve("next.key")
                    + "']"));
    try (Site site = new Site(dir).start()) {
      OwnKeys keys = site.directory.ownKeys();
      VerifyingKey wrong = SigningKey.generate(Algorithm.ECDSA_P256).verifyingKey();
      assertThatThrownBy(() -> keys.rotate(settings, wrong, Map.of()))
          .hasMessageContaining("do not match");
      assertThat(site.directory.keys().keys()).hasSize(1);

      keys.rotate(settings, next, Map.of());

      Site.eventually(() -> site.status().at("/key/type").asText().equals("command"));
      assertThat(site.sign("moved").inspect().keyId()).isEqualTo(next.id());
      assertThatThrownBy(() -> keys.rotate(settings, next, Map.of()))
          .hasMessageContaining("used here before");
      assertThatThrownBy(() -> keys.rotate(Optional.empty())).hasMessageContaining("--config");
    }
  }

  @Test
  void aKeyThatIsReplacedByHandStillVerifiesButCannotReturn() throws IOException {
    try (Site site = new Site(dir).start()) {
      SignedMessage early = site.sign("early");
      site.stop();
      SigningKey next = SigningKey.generate(Algorithm.ED25519);
      next.write(site.path.resolve("next.key"));
      Files.writeString(site.path.resolve("signing.pub"), next.verifyingKey().toPem());

      site.configure("key.file = 'next.key'").start();

      assertThat(site.verdict(early)).isEqualTo("valid");
      assertThat(site.get(DOCUMENT).json().get("endorsements")).isEmpty();
      site.stop();
      Files.writeString(site.path.resolve("signing.pub"), site.key.verifyingKey().toPem());
      assertThatThrownBy(() -> site.configure().start()).hasMessageContaining("is retired");
    }
  }

  private static void assertStatement(
      JsonNode statements, String context, VerifyingKey subject, VerifyingKey signer)
      throws MalformedException {
    assertThat(statements).hasSize(1);
    byte[] json = statements.get(0).toString().getBytes(UTF_8);
    SignedMessage signed = MessageJson.reader().parseSigned(json, 0, json.length);
    assertThat(signed.message()).isEqualTo(Message.of(subject.encoded(), context));
    assertThat(Verifier.of(TrustedKeys.of(Site.ORIGIN, signer)).verify(signed).isValid()).isTrue();
  }
}
