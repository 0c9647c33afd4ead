package org.splicesig.netty.internal.outbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.spi.NodeUrl;

class ProxyRulesTest {
  private static String via(ProxyRules rules, String url, Map<String, String> environment)
      throws IOException {
    return rules
        .to(NodeUrl.parse(url), environment)
        .map(it -> it.url().authority())
        .orElse("direct");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          https://b.example | other.example | secure:1
          http://b.example | other.example | plain:2
          https://b.example | * | direct
          https://b.example | <local>, B.example | direct
          https://x.B.example | .b.example | direct
          https://x.b.example | *.b.example | direct
          https://ab.example | b.example | secure:1
          https://b.example | b.example:443 | direct
          https://b.example:444 | b.example:443 | secure:1
          https://10.1.2.3 | 10.0.0.0/8 | direct
          https://11.1.2.3 | 10.0.0.0/8,::/0,1.2.3,10.0.0.0/99 | secure:1
          https://[fd00::1] | fd00:0::1 | direct
          https://[fd00::1] | fd00::/8 | direct
          https://localhost | x | direct
          http://127.0.0.2 | x | direct
          http://[::1] | x | direct
          """)
  void theUsualVariablesChoose(String url, String noProxy, String expected) throws IOException {
    var environment =
        Map.of("HTTPS_PROXY", "http://secure:1/", "http_proxy", "plain:2", "NO_PROXY", noProxy);

    assertThat(via(ProxyRules.USUAL, url, environment)).isEqualTo(expected);
  }

  @Test
  void aNamedProxyGoesBeforeThem() throws IOException {
    ProxyRules rules = ProxyRules.through(URI.create("http://me:s3cret@named:3"), "c.example");
    var environment = Map.of("HTTPS_PROXY", "other:1", "NO_PROXY", "*");

    assertThat(via(rules, "https://b.example", environment)).isEqualTo("named:3");
    assertThat(via(rules, "https://c.example", environment)).isEqualTo("direct");
    assertThat(via(rules, "http://127.0.0.1:8480", environment)).isEqualTo("direct");
    assertThat(via(rules, "https://localhost", environment)).isEqualTo("direct");
    assertThat(rules.toString()).doesNotContain("s3cret", "Basic");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "socks5://me:s3cret@p:1",
        "https://me:s3cret@p",
        "me:s3cret",
        "me:s3cret%@p",
        "p:99999",
        "p/s3cret"
      })
  void aVariableThatCannotBeUsedFailsOnlyWhatNeedsItAndIsNotQuoted(String value)
      throws IOException {
    var environment = Map.of("HTTPS_PROXY", value);

    assertThatThrownBy(() -> via(ProxyRules.USUAL, "https://b.example", environment))
        .hasMessageStartingWith("the variable HTTPS_PROXY must be")
        .hasMessageNotContaining("s3cret")
        .hasNoCause();
    assertThat(via(ProxyRules.USUAL, "https://localhost", environment)).isEqualTo("direct");
  }
}
