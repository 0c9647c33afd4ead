package org.splicesig.kafka.internal;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.common.config.SaslConfigs;

/** Lists, as Kafka wants them in system properties, where an OAuth login gets its token. */
public final class OAuthSources {
  private static final String ALLOWED = "org.apache.kafka.sasl.oauthbearer.allowed.";

  private OAuthSources() {}

  /** Sets each list that {@code system} lacks to just what {@code settings} names. */
  public static void allow(Map<String, String> settings, Properties system) {
    String url = settings.getOrDefault(SaslConfigs.SASL_OAUTHBEARER_TOKEN_ENDPOINT_URL, "");
    Stream<String> assertions =
        Stream.of(
                SaslConfigs.SASL_OAUTHBEARER_ASSERTION_FILE,
                SaslConfigs.SASL_OAUTHBEARER_ASSERTION_PRIVATE_KEY_FILE,
                SaslConfigs.SASL_OAUTHBEARER_ASSERTION_TEMPLATE_FILE)
            .map(settings::get);
    String files = assertions.filter(Objects::nonNull).collect(joining(","));
    if (!url.isEmpty()) {
      system.putIfAbsent(ALLOWED + "urls", url);
    }
    if (!files.isEmpty()) {
      system.putIfAbsent(ALLOWED + "files", files);
    }
  }
}
