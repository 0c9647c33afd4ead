package org.splicesig.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Message;

/** HTTP itself, as careless clients speak it. */
class HttpTest {
  private static final String BODY = Site.messages(1, "{\"text\":\"x\"}");
  private static final Message MESSAGE = Message.of(new byte[] {'x'});

  private Site site;

  @BeforeEach
  void start(@TempDir Path dir) throws IOException {
    site = new Site(dir).configure("limits.request_bytes = 100_000").start();
  }

  @AfterEach
  void stillServes() throws IOException {
    try (Site closing = site) {
      closing.assertSigns();
    }
  }

  private String head(String... headers) {
    return Wire.head("POST", "/v1/sign", site.token, headers);
  }

  @Test
  void answersPipelinedRequestsInOrder() throws IOException {
    var requests = new StringBuilder();
    for (int i = 0; i < 200; i++) {
      // Slow, quick, refused by its head and refused by its body.
      requests
          .append(site.signRequest(text(i)))
          .append(Wire.get("/healthz", null))
          .append(Wire.post("/v1/sign", "wrong", BODY))
          .append(Wire.post("/v1/sign", site.token, "{"));
    }
    try (Wire wire = site.connect()) {
      CompletableFuture<Void> written =
          CompletableFuture.runAsync(
              () -> {
                try {
                  wire.write(requests.toString()).socket.shutdownOutput();
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              });
      for (int i = 0; i < 200; i++) {
        site.assertValid(wire.read().signed(0, Message.of(text(i).getBytes(UTF_8))));
        assertThat(wire.read().body()).contains("ok");
        wire.read().assertProblem(401, "token");
        wire.read().assertProblem(400, "cut short");
      }
      written.join();
      wire.assertEnded();
    }
  }

  private static String text(int i) {
    return (i + " ").repeat(i % 10 == 0 ? 5_000 : 1);
  }

  @Test
  void servesOthersBetweenTheBytesOfARequest() throws IOException {
    try (Wire slow = site.connect();
        Wire other = site.connect()) {
      for (char c : site.signRequest("x").toCharArray()) {
        slow.write(String.valueOf(c));
        assertThat(other.write(site.signRequest("y")).read().status()).isEqualTo(200);
      }
      site.assertValid(slow.read().signed(0, MESSAGE));
    }
  }

  @Test
  void aBodyThatIsCutShortSignsNothing() throws IOException {
    String whole = head("Content-Length: " + (BODY.length() + 1)) + BODY;
    try (Wire wire = site.connect()) {
      wire.write(whole).socket.shutdownOutput();
      wire.read().assertProblem(400, "cut short");
      wire.assertEnded();
    }
    try (Wire reset = site.connect().write(whole)) {
      Site.eventually(() -> site.memoryUsed() > 0);
      reset.socket.setSoLinger(true, 0);
    }
    assertThat(site.status().at("/signing/messages").intValue()).isZero();
  }

  @Test
  void refusesByTheHeadWithoutWaitingForTheBody() throws IOException {
    site.send(Wire.head("POST", "/v1/sign", "wrong", "Content-Length: 1000"))
        .assertProblem(401, "token");
    try (Wire wire = site.connect()) {
      wire.write(head("Content-Length: 9000000000")).read().assertProblem(413, "limit is 100000");
      wire.assertEnded();
    }
    try (Wire wire = site.connect()) {
      wire.write(head("Content-Length: 100001", "Expect: 100-continue"))
          .read()
          .assertProblem(413, "100001");
    }
  }

  @Test
  void readsChunksUpToTheLimit() throws IOException {
    String chunked = head("Transfer-Encoding: chunked", "Expect: 100-continue");
    try (Wire wire = site.connect()) {
      assertThat(wire.write(chunked).read().status()).isEqualTo(100);
      wire.write(chunk(BODY.substring(0, 5)) + chunk(BODY.substring(5)) + chunk(""));
      site.assertValid(wire.read().signed(0, MESSAGE));

      assertThat(wire.write(chunked).read().status()).isEqualTo(100);
      wire.write(chunk(" ".repeat(60_000)).repeat(50)).read().assertProblem(413, "100000");
      wire.assertEnded();
    }
    site.send(head("Transfer-Encoding: chunked") + "zz\r\n").assertProblem(400, "chunks");
  }

  private static String chunk(String text) {
    return Integer.toHexString(text.length()) + "\r\n" + text + "\r\n";
  }

  @Test
  void endsAConnectionWhoseFramingIsInDoubt() throws IOException {
    Map<String, Integer> statuses =
        Map.of(
            "nonsense\r\n\r\n",
            400,
            "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n",
            400,
            head("Content-Length: -1"),
            400,
            head("Content-Length: 1", "Content-Length: 2"),
            400,
            head("Transfer-Encoding: gzip"),
            400,
            Wire.get("/" + "x".repeat(5_000), null),
            414,
            head("Cookie: " + "x".repeat(9_000)),
            431,
            head(Collections.nCopies(200, "a: b").toArray(String[]::new)),
            431);
    for (Map.Entry<String, Integer> bad : statuses.entrySet()) {
      try (Wire wire = site.connect()) {
        wire.write(bad.getKey() + site.signRequest("smuggled"))
            .read()
            .assertProblem(bad.getValue(), "");
        wire.assertEnded();
      }
    }
    assertThat(site.status().at("/signing/messages").intValue()).isZero();
  }

  @Test
  void knowsItsRoutesMethodsAndVersions() throws IOException {
    site.get("/v1/nothing").assertProblem(404, "no such route");
    assertThat(site.get("/v1/sign").headers()).containsEntry("allow", "POST");
    site.send(head("Content-Encoding: gzip", "Content-Length: 0")).assertProblem(415, "compressed");
    site.send(Wire.head("GET", "/healthz", null, "Content-Length: 9"))
        .assertProblem(400, "no body");
    assertThat(site.get("http://localhost/healthz?").status()).isEqualTo(200);
    try (Wire wire = site.connect()) {
      assertThat(wire.write(Wire.head("HEAD", "/healthz", null)).readHead().status())
          .isEqualTo(200);
      assertThat(
              wire.write("GET /healthz HTTP/1.0\r\nConnection: keep-alive\r\n\r\n")
                  .read()
                  .headers())
          .containsEntry("connection", "keep-alive");
      assertThat(wire.write("GET /healthz HTTP/1.0\r\n\r\n").read().status()).isEqualTo(200);
      wire.assertEnded();
    }
  }

  @Test
  void countsRequestsUnderLabelsThatNoClientChooses() throws IOException {
    site.post("/v1/sign", Site.messages(3, "{\"text\":\"\"}"));
    site.get("/made-up");

    assertThat(site.get("/metrics").body())
        .contains(
            "splicesig_messages_signed_total 3.0",
            "splicesig_root_signatures_total 1.0",
            "splicesig_requests_seconds_count{route=\"/v1/sign\",status=\"200\"} 1",
            "splicesig_requests_seconds_count{route=\"other\",status=\"404\"} 1")
        .doesNotContain("made-up");
  }
}
