package org.splicesig.netty;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.gateway.Site.eventually;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.gateway.Answer;
import org.splicesig.gateway.ForwardProxy;
import org.splicesig.gateway.OpenSsl;
import org.splicesig.gateway.Wire;

/** Embedded nodes on loopback. */
@SuppressWarnings("AddressSelection") // The certificates name this address.
class NettyLinksTest {
  @TempDir Path dir;

  @Test
  void twoNodesTalkBothWays() throws Exception {
    NettyLinks linksA = loopback();
    NettyLinks linksB = loopback();
    try (Node a = start("a.example", linksA);
        Node b = start("b.example", linksB)) {
      a.peers().add("b.example", linksB.uri().toString(), b.keys().signing());
      b.peers().add("a.example", linksA.uri().toString(), a.keys().signing());

      assertCarries(a, b, "hello".getBytes(UTF_8));
      assertCarries(b, a, new byte[Draft.MAX_BYTES]);
    }
  }

  @Test
  void linksDialThroughAProxyExceptToLoopback() throws Exception {
    try (var proxy = new ForwardProxy()) {
      NettyLinks linksA = loopback().dialThrough(URI.create(proxy.url())).allowPlainHttp();
      NettyLinks linksB = loopback().dialThrough(URI.create(proxy.url())).behindProxy("b.invalid");
      try (Node a = start("a.example", linksA);
          Node b = start("b.example", linksB)) {
        String authority = "b.invalid:" + linksB.uri().getPort();
        a.peers().add("b.example", "http://" + authority, b.keys().signing());
        b.peers().add("a.example", linksA.uri().toString(), a.keys().signing());

        assertCarries(a, b, new byte[Draft.MAX_BYTES]);
        assertCarries(b, a, "hello".getBytes(UTF_8));
        String toB = "CONNECT " + authority + " ";
        assertThat(proxy.heads).isNotEmpty().allMatch(head -> head.startsWith(toB));
      }
    }
  }

  @Test
  void overTlsOnlyATrustedCertificateIsTakenAndARenewalCounts() throws Exception {
    certify("trusted");
    certify("served");
    NettyLinks linksA = loopback().trust(dir.resolve("trusted.pem"));
    NettyLinks linksB = loopback().tls(dir.resolve("served.pem"), dir.resolve("served.key"));
    try (Node a = start("a.example", linksA);
        Node b = start("b.example", linksB)) {
      assertThat(linksB.uri()).hasScheme("https");
      b.peers().add("a.example", null, a.keys().signing());
      a.peers().add("b.example", linksB.uri().toString(), b.keys().signing());
      eventually(() -> !a.peers().status("b.example").orElseThrow().outgoing().error().isEmpty());
      assertThat(a.peers().status("b.example").orElseThrow().outgoing().error())
          .containsIgnoringCase("certif");

      for (String suffix : List.of(".pem", ".key")) {
        Files.write(
            dir.resolve("served" + suffix), Files.readAllBytes(dir.resolve("trusted" + suffix)));
      }
      linksB.renewCertificate();

      assertCarries(a, b, "hello".getBytes(UTF_8));
    }
  }

  @Test
  void thePortServesOnlyLinksAndOnlyToItsOwnHosts() throws Exception {
    NettyLinks links = loopback().behindProxy("chat.example");
    try (Node unused = start("a.example", links)) {
      String request = Wire.get("/v1/status", null);
      ask(links, request).assertProblem(404, "only /federation/v1");
      ask(links, request.replace("localhost", "chat.example")).assertProblem(404, "only");
      ask(links, request.replace("localhost", "other.example")).assertProblem(421, "host");
    }
  }

  @Test
  void aStartThatCannotListenNamesTheCauseAndFreesTheStore() throws Exception {
    SigningKey key = SigningKey.generate(Algorithm.ED25519);
    NettyLinks taken = loopback();
    try (Node unused = start("b.example", taken)) {
      var address = new InetSocketAddress("127.0.0.1", taken.uri().getPort());
      assertThatThrownBy(() -> start("a.example", key, NettyLinks.on(address)))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("in use");
      assertThatThrownBy(() -> start("a.example", key, NettyLinks.on(new InetSocketAddress(0))))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("beyond loopback");

      start("a.example", key, loopback()).close();
    }
  }

  private static NettyLinks loopback() {
    return NettyLinks.on(new InetSocketAddress("127.0.0.1", 0));
  }

  private Node start(String origin, NettyLinks links) throws IOException {
    return start(origin, SigningKey.generate(Algorithm.ED25519), links);
  }

  private Node start(String origin, SigningKey key, NettyLinks links) throws IOException {
    return Node.builder(origin, key).store(dir.resolve(origin + ".db")).transport(links).start();
  }

  private void certify(String name) throws IOException {
    OpenSsl.run(
        dir,
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=%1$s -addext subjectAltName=IP:127.0.0.1 -keyout %1$s.key -out %1$s.pem"
            .formatted(name));
  }

  private static Answer ask(NettyLinks links, String request) throws IOException {
    try (var wire = new Wire(links.uri().getPort())) {
      return wire.write(request).read();
    }
  }

  private static void assertCarries(Node from, Node to, byte[] message) throws Exception {
    String room = "from " + from.origin();
    var heard = new CompletableFuture<SignedMessage>();
    CompletableFuture<Void> subscription =
        to.conversation(room).subscribe(ReadFrom.oldest(), each -> heard.complete(each.signed()));

    SignedMessage sent =
        from.conversation(room).append(message, to.origin()).toCompletableFuture().get();

    assertThat(heard.get().id()).isEqualTo(sent.id());
    assertThat(heard.get().message()).isEqualTo(sent.message());
    subscription.cancel(false);
  }
}
