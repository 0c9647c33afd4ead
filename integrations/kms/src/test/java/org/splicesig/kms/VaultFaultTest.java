package org.splicesig.kms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.kms.ServiceLab.assertSigns;
import static org.splicesig.kms.ServiceLab.signOnce;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.kms.testing.StandIn;
import org.splicesig.kms.testing.StandIn.Asked;
import org.splicesig.kms.testing.StandIn.Reply;

/** What a healthy Vault does not do, from a stand-in; and settings that are refused. */
class VaultFaultTest {
  private static final String TOKEN = "hvs.secret";

  private final SigningKey held = SigningKey.generate(Algorithm.ED25519);
  private StandIn vault;

  @BeforeEach
  void start() throws IOException {
    vault = new StandIn(this::transit);
  }

  @AfterEach
  void stop() {
    vault.close();
  }

  private Reply transit(Asked request) {
    Base64.Encoder base64 = Base64.getEncoder();
    if (request.method().equals("GET")) {
      return new Reply(
          200,
          "{\"data\":{\"type\":\"ed25519\",\"keys\":{\"7\":{\"public_key\":\"%s\"}}}}"
              .formatted(base64.encodeToString(held.verifyingKey().encoded())));
    }
    byte[] input = Base64.getDecoder().decode(request.member("input"));
    return signature(
        "vault:v7:"
            + base64.encodeToString(held.signer().sign(input).toCompletableFuture().join()));
  }

  private static Reply signature(String text) {
    return new Reply(200, "{\"data\":{\"signature\":\"" + text + "\"}}");
  }

  private VaultKey key() {
    return VaultKey.builder(vault.url(), "a").token(() -> TOKEN);
  }

  @Test
  void outlastsASealAThrottleAndALostConnection() throws IOException {
    SigningKey key = key().namespace("team/a").open();
    vault.replyOnce(new Reply(503, "{\"errors\":[\"Vault is sealed\"]}"));
    vault.replyOnce(new Reply(429, "{\"errors\":[\"rate limit quota exceeded\"]}"));
    vault.next.add(
        request -> {
          throw new IOException();
        });

    assertThat(signOnce(key)).hasSize(64);
    assertThat(vault.requests)
        .hasSize(6)
        .allMatch(request -> request.headers().getFirst("X-Vault-Namespace").equals("team/a"));
  }

  @Test
  void leavesVaultAloneForItsRetryAfter() throws IOException {
    SigningKey key = key().open();
    vault.replyOnce(new Reply(429, "{\"errors\":[\"quota\"]}", Map.of("Retry-After", "60")));

    assertThatThrownBy(() -> signOnce(key)).hasMessageContaining("429 for transit/sign/a: quota");
    assertThatThrownBy(() -> signOnce(key)).hasMessageContaining("429");
    assertThat(vault.requests).hasSize(3);
  }

  @Test
  void keepsToItsQuota() throws IOException {
    SigningKey key = key().maxCallsPerSecond(5).open();
    long start = System.nanoTime();
    for (int i = 0; i < 3; i++) {
      signOnce(key);
    }

    // A busy machine can only make it later.
    assertThat(vault.requests.get(4).at() - start).isGreaterThanOrEqualTo(400_000_000);
  }

  @Test
  void aCallThatHangsEndsWhenItIsInterrupted() throws Exception {
    SigningKey key = key().open();
    var asked = new CountDownLatch(1);
    vault.next.add(
        request -> {
          asked.countDown();
          new CountDownLatch(1).await();
          throw new AssertionError();
        });
    var outcome = new CompletableFuture<CompletableFuture<byte[]>>();
    var caller =
        new Thread(() -> outcome.complete(key.signer().sign(new byte[1]).toCompletableFuture()));
    caller.start();
    asked.await();
    caller.interrupt();

    assertThatThrownBy(outcome.get()::join).hasMessageContaining("interrupted");
    assertSigns(key);
  }

  @ParameterizedTest
  @CsvSource({
    "vault:v8:AAAA, no signature of version 7",
    "vault:v7:*, not base64",
    "vault:v7:AAAA, does not verify with its own public key"
  })
  void checksASignatureAtTheStart(String signature, String cause) {
    vault.next.add(this::transit);
    vault.replyOnce(signature(signature));

    assertThatIOException().isThrownBy(key()::open).withMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          200 | <html>                              | is not Vault's: not JSON
          200 | {"data":null}                       | its type is ''
          200 | {"data":{"type":"ed25519"}}         | it has no public key
          400 | <html>hvs.secret                    | a proxy may have given it
          400 | {"errors":["no\\nhvs.secret","b"]}  | no [the token]; b
          307 | {}                                  | a redirect is not followed
          """)
  void namesAnOddAnswerButNotTheToken(int status, String body, String cause) {
    vault.replyOnce(new Reply(status, body, Map.of("Location", vault.url() + "/elsewhere")));

    assertThatIOException()
        .isThrownBy(key()::open)
        .withMessageContaining(cause)
        .withMessageNotContaining(TOKEN);
    assertThat(vault.requests).hasSize(1);
  }

  @Test
  void refusesALongAnswer() {
    vault.replyOnce(new Reply(200, " ".repeat(VaultAnswer.MAX_BYTES) + "{}"));

    assertThatIOException()
        .isThrownBy(key()::open)
        .withMessageContaining("more than 4194304 bytes");
  }

  @Test
  void refusesBadSettingsBeforeAnyRequest(@TempDir Path dir) throws IOException {
    assertThatIOException()
        .isThrownBy(key().token(() -> TOKEN + "\nmore")::open)
        .withMessageContaining("one word")
        .withMessageNotContaining(TOKEN);
    assertThatIOException()
        .isThrownBy(key().trust(Files.writeString(dir.resolve("ca"), "text"))::open)
        .withMessageContaining("PEM certificates");
    assertThatIllegalStateException()
        .isThrownBy(VaultKey.builder(vault.url(), "a")::open)
        .withMessageContaining("needs a token");
    assertThatIllegalArgumentException().isThrownBy(() -> VaultKey.builder(vault.url(), "a/../b"));
    assertThatIllegalArgumentException().isThrownBy(() -> key().mount("../sys"));
    assertThatIllegalArgumentException().isThrownBy(() -> key().maxCallsPerSecond(Double.NaN));
    HttpClient following =
        HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NORMAL).build();
    assertThatIllegalArgumentException().isThrownBy(() -> key().client(following));
    assertThat(vault.requests).isEmpty();
  }

  // With an empty token no request can be made, so nothing is sent even if the guard fails.
  @Test
  void keepsTheTokenOffPlainHttpBeyondLoopback() {
    VaultKey plain = VaultKey.builder(URI.create("http://127.0.0.1.invalid"), "a").token(() -> "");

    assertThatIllegalStateException().isThrownBy(plain::open).withMessageContaining("in the clear");
    assertThatIOException()
        .isThrownBy(plain.allowPlainHttp(true)::open)
        .withMessageContaining("one word");
  }
}
