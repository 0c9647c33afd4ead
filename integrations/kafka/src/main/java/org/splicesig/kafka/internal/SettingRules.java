package org.splicesig.kafka.internal;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Which of Kafka's settings a user may change. */
public final class SettingRules {
  public static final String BOOTSTRAP = "bootstrap.servers";

  private static final ImmutableSet<String> KNOWN =
      ImmutableSet.<String>builder()
          .addAll(ConsumerConfig.configNames())
          .addAll(ProducerConfig.configNames())
          .addAll(AdminClientConfig.configNames())
          .build();

  /** The values that a setting may have, of which the first is the default, and why no other. */
  private record Rule(String why, ImmutableList<String> allowed) {
    Rule(String why, String... allowed) {
      this(why, ImmutableList.copyOf(allowed));
    }
  }

  private static final String TWICE = "a retry could write a record twice";
  private static final String BYTES = "records pass through as bytes";
  private static final Rule WRITES_BYTES = new Rule(BYTES, ByteArraySerializer.class.getName());
  private static final Rule READS_BYTES = new Rule(BYTES, ByteArrayDeserializer.class.getName());

  private static final ImmutableMap<String, Rule> RULES =
      ImmutableMap.<String, Rule>builder()
          .put("enable.auto.commit", new Rule("offsets go with the output's transaction", "false"))
          .put("isolation.level", new Rule("aborted records would be passed on", "read_committed"))
          .put("auto.offset.reset", new Rule("records would be skipped", "earliest", "none"))
          .put("allow.auto.create.topics", new Rule("a worker creates no topic", "false"))
          .put("enable.idempotence", new Rule(TWICE, "true"))
          .put("acks", new Rule("a committed record could be lost", "all", "-1"))
          .put("key.serializer", WRITES_BYTES)
          .put("value.serializer", WRITES_BYTES)
          .put("key.deserializer", READS_BYTES)
          .put("value.deserializer", READS_BYTES)
          .put("interceptor.classes", new Rule("an interceptor could alter or drop records"))
          .put("transactional.id", new Rule("workers that share one would fence each other"))
          .put(
              "transaction.two.phase.commit.enable",
              new Rule("a dead worker's transaction would never end", "false"))
          .buildOrThrow();

  private SettingRules() {}

  static boolean isKnown(String name) {
    return KNOWN.contains(name) || name.startsWith("config.providers");
  }

  /**
   * Returns a name as Kafka spells it. Kafka would ignore {@code Security.Protocol}, and connect in
   * the clear. Other names are left alone, as they may be a plug-in's.
   */
  public static String spelling(String name) {
    String lower = Ascii.toLowerCase(name);
    return KNOWN.contains(lower) ? lower : name;
  }

  /**
   * Returns the value to give Kafka, or throws {@link IllegalArgumentException} for one that would
   * break a promise, or that Kafka would answer with nothing but a timeout.
   */
  public static String value(String name, String value) {
    String given = value.strip();
    checkArgument(
        !KNOWN.contains(name) || name.endsWith("password") || !given.matches("([\"']).*\\1"),
        "%s is in quotes, which Kafka would take for part of the value",
        name);
    checkArgument(!(name.equals("group.id") && given.isEmpty()), "group.id may not be empty");
    checkPromise(name, given);
    return name.equals("sasl.mechanism") && !given.contains("${")
        ? Ascii.toUpperCase(given)
        : given;
  }

  private static void checkPromise(String name, String given) {
    Rule rule = RULES.get(name);
    if (rule == null
        || (given.isEmpty() && rule.allowed.isEmpty())
        || rule.allowed.stream().anyMatch(allowed -> Ascii.equalsIgnoreCase(allowed, given))) {
      return;
    }
    String only = rule.allowed.isEmpty() ? "be set" : "differ from " + rule.allowed.get(0);
    throw new IllegalArgumentException(name + " may not " + only + ": " + rule.why);
  }

  static ImmutableMap<String, String> required() {
    var required = ImmutableMap.<String, String>builder();
    RULES.forEach(
        (name, rule) -> rule.allowed.stream().limit(1).forEach(v -> required.put(name, v)));
    return required.buildOrThrow();
  }
}
