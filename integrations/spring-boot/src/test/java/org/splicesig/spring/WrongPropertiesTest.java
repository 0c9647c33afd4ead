package org.splicesig.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.spring.Applications.A;
import static org.splicesig.spring.Applications.B;
import static org.splicesig.spring.Applications.PEER_B;
import static org.splicesig.spring.Applications.bare;
import static org.splicesig.spring.Applications.withKey;
import static org.splicesig.spring.Applications.withNodeIn;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.SigningKey;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.support.SpringFactoriesLoader;

class WrongPropertiesTest {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          origin=a example                  | splicesig.origin: an origin must be
          mode=fast                         | 'splicesig.mode'
          key.file=a.key                    | splicesig.key.file: set either
          key.pem=nonsense                  | splicesig.key.pem:
          key.deadline=0                    | splicesig.key.deadline:
          key.check-every=-1                | splicesig.key.check-every:
          key.max-signatures-per-second=0   | splicesig.key.max-signatures-per-second:
          node.file=                        | splicesig.node.file: it is empty
          node.retain=0                     | splicesig.node.retain:
          node.seal-after=-1                | splicesig.node.seal-after:
          node.peer-bytes=1B                | splicesig.node.peer-bytes:
          node.store-bytes=1KB              | splicesig.node.store-bytes:
          links.port=70000                  | splicesig.links.port:
          links.address=0.0.0.0             | splicesig.links.address: 0.0.0.0 is beyond loopback
          links.certificate=chain.pem       | splicesig.links.certificate-key:
          links.trust=none.pem              | splicesig.links.trust:
          links.behind-proxy=a b            | splicesig.links.behind-proxy:
          links.proxy=socks://127.0.0.1:1   | splicesig.links.proxy: a proxy must be
          links.no-proxy=b.example          | splicesig.links.no-proxy: it needs
          peers[0].origin=A.example         | splicesig.peers[0].origin: a.example is splicesig.origin
          peers[0].url=b.example            | splicesig.peers[0].url:
          peers[0].keys=none.pub            | splicesig.peers[0].keys: none.pub
          peers[0].keys=                    | splicesig.peers[0].keys: set it
          peers[0].prefixes=splicesig/      | splicesig.peers[0].prefixes:
          peers[0].revoked-keys=7           | splicesig.peers[0].revoked-keys:
          peers[1].url=https://c.example    | splicesig.peers[1].origin: set it
          peers[0].prefix=room-             | splicesig.peers[0].prefix: no such property
          """)
  void aWrongPropertyIsNamedAndNoStoreIsMade(String property, String expected) {
    assertThat(
            report(
                withNodeIn(dir)
                    .withPropertyValues(PEER_B)
                    .withPropertyValues("splicesig." + property)))
        .contains(expected);
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void aMissingPropertyIsNamedAndNoKeyIsMade() {
    assertThat(report(bare().withBean(SigningKey.class, () -> A)))
        .startsWith("splicesig.origin: set it");
    assertThat(report(withKey())).startsWith("splicesig.node.file: a node needs a store");

    var named = bare().withPropertyValues("splicesig.origin=a.example");
    assertThat(report(named)).startsWith("splicesig.key.file: set it");
    assertThat(report(named.withPropertyValues("splicesig.key.file=" + dir.resolve("a.key"))))
        .startsWith("splicesig.key.file: " + dir.resolve("a.key"));
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void noReportQuotesASecretThatIsInTheWrongPlace() {
    String proxy = "splicesig.links.proxy=http://a:hunter2 @127.0.0.1:1";
    assertThat(report(withNodeIn(dir).withPropertyValues(proxy)))
        .startsWith("splicesig.links.proxy: ")
        .doesNotContain("hunter2");
    assertThat(report(withNodeIn(dir).withPropertyValues("splicesig.key.pasword=hunter2")))
        .isEqualTo("splicesig.key.pasword: no such property");
    assertThat(report(bare().withPropertyValues("splicesig.key.file=" + A.toPem())))
        .isEqualTo("splicesig.key.file: it names a file; a key's text goes in splicesig.key.pem");
  }

  @Test
  void aKeyThatCannotSignOrIsNotTheStoresIsNamed() {
    SigningKey broken = SigningKey.of(B.signer(), A.verifyingKey());
    assertThat(report(withNodeIn(dir).withBean(SigningKey.class, () -> broken)))
        .startsWith("splicesig.key, or the SigningKey bean: ");

    withNodeIn(dir).run(app -> assertThat(app).hasNotFailed());
    assertThat(report(withNodeIn(dir).withPropertyValues("splicesig.key.pem=" + B.toPem())))
        .contains("splicesig.key: this store's key is " + A.verifyingKey().id());
  }

  @Test
  void aPortThatIsTakenIsNamed() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
      String port = "splicesig.links.port=" + taken.getLocalPort();
      assertThat(report(withNodeIn(dir).withPropertyValues(port)))
          .contains("splicesig.links.port: cannot listen");
    }
  }

  /** Returns what Boot prints of the failed start: the first of its analyzers that has a report. */
  private static String report(ApplicationContextRunner application) {
    List<Throwable> failure = new ArrayList<>();
    application.run(app -> failure.add(app.getStartupFailure()));
    assertThat(failure).as("the start's failure").doesNotContainNull();
    // Those that cannot be made without a context are about beans, and not about properties.
    return SpringFactoriesLoader.forDefaultResourceLocation()
        .load(FailureAnalyzer.class, (type, name, unmade) -> {})
        .stream()
        .map(analyzer -> analyzer.analyze(failure.get(0)))
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow(() -> new AssertionError(failure.get(0)))
        .getDescription();
  }
}
