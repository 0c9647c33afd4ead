package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.splicesig.gateway.Site.eventually;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.gateway.ForwardProxy;
import org.splicesig.gateway.OpenSsl;
import org.splicesig.gateway.internal.directory.Directory;
import org.splicesig.gateway.internal.server.Surroundings;
import org.splicesig.netty.HttpTimestampAuthority;
import org.splicesig.netty.internal.outbound.Connector;
import org.splicesig.netty.internal.outbound.KeysRequest;
import org.splicesig.netty.internal.outbound.ProxyRules;
import org.splicesig.spi.NodeUrl;

/**
 * Links, key documents and timestamps through a proxy. Only the proxy can reach a name under
 * .invalid.
 */
class OutboundProxyTest extends Mesh {
  private ForwardProxy proxy;

  @BeforeEach
  void startProxy() throws IOException {
    proxy = closing(new ForwardProxy());
  }

  private static String error(Member at, String peer) throws IOException {
    eventually(() -> !at.peer(peer).at("/link/outgoing/error").asText().isEmpty());
    return at.peer(peer).at("/link/outgoing/error").asText();
  }

  private Connector connector() throws IOException {
    return Connector.toPeers(
        Optional.empty(), true, ProxyRules.through(URI.create(proxy.url())), Map.of());
  }

