package org.splicesig.kafka.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class OAuthSourcesTest {
  private static final String URLS = "org.apache.kafka.sasl.oauthbearer.allowed.urls";
  private static final String FILES = "org.apache.kafka.sasl.oauthbearer.allowed.files";

  private final Properties system = new Properties();

  @Test
  void onlyWhatIsNamedIsAllowedAndAListThatIsSetStays() {
    OAuthSources.allow(Map.of("acks", "all"), system);
    assertThat(system).isEmpty();

    system.put(URLS, "file:/operator");
    OAuthSources.allow(
        Map.of(
            "sasl.oauthbearer.token.endpoint.url", "file:/token",
            "sasl.oauthbearer.assertion.private.key.file", "/key",
            "sasl.oauthbearer.assertion.template.file", "/template"),
        system);
    assertThat(system).isEqualTo(Map.of(URLS, "file:/operator", FILES, "/key,/template"));
  }
}
