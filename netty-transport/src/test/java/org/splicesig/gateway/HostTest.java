package org.splicesig.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Message;
import org.splicesig.spi.NodeUrl;

/** Where a gateway listens, and by which names it is reached. */
class HostTest {
  @TempDir Path dir;

  @Test
  void overLoopbackOnlyItsOwnNamesAreServedAndEachReplyHasADate() throws IOException {
    try (Site site =
        new Site(dir)
            .configure("hosts = ['Bücher.example', 'my_gw']", "federation.listen = '127.0.0.1:0'")
            .start()) {
      for (URI listener : List.of(site.uri(), site.federationUri())) {
        for (String host :
            List.of(
                "localhost",
                "LocalHost.:9",
                "a.localhost",
                "127.0.0.1:1",
                "[::1]",
                "[::1]:80",
                "xn--bcher-kva.example:443",
                "my_gw")) {
          assertThat(get(listener, "/healthz", host).status()).as(host).isEqualTo(200);
        }
        for (String host :
            List.of("other.example", "localhost.other.example:80", "127.0.0.1.example", "")) {
          get(listener, "/healthz", host).assertProblem(421, "hosts");
          get(listener, "/federation/v1", host).assertProblem(421, "hosts");
        }
        for (String host : List.of("localhost", "other.example")) {
          assertThat(get(listener, "/healthz", host).headers().get("date"))
              .matches("[A-Z][a-z]{2}, \\d\\d [A-Z][a-z]{2} \\d{4} \\d\\d:\\d\\d:\\d\\d GMT");
        }
      }
    }
  }

  private static Answer get(URI listener, String path, String host) throws IOException {
    try (var wire = new Wire(listener.getPort())) {
      return wire.write(Wire.get(path, null).replace("localhost", host)).read();
    }
  }

  @Test
  void beyondLoopbackItStartsOnlyWithTlsOrTheWordThatAProxyHasIt() throws IOException {
    try (Site site = new Site(dir)) {
      Path file = site.path.resolve("splicesig.toml");
      String open =
          "origin = 'a.example'\nlisten = '0.0.0.0:0'\nfederation.allow_plain_http = true\n";
      Files.writeString(file, open);
      assertThatThrownBy(site::start).hasMessageContainingAll("in the clear", "tls.by_proxy");
      site.configure("federation.listen = '0.0.0.0:0'");
      assertThatThrownBy(site::start).hasMessageContaining("federation.listen is beyond loopback");

      Files.writeString(file, open + "tls.by_proxy = true");
      site.start().assertSigns();
      get(site.uri(), "/healthz", "other.example").assertProblem(421, "hosts");
    }
  }

  @Test
  void theClientTakesANameThatIsNotAsciiAndSaysWhyItTakesNoUnderscore() throws IOException {
    try (Site site = new Site(dir).start()) {
      URI wide = URI.create("http://ｌｏｃａｌｈｏｓｔ:" + site.uri().getPort() + "/");

      site.assertValid(
          GatewayClient.of(wide, site.token)
              .sign(Message.of(new byte[1]))
              .toCompletableFuture()
              .join());
      assertThatThrownBy(() -> GatewayClient.of(URI.create("http://my_gw:1"), site.token))
          .hasMessageContaining("underscore");
    }
  }

  @Test
  void aUrlIsPutInAsciiOrRefusedWithTheCause() {
    assertThat(NodeUrl.parse("HTTPS://Bücher.example:8/a/"))
        .hasToString("https://xn--bcher-kva.example:8/a");
    assertThat(NodeUrl.parse("http://my_gw")).isEqualTo(new NodeUrl(false, "my_gw", -1, ""));
    assertThat(NodeUrl.parse("http://[::1]:8").authority()).isEqualTo("[::1]:8");
    Map.of(
            "https://my_gw",
            "underscore",
            "http://straße.example",
            "xn--",
            "http://a..b",
            "labels",
            "http://a:b",
            "must be like",
            "http:///a",
            "must be like")
        .forEach(
            (url, cause) ->
                assertThatThrownBy(() -> NodeUrl.parse(url)).hasMessageContaining(cause));
  }
}
