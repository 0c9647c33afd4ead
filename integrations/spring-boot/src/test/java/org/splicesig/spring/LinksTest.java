package org.splicesig.spring;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.spring.Applications.A;
import static org.splicesig.spring.Applications.B;
import static org.splicesig.spring.Applications.HELLO;
import static org.splicesig.spring.Applications.PEER_B;
import static org.splicesig.spring.Applications.bare;
import static org.splicesig.spring.Applications.withNodeIn;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Programs;
import org.splicesig.SignedMessage;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.netty.NettyLinks;

class LinksTest {
  @TempDir Path dir;

  @Test
  void twoApplicationsFederateOverTls() {
    String request =
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout tls.key -out tls.pem"
            + " -subj /CN=b -addext subjectAltName=IP:127.0.0.1";
    Programs.run(dir, "openssl", request.split(" ", -1));
    bare()
        .withPropertyValues(
            "splicesig.origin=b.example",
            "splicesig.key.pem=" + B.toPem(),
            "splicesig.node.file=" + dir.resolve("b.db"),
            "splicesig.links.certificate=" + dir.resolve("tls.pem"),
            "splicesig.links.certificate-key=" + dir.resolve("tls.key"),
            "splicesig.peers[0].origin=a.example",
            "splicesig.peers[0].keys=" + A.verifyingKey().toPem())
        .run(
            b -> {
              String url = b.getBean(NettyLinks.class).uri().toString();
              assertThat(url).startsWith("https://");
              var heard = new CompletableFuture<SignedMessage>();
              var unused =
                  b.getBean(Node.class)
                      .conversation("room-7")
                      .subscribe(ReadFrom.oldest(), each -> heard.complete(each.signed()));
              sendFromA(url, heard);
            });
  }

  @Test
  void linksDialThroughTheProxy() throws IOException {
    try (var proxy = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
      proxy.setSoTimeout(120_000);
      String address = "127.0.0.1:" + proxy.getLocalPort();
      withNodeIn(dir)
          .withPropertyValues(PEER_B)
          .withPropertyValues(
              "splicesig.peers[0].url=https://b.invalid",
              "splicesig.links.proxy=http://" + address,
              "splicesig.links.no-proxy=c.example")
          .run(
              a -> {
                a.getBean(Node.class).conversation("room-7").append(HELLO, "b.example");
                try (Socket dial = proxy.accept()) {
                  assertThat(dial.getInputStream().readNBytes(8)).asString().isEqualTo("CONNECT ");
                }
              });
    }
  }

  private void sendFromA(String url, CompletableFuture<SignedMessage> heard) {
    withNodeIn(dir)
        .withPropertyValues(PEER_B)
        .withPropertyValues(
            "splicesig.peers[0].url=" + url, "splicesig.links.trust=" + dir.resolve("tls.pem"))
        .run(
            a -> {
              var sent = a.getBean(Node.class).conversation("room-7").append(HELLO, "b.example");
              assertThat(heard.get(2, MINUTES).id())
                  .isEqualTo(sent.toCompletableFuture().join().id());
            });
  }
}
