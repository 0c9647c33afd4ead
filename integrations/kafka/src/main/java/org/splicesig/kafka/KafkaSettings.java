package org.splicesig.kafka;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.admin.DescribeTopicsResult;
import org.splicesig.kafka.internal.Clients;
import org.splicesig.kafka.internal.OAuthSources;
import org.splicesig.kafka.internal.SettingRules;
import org.splicesig.kafka.internal.SettingsFile;
import org.splicesig.kafka.internal.TopicRoute;
import org.splicesig.spi.LeastVersion;

/**
 * The settings of Kafka's own clients, TLS and SASL among them. Each goes to the consumer, producer
 * and admin client alike. Immutable.
 *
 * <p>A setting that would break exactly-once delivery, such as {@code enable.auto.commit=true}, is
 * refused by name. No error quotes a password or a JAAS line.
 */
public final class KafkaSettings {
  private final Map<String, String> settings;

  private KafkaSettings(Map<String, String> settings) {
    this.settings = Map.copyOf(settings);
  }

  /**
   * Returns the defaults, for the brokers at {@code host:port[,host:port...]}. Nothing is contacted
   * until a worker starts.
   *
   * @throws IllegalArgumentException if {@code bootstrapServers} is blank
   */
  public static KafkaSettings of(String bootstrapServers) {
    LeastVersion.<Function<DescribeTopicsResult, ?>>require(
        "kafka-clients", "3.1", () -> DescribeTopicsResult::topicNameValues);
    LeastVersion.require("Guava", "31.0", () -> ImmutableMap.builder().buildOrThrow());
    checkArgument(!bootstrapServers.isBlank(), "no broker is named");
    return new KafkaSettings(Map.of(SettingRules.BOOTSTRAP, bootstrapServers));
  }

  /**
   * Returns these settings with one more, or with a new value for one.
   *
   * @throws IllegalArgumentException if the workers cannot keep their promises with it
   */
  public KafkaSettings with(String name, String value) {
    String known = SettingRules.spelling(name);
    Map<String, String> more = new HashMap<>(settings);
    more.put(known, SettingRules.value(known, value));
    return new KafkaSettings(more);
  }

  /**
   * Returns these settings and those of a properties file in UTF-8. Those already here win, so the
   * file's {@code bootstrap.servers} has no effect.
   *
   * @throws IOException if the file cannot be read, or has a setting that {@link #with} refuses
   */
  public KafkaSettings withFile(Path file) throws IOException {
    Map<String, String> more = new HashMap<>(SettingsFile.read(file));
    more.putAll(settings);
    return new KafkaSettings(more);
  }

  /**
   * Lets an OAuth login use the token endpoint and the assertion files that these settings name.
   * Kafka refuses any that is not listed in the system properties {@code
   * org.apache.kafka.sasl.oauthbearer.allowed.urls} and {@code .files}. This sets each that is not
   * set yet, for the whole JVM, so call it only for settings that you trust.
   */
  public void allowOAuthSources() {
    OAuthSources.allow(settings, System.getProperties());
  }

  Clients clients(String work, TopicRoute route) {
    return new Clients(settings, "splicesig-" + work + ":" + route.from() + ":" + route.to());
  }

  /** Safe to log: it shows the brokers alone. */
  @Override
  public String toString() {
    return "KafkaSettings[" + settings.get(SettingRules.BOOTSTRAP) + "]";
  }
}
