package org.splicesig.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.KeyDocument;
import org.splicesig.KeyId;
import org.splicesig.Programs;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.Run;
import org.splicesig.gateway.server.Gateway;
import org.splicesig.gateway.server.GatewayDirectory;

/** A adds B by its fingerprint. B's URL is a real gateway, or a server that says what it likes. */
class JoinTest {
  @TempDir Path dir;
  private Path a;
  private Path b;
  private String printed;
  private HttpServer server;
  private String url;
  private volatile String served = "";

  @BeforeEach
  void init() throws IOException {
    a = dir.resolve("a");
    b = dir.resolve("b");
    Run.of("init", a, "--origin", "a.example").succeeded();
    printed = Run.of("init", b, "--origin", "b.example").succeeded().out();
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/.well-known/splicesig/keys",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(served.getBytes(UTF_8));
          }
        });
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private static VerifyingKey key(Path gateway) throws IOException {
    return VerifyingKey.read(gateway.resolve("signing.pub"));
  }

  private static String fingerprint(Path gateway) throws Exception {
    return HexFormat.of()
        .formatHex(MessageDigest.getInstance("SHA-256").digest(key(gateway).encoded()));
  }

  private static String document(Path gateway, String origin) throws IOException {
    return GatewayDirectory.open(gateway).trust().keys().toDocument(origin);
  }

  private Run add(Object... options) {
    return Run.of("peer", "add", a, "--url", url, options);
  }

  private String peers() {
    return Run.of("peer", "list", a).succeeded().out();
  }

  private String joinLine(Map<String, String> environment) {
    String row =
        Run.in(environment, InputStream.nullInputStream(), "key", "list", b).succeeded().out();
    return Splitter.on('\t').splitToList(row.strip()).get(4);
  }

  @Test
  void thePrintedCommandPinsTheKeyOfARealGateway() throws Exception {
    assertThat(printed)
        .contains(
            "fingerprint is " + fingerprint(b), joinLine(Map.of()), "--url http://127.0.0.1:8470 ");
    try (Gateway gateway = Gateway.start(b, Map.of("SPLICESIG_LISTEN", "127.0.0.1:0"))) {
      String line = joinLine(Map.of("SPLICESIG_FEDERATION_URL", gateway.uri().toString()));
      Object[] words =
          Splitter.on(' ')
              .splitToStream(line)
              .skip(1)
              .map(word -> word.equals("DIR") ? a : word)
              .toArray();

      Run.of(words).succeeded();

      assertThat(peers())
          .isEqualTo("b.example\t%s\ted25519\ttrusted\t%s\t-\n", key(b).id(), gateway.uri());
    }
  }

  @Test
  void aShellReadsThatCommandAsItIsMeant() throws Exception {
    String odd = "https://[::1]:8/a'b;$(c)&d*";
    String line = joinLine(Map.of("SPLICESIG_FEDERATION_URL", odd, "SPLICESIG_ORIGIN", "-h"));

    assertThat(Programs.run(dir, "sh", "-c", "printf '%s\\n' " + line).lines())
        .containsExactly(
            "splicesig",
            "peer",
            "add",
            "DIR",
            "--origin=-h",
            "--url",
            odd,
            "--fingerprint",
            fingerprint(b));
    assertThat(joinLine(Map.of("SPLICESIG_LISTEN", "[::]:1"))).contains(" http://b.example:1 ");
    assertThat(joinLine(Map.of("SPLICESIG_TLS_BY_PROXY", "true"))).contains(" https://b.example ");
    assertThat(joinLine(Map.of("SPLICESIG_HOSTS", "gw.example"))).contains(" https://gw.example ");
  }

  @Test
  void withoutTheRightFingerprintNothingIsPinned() throws Exception {
    served = document(b, "b.example");

    assertThat(add().failedWith("nothing is pinned", "--fingerprint").out())
        .isEqualTo("b.example\t%s\ted25519\tcurrent\t%s\n", key(b).id(), fingerprint(b));
    add("--fingerprint", key(b).id() + "0".repeat(48)).failedWith("no key at");
    add("--fingerprint", key(b).id()).failedWith("64 hex digits", "too short");
    add("--fingerprint", "").failedWith("64 hex digits");
    add("--fingerprint", fingerprint(b), "--origin", "b.example", "--key", a.resolve("signing.pub"))
        .failedWith("or else");
    assertThat(peers()).isEmpty();
  }

  @Test
  void aFingerprintIsTakenAsPeoplePasteIt() throws Exception {
    served = document(b, "b.example");
    String hex = fingerprint(b);
    String pairs =
        HexFormat.ofDelimiter(":").withUpperCase().formatHex(HexFormat.of().parseHex(hex));

    for (String pasted : List.of(pairs, "SHA256:" + hex, pairs.replace(':', ' ') + "\n")) {
      assertThat(add("--fingerprint", pasted, "--prefix", "room-").succeeded().out())
          .contains("b.example, as it calls itself");
      assertThat(peers()).hasLineCount(1).endsWith("\troom-\n");
      Run.of("peer", "remove", a, "--origin", "b.example").succeeded();
    }
  }

  @Test
  void aDocumentCannotTakeAnotherOriginsName() throws Exception {
    Run.of("peer", "add", a, "--origin", "c.example", "--key", a.resolve("signing.pub"))
        .succeeded();
    String before = peers();

    served = document(b, "c.example");
    add("--fingerprint", fingerprint(b)).failedWith("c.example, which is known here", "--origin");
    add("--fingerprint", fingerprint(b), "--origin", "c.example")
        .failedWith("c.example, which is known here", "--update");
    add("--fingerprint", fingerprint(b), "--update").failedWith("c.example, which is known here");
    add("--fingerprint", fingerprint(b), "--origin", "b.example")
        .failedWith("c.example, not b.example");
    served = document(b, "a.example");
    add("--fingerprint", fingerprint(b)).failedWith("which is this gateway");

    assertThat(peers()).isEqualTo(before);
  }

  /** A peer's key is public, so a stranger can hand over its fingerprint as their own. */
  @Test
  void aStrangerWhoServesAPeersDocumentDoesNotGetItsTraffic() throws Exception {
    Run.of("peer", "add", a, "--origin", "b.example", "--key", b.resolve("signing.pub"))
        .succeeded();
    String before = peers();
    served = document(b, "b.example");

    add("--fingerprint", fingerprint(b), "--prefix", "stranger-")
        .failedWith("b.example, which is known here", "--origin");

    assertThat(peers()).isEqualTo(before);
  }

  @Test
  void theLibraryTooRefusesADocumentInTheGatewaysOwnName() throws Exception {
    served = document(b, "a.example");

    assertThatThrownBy(() -> GatewayDirectory.open(a).fetchKeys(url))
        .hasMessageContaining("which is this gateway");
  }

  @Test
  void otherKeysAndUnsignedRevocationsAreIgnored() throws Exception {
    VerifyingKey earlier = key(b);
    Run.of("peer", "add", a, "--origin", "b.example", "--key", b.resolve("signing.pub"))
        .succeeded();
    Run.of("key", "rotate", b).succeeded();
    String wanted = fingerprint(b);
    VerifyingKey vouched = key(b);
    Run.of("key", "rotate", b).succeeded();
    ObjectNode forged = (ObjectNode) new ObjectMapper().readTree(document(b, "b.example"));
    forged.putArray("endorsements");
    ((ObjectNode) forged.at("/keys/0")).put("status", "revoked");
    served = forged.toString();
    add("--origin", "b.example", "--fingerprint", wanted).failedWith("retired", "no successor");
    ((ObjectNode) forged.at("/keys/1")).put("status", "current");
    served = forged.toString();

    add("--origin", "b.example", "--update", "--fingerprint", wanted).succeeded();

    assertThat(peers())
        .hasLineCount(2)
        .contains(earlier.id() + "\ted25519\ttrusted", vouched.id() + "\ted25519\ttrusted");
  }

  @Test
  void anOldFingerprintLeadsToTheKeyThatItEndorsedUnlessItIsRevoked() throws Exception {
    String old = fingerprint(b);
    KeyId oldId = key(b).id();
    Run.of("key", "rotate", b).succeeded();
    served = document(b, "b.example");

    add("--fingerprint", old).succeeded();

    assertThat(peers()).contains(oldId + "\ted25519\tretired", key(b).id() + "\ted25519\ttrusted");
    Run.of("key", "revoke", b, oldId).succeeded();
    served = document(b, "b.example");
    add("--fingerprint", old).failedWith("is revoked");
  }

  @Test
  void whatIsNoKeyDocumentIsRefusedInOneLine() throws Exception {
    served = "hello";
    add().failedWith(url, "is not a key document");
    served = " ".repeat(KeyDocument.MAX_BYTES + 1);
    add().failedWith("is over 16777216 bytes");
    url += "/elsewhere";
    add().failedWith("in the peer's place, with HTTP 404");
    url = "b.example";
    add().failedWith("URL must be like");
  }
}
