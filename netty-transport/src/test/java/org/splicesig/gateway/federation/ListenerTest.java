package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.gateway.Site.eventually;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.gateway.Answer;
import org.splicesig.gateway.OpenSsl;
import org.splicesig.gateway.Wire;
import org.splicesig.gateway.server.Gateway;

/** Federation's own listener, TLS on links, and the pages. */
class ListenerTest extends Mesh {
  private void certify(String name, String address) throws IOException {
    OpenSsl.run(
        dir,
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=%1$s -addext subjectAltName=IP:%2$s -keyout %1$s.key -out %1$s.crt"
            .formatted(name, address));
  }

  @Test
  void peersHaveAListenerOfTheirOwnWhereNoTokenOpensAnything() throws Exception {
    Member a = node("a");
    Member b = node("b", "federation.listen = '127.0.0.1:0'");
    b.trust(a);
    URI forPeers = b.start().site.federationUri();
    a.add(b.origin, b.site.key.verifyingKey(), forPeers + "/");
    a.start().send("room", "hello", b);
    b.assertReads("room", "hello");

    b.site.get("/federation/v1").assertProblem(404, "no such route");
    try (Wire wire = new Wire(forPeers.getPort())) {
      wire.write(Wire.get("/v1/status", b.site.token)).read().assertProblem(404, "no such route");
      wire.write(Wire.get("/federation/v1", null)).read().assertProblem(426, "WebSocket");
      assertThat(wire.write(Wire.get("/healthz", null)).read().status()).isEqualTo(200);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, b, ''",
    "127.0.0.9, b, No subject alternative names",
    "127.0.0.1, other, certification path"
  })
  void aLinkOverTlsNeedsATrustedCertificateForTheHost(String address, String trusted, String error)
      throws Exception {
    certify("b", address);
    certify("other", address);
    Member a = node("a", "federation.trust = '../" + trusted + ".crt'");
    Member b =
        node(
            "b",
            "[federation]",
            "listen = '127.0.0.1:0'",
            "certificate = '../b.crt'",
            "key = '../b.key'");
    b.trust(a);
    a.add(b.origin, b.site.key.verifyingKey(), b.start().site.federationUri().toString());
    String large = "x".repeat(1 << 20);
    a.start().send("room", List.of(large, large, large), b);
    if (error.isEmpty()) {
      assertThat(b.read("room", 3)).hasSize(3);
    } else {
      eventually(() -> a.peer(b.origin).at("/link/outgoing/error").asText().contains(error));
      b.assertReads("room");
    }
  }

  @Test
  void aDiallerSaysWhyItStops() throws Exception {
    Member a = node("a");
    Member b = node("b");
    link(a, b);
    a.send("room", "hello", b);
    a.drain(b);

    a.site.stop();

    eventually(() -> !b.peer(a.origin).at("/link/incoming/up").asBoolean());
    assertThat(b.peer(a.origin).at("/link/incoming/error").asText()).contains("shutting down");
  }

  /** The wildcard address reaches the test's own gateway, and does not count as loopback. */
  @Test
  void plainHttpIsDialledOnLoopbackOnly() throws Exception {
    Member a = node("a");
    Member b = node("b");
    b.trust(a);
    a.add(b.origin, b.site.key.verifyingKey(), b.start().url().replace("127.0.0.1", "0.0.0.0"));
    a.start().send("room", "hello", b);
    eventually(() -> a.peer(b.origin).at("/link/outgoing/error").asText().contains("needs https"));
    b.assertReads("room");
  }

  @Test
  void pagesAreServedWithAPolicyAndOtherFilesAreNot() throws Exception {
    Member a = node("a", "pages = '.'");
    Files.writeString(a.site.path.resolve("index.html"), "<p>hi");
    Answer page = a.start().site.send(Wire.get("/pages/", null));
    assertThat(page.body()).isEqualTo("<p>hi");
    assertThat(page.headers().get("content-security-policy")).contains("default-src 'self'");
    for (String path :
        List.of(
            "/pages/signing.key", "/pages/token", "/pages/../a/index.html", "/pages/tokens.json")) {
      a.site.get(path).assertProblem(404, "no such route");
    }
  }

  @Test
  void aBackupOfARunningGatewayServesAndOverwritesNothing() throws Exception {
    Member a = node("a").start();
    a.send("room", "kept");
    Path copy = dir.resolve("backups/monday");
    a.site.directory.backUp(copy);
    a.send("room", "later");
    assertThatThrownBy(() -> a.site.directory.backUp(copy))
        .hasMessageContaining("overwrites nothing");
    assertThatThrownBy(() -> a.site.directory.backUp(a.site.path.resolve("inner")))
        .hasMessageContaining("is inside");
    for (String name : List.of("store.db", "signing.key", "token")) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(copy.resolve(name))))
          .isEqualTo("rw-------");
    }

    a.site.stop();
    try (Gateway restored = Gateway.start(copy);
        Wire wire = new Wire(restored.uri().getPort())) {
      Answer page = wire.write(Wire.get("/v1/messages?conversation=room", a.site.token)).read();
      assertThat(Member.texts(page.json().get("messages"))).containsExactly("kept");
    }
  }
}
