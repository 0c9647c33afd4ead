package org.splicesig.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.gateway.FaultyKey.Mood;
import org.splicesig.gateway.server.Gateway;

class KeyFaultTest {
  private static final String OPENSSL = "exec openssl dgst -sha256 -sign signing.key";

  @TempDir Path dir;
  private final FaultyKey key = new FaultyKey();

  @ParameterizedTest
  @CsvSource({
    "THROWS, 60, the vault is sealed",
    "HANGS, 0.5, no signature within 500 ms",
    "SIGNS_GARBAGE, 60, does not verify"
  })
  void failsRequestsSaysSoAndRecoversWithNoRequest(Mood fault, double seconds, String cause)
      throws IOException {
    Duration deadline = Duration.ofMillis(Math.round(1000 * seconds));
    try (Site site = new Site(dir).configure("key.deadline_seconds = " + seconds)) {
      Stalls.outlast(deadline, () -> site.start(key));
      key.set(fault);
      Answer refusal = site.send(site.signRequest("lost"));

      refusal.assertProblem(503, "the key is failing");
      site.get("/healthz").assertProblem(503, "the key is failing");
      assertThat(refusal.body()).doesNotContain(cause);
      assertThat(site.status().at("/key/error").asText()).contains(cause);
      assertThat(site.get("/metrics").body()).contains("splicesig_key_up 0.0");

      key.set(Mood.WORKS);
      Site.eventually(() -> site.get("/healthz").status() == 200);
      site.assertValid(Stalls.outlast(deadline, () -> site.sign("back")));
      assertThat(site.status().at("/signing/messages").intValue()).isEqualTo(1);
    }
  }

  @Test
  void aRequestDoesNotWaitOutTheDeadlinesOfTheBatchesBeforeIt() throws IOException {
    try (Site site = new Site(dir).configure("mode = 'simple'", "key.deadline_seconds = 0.3")) {
      Stalls.outlast(Duration.ofMillis(300), () -> site.start(key));
      key.set(Mood.HANGS);
      site.post("/v1/sign", Site.messages(1_000, "{\"text\":\"\"}")).assertProblem(503, "the key");

      site.send(site.signRequest("behind 999 batches")).assertProblem(503, "the key");

      assertThat(key.calls).hasValueLessThan(500);
    }
  }

  @Test
  void noticesThatAnIdleKeyHasFailed() throws IOException {
    try (Site site = new Site(dir).configure("key.check_seconds = 0.1").start(key)) {
      key.set(Mood.THROWS);
      Site.eventually(() -> site.get("/healthz").status() == 503);
    }
  }

  @Test
  void aKeyFileThatDoesNotMatchStopsTheStart() throws IOException {
    Site site = new Site(dir);
    Files.writeString(site.path.resolve("signing.pub"), otherKey(Algorithm.ED25519));

    assertThatThrownBy(site::start).hasMessageContaining("signing.key does not match signing.pub");
  }

  @Test
  void aMissingKeyIsNotMade() throws IOException {
    Site site = new Site(dir);
    Files.delete(site.path.resolve("signing.key"));

    assertThatThrownBy(site::start)
        .isInstanceOf(IOException.class)
        .hasMessageContaining("signing.key");
    assertThat(site.path.resolve("signing.key")).doesNotExist();
  }

  @Test
  void takesRawEcdsa() throws IOException {
    Site site = new Site(dir, Algorithm.ECDSA_P256);
    OpenSsl.run(dir, "version");
    command(site, 60);
    script(
        site,
        "openssl dgst -sha256 -sign signing.key | openssl asn1parse -inform DER"
            + " | sed -n 's/.*INTEGER *://p' | while read n; do printf %64s $n; done"
            + " | tr ' ' 0 | fold -w2 | while read b || [ -n \"$b\" ]; do"
            + " printf \"\\\\$(printf %o 0x$b)\"; done");

    try (site) {
      site.start().assertSigns();
    }
  }

  @ParameterizedTest
  @CsvSource({"echo quota used up >&2; exit 3, 60, quota used up", "exec sleep 600, 1, within"})
  void signsThroughOpenSslAndOutlivesItsFailures(String broken, int seconds, String cause)
      throws IOException {
    OpenSsl.run(dir, "version");
    Duration deadline = Duration.ofSeconds(seconds);
    try (Site site = new Site(dir, Algorithm.ECDSA_P256)) {
      command(site, seconds);
      script(site, OPENSSL);
      Stalls.outlast(deadline, site::start);
      site.assertValid(Stalls.outlast(deadline, () -> site.sign("before")));
      assertThat(site.status().at("/key/type").asText()).isEqualTo("command");

      script(site, broken);
      site.send(site.signRequest("lost")).assertProblem(503, "the key is failing");
      assertThat(site.status().at("/key/error").asText()).contains(cause);

      script(site, OPENSSL);
      Site.eventually(() -> site.get("/healthz").status() == 200);
      site.assertValid(Stalls.outlast(deadline, () -> site.sign("after")));
    }
  }

  @Test
  void aCommandWithAnotherKeyStopsTheStart() throws IOException {
    OpenSsl.run(dir, "version");
    Site site = new Site(dir, Algorithm.ECDSA_P256);
    command(site, 60);
    script(site, OPENSSL);
    Files.writeString(site.path.resolve("signing.pub"), otherKey(Algorithm.ECDSA_P256));

    assertThatThrownBy(site::start).hasMessageContainingAll("signing.pub", "do not match");
  }

  @Test
  void readsAPasswordFromItsFileAndRotatesNoEncryptedKey() throws IOException {
    try (Site site = new Site(dir)) {
      OpenSsl.run(site.path, "pkcs8 -topk8 -in signing.key -out locked -passout pass:sesame");
      Files.move(
          site.path.resolve("locked"),
          site.path.resolve("signing.key"),
          StandardCopyOption.REPLACE_EXISTING);
      assertThatThrownBy(site::start).hasMessageContaining("password");
      assertThatThrownBy(() -> site.directory.ownKeys().rotate(Optional.empty()))
          .hasMessageContaining("--config");
      Gateway.start(site.path, Map.of("SPLICESIG_KEY_PASSWORD", "sesame")).close();

      Files.writeString(site.path.resolve("password"), "sesame\r\n");
      site.configure("key.password_file = 'password'").start().assertSigns();
    }
  }

  private static void script(Site site, String line) throws IOException {
    Path script = site.path.resolve("sign.sh");
    Path next = Files.writeString(site.path.resolve("next.sh"), "cd \"${0%/*}\"\n" + line + "\n");
    Files.move(next, script, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Has the gateway sign with whatever {@link #script} last wrote. */
  private static void command(Site site, int deadlineSeconds) throws IOException {
    site.configure(
        "[key]",
        "type = 'command'",
        "command = ['sh', '" + site.path.resolve("sign.sh") + "']",
        "deadline_seconds = " + deadlineSeconds);
  }

  private static String otherKey(Algorithm algorithm) {
    return SigningKey.generate(algorithm).verifyingKey().toPem();
  }
}