  @Test
  void aLinkAndAFetchGoThroughTheVariablesProxyAndCheckTheCertificate(@TempDir Path keys)
      throws Exception {
    OpenSsl.run(
        keys,
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=b -addext subjectAltName=DNS:b.invalid -keyout b.key -out b.pem");
    Member b =
        node("b")
            .configure(
                "[federation]",
                "listen = '127.0.0.1:0'",
                "certificate = '" + keys.resolve("b.pem") + "'",
                "key = '" + keys.resolve("b.key") + "'")
            .start();
    String authority = "b.invalid:" + b.site.federationUri().getPort();
    Map<String, String> environment = Map.of("HTTPS_PROXY", proxy.url());
    Member a =
        node("a")
            .configure("federation.trust = '" + keys.resolve("b.pem") + "'")
            .start(Surroundings.real(environment));
    b.trust(a);
    a.add(b.origin, b.currentKey(), "https://" + authority);

    a.send("room", "hello", b);

    b.assertReads("room", "hello");
    Directory directory = Directory.open(a.site.path, environment);
    assertThat(directory.fetchKeys("https://" + authority).origin()).isEqualTo(b.origin);
    assertThat(proxy.heads)
        .hasSizeGreaterThan(1)
        .allSatisfy(
            head ->
                assertThat(head)
                    .startsWith("CONNECT " + authority + " ")
                    .contains(ForwardProxy.AUTHORIZATION, "user-agent: splicesig"));
    assertThatThrownBy(() -> directory.fetchKeys("https://other." + authority))
        .hasMessageContaining("matching other.b.invalid");
    assertThatThrownBy(() -> directory.fetchKeys("https://b.invalid:" + a.site.uri().getPort()))
        .hasMessageContainingAll("the answer is not TLS", proxy.address());
  }

  @Test
  void aGatewaysStatusNamesTheProxyButNotItsPassword() throws Exception {
    proxy.answer = ForwardProxy.page(407);
    Member a = node("a").configure("proxy.url = '" + proxy.url() + "'").start();
    a.add("b.example", a.currentKey(), "https://b.invalid");
    a.add("c.example", a.currentKey(), "http://c.invalid");

    assertThat(error(a, "b.example"))
        .isEqualTo(
            "the proxy %s answered in the peer's place, with HTTP 407 and an HTML page; it refuses the user and password, which go as basic authentication",
            proxy.address());
    assertThat(error(a, "c.example")).contains("beyond loopback a link needs https");
    assertThat(a.site.status().toString()).doesNotContain("s3cret", ForwardProxy.AUTHORIZATION);
  }

  @ParameterizedTest
  @CsvSource({
    "200, an HTML page",
    "302, no redirect",
    "403, does not allow b.invalid:1",
    "407, refuses the user",
    "502, cannot reach b.invalid:1"
  })
  void aProxysOwnAnswerIsOneLineThatQuotesNothing(int status, String cause) throws Exception {
    proxy.answer = ForwardProxy.page(status);
    Connector connector = connector();
    for (String scheme : List.of("http", "https")) {
      String url = scheme + "://b.invalid:1";
      List<Throwable> failures =
          List.of(
              catchThrowable(() -> KeysRequest.fetch(connector, NodeUrl.parse(url))),
              catchThrowable(
                  () ->
                      new HttpTimestampAuthority(URI.create(url), URI.create(proxy.url()))
                          .stamp(new byte[1])));
      for (Throwable failure : failures) {
        assertThat(failure.getMessage())
            .hasLineCount(1)
            .contains("the proxy " + proxy.address(), "'s place, with HTTP " + status, cause);
        assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain("s3cret", "Basic");
      }
    }
  }

  @Test
  void aProxyThatIsAwayOrSpeaksNoHttpIsNamed() throws Exception {
    Connector connector = connector();
    NodeUrl url = NodeUrl.parse("https://b.invalid");
    proxy.answer = "SSH-2.0-x\r\n";
    assertThatThrownBy(() -> KeysRequest.fetch(connector, url))
        .hasMessageContainingAll("not HTTP", proxy.address());

    String held = "127.0.0.1:" + node("away").site.ownPort();
    var authority =
        new HttpTimestampAuthority(URI.create("https://b.invalid"), URI.create("http://" + held));
    assertThatThrownBy(() -> authority.stamp(new byte[1]))
        .hasMessageStartingWith("the proxy " + held + " cannot be reached");
  }

  @Test
  void aLinkSaysWhoItIsAndNoticesAPageInThePeersPlace() throws Exception {
    proxy.answer = ForwardProxy.page(502);
    Member a = node("a").start();
    a.add("b.example", a.currentKey(), "http://" + proxy.address());

    assertThat(error(a, "b.example"))
        .startsWith("a proxy or another server answered in the peer's place, with HTTP 502");
    assertThat(proxy.heads.get(0))
        .startsWith("GET /federation/v1 ")
        .contains("user-agent: splicesig");
  }

  @Test
  void theHeadersOfAWrongUpgradeAreNotQuoted() throws Exception {
    proxy.answer = "HTTP/1.1 101 x\r\nUpgrade: call 555 0100\r\nConnection: upgrade\r\n\r\n";
    Member a = node("a").start();
    a.add("b.example", a.currentKey(), "http://" + proxy.address());

    assertThat(error(a, "b.example"))
        .isEqualTo("a proxy or another server answered in the peer's place, with HTTP 101");
  }

  @Test
  void aGatewayAsksItsAuthorityThroughTheProxy() throws Exception {
    proxy.answer = ForwardProxy.page(502);
    Member a =
        node("a")
            .configure(
                "proxy.url = '" + proxy.url() + "'",
                "timestamps.url = 'http://u:p@tsa.invalid?x=1'")
            .start();
    a.send("room", "hello");
    Member.ok(a.site.post("/v1/seal", "{}"));

    eventually(() -> !proxy.heads.isEmpty());
    assertThat(proxy.heads.get(0))
        .startsWith("POST http://tsa.invalid/?x=1 ")
        .contains(
            "proxy-authorization: " + ForwardProxy.AUTHORIZATION,
            "\nauthorization: Basic dTpw",
            "user-agent: splicesig");
  }

  @Test
  void anAuthoritysAnswerIsReturnedWholeUpToItsLimit() throws Exception {
    var authority = new HttpTimestampAuthority(URI.create("http://" + proxy.address()));
    proxy.answer =
        "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.0 200 OK\r\n\r\n" + "x".repeat(256 << 10);
    assertThat(authority.stamp(new byte[1])).hasSize(256 << 10);

    proxy.answer = "HTTP/1.0 200 OK\r\n\r\n" + "x".repeat((256 << 10) + 1);
    assertThatThrownBy(() -> authority.stamp(new byte[1]))
        .hasMessageContaining("is over 262144 bytes");
  }
}
