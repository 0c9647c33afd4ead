package org.splicesig.kafka.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.kafka.WorkerException;

/**
 * Knows the topics' partitions and retention, and whether Kafka answers. It asks through the admin
 * client, because a producer that asks for a missing topic may create it.
 */
final class Topics implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Topics.class);
  private static final String TIMEOUT_SETTING = "default.api.timeout.ms";
  private static final int DEFAULT_TIMEOUT_MILLIS = 5000;
  private static final long PERIOD = Duration.ofSeconds(2).toNanos();

  private record Question(
      Map<String, KafkaFuture<TopicDescription>> topics,
      Map<ConfigResource, KafkaFuture<Config>> settings) {
    boolean isAnswered() {
      return Stream.concat(topics.values().stream(), settings.values().stream())
          .allMatch(KafkaFuture::isDone);
    }
  }

  private final Admin admin;
  private final String brokers;
  private final TopicRoute route;
  private final Map<String, Integer> partitions = new HashMap<>();
  private final Map<String, TopicRetention> retentions = new HashMap<>();

  /** The outputs whose settings are asked for. One that is denied is not asked for again. */
  private final Set<ConfigResource> outputs = new HashSet<>();

  private final InstantSource wallClock;

  /** Null leaves it to the user's setting. */
  private final @Nullable Integer timeoutMillis;

  private @Nullable Question question;
  private long answeredAt;
  private boolean answering = true;
  private boolean missedOne;

  Topics(Clients clients, TopicRoute route, InstantSource wallClock) {
    this.admin = clients.admin();
    this.brokers = clients.brokers();
    this.route = route;
    this.wallClock = wallClock;
    this.timeoutMillis = clients.isSet(TIMEOUT_SETTING) ? null : DEFAULT_TIMEOUT_MILLIS;
    route.topics().stream()
        .filter(topic -> !topic.equals(route.from()))
        .forEach(topic -> outputs.add(new ConfigResource(ConfigResource.Type.TOPIC, topic)));
  }

  /** Waits for the first answer, and throws unless the topics will do. */
  void check(long now) throws WorkerException {
    learn(ask());
    answeredAt = now;
    if (isOutputShort()) {
      throw new WorkerException(shortfall() + "; each record keeps its partition number", null);
    }
  }

  /** Keeps up to date, and never waits. */
  void step(long now) throws WorkerException {
    if (question == null && now - answeredAt >= PERIOD) {
      question = ask();
    }
    if (question == null || !question.isAnswered()) {
      return;
    }
    boolean wasShort = isOutputShort();
    try {
      learn(question);
      if (!answering) {
        LOG.info("Kafka answers again");
      }
      answering = true;
      missedOne = false;
    } catch (WorkerException e) {
      // One broker may be behind the others, so a topic must be missed twice.
      boolean missed = KafkaFailures.has(e, UnknownTopicOrPartitionException.class);
      if (KafkaFailures.isLasting(e) || (missed && missedOne)) {
        throw e;
      }
      if (answering) {
        LOG.warn("{}; trying again", e.getMessage());
      }
      answering = false;
      missedOne = missed;
    }
    if (isOutputShort() && !wasShort) {
      LOG.warn("{}; the new partitions wait until it has as many", shortfall());
    }
    question = null;
    answeredAt = now;
  }

  boolean isAnswering() {
    return answering;
  }

  int partitions(String topic) {
    return requireNonNull(partitions.get(topic));
  }

  /** Returns the oldest timestamp that a record written to {@code topic} may keep. */
  long oldestTimestamp(String topic) {
    return retentions
        .getOrDefault(topic, TopicRetention.ASSUMED)
        .oldestTimestamp(wallClock.millis());
  }

  private Question ask() {
    return new Question(
        admin
            .describeTopics(route.topics(), new DescribeTopicsOptions().timeoutMs(timeoutMillis))
            .topicNameValues(),
        admin
            .describeConfigs(outputs, new DescribeConfigsOptions().timeoutMs(timeoutMillis))
            .values());
  }

  private void learn(Question asked) throws WorkerException {
    for (String topic : route.topics()) {
      try {
        partitions.put(topic, await(asked.topics.get(topic)).partitions().size());
      } catch (ExecutionException e) {
        throw lookupFailure(topic, e);
      }
    }
    for (ConfigResource output : asked.settings.keySet()) {
      try {
        retentions.put(output.name(), TopicRetention.of(await(asked.settings.get(output))));
      } catch (ExecutionException e) {
        if (KafkaFailures.has(e, RetriableException.class)) {
          throw lookupFailure(output.name(), e);
        }
        outputs.remove(output);
        LOG.warn(
            "cannot read how long the topic {} keeps records, so timestamps that may be too old"
                + " are replaced; grant DescribeConfigs on it and restart: {}",
            output.name(),
            KafkaFailures.describe(e));
      }
    }
  }

  private static <T> T await(@Nullable KafkaFuture<T> answer) throws ExecutionException {
    return requireNonNull(Uninterruptibles.getUninterruptibly(requireNonNull(answer)));
  }

  private WorkerException lookupFailure(String topic, ExecutionException e) {
    if (e.getCause() instanceof UnknownTopicOrPartitionException) {
      return new WorkerException("the topic " + topic + " does not exist at " + brokers, e);
    }
    if (e.getCause() instanceof TimeoutException) {
      return new WorkerException(
          "no broker answered at %s within %s; check the address, security.protocol and sasl.mechanism"
              .formatted(
                  brokers, timeoutMillis == null ? TIMEOUT_SETTING : timeoutMillis / 1000 + " s"),
          e);
    }
    return KafkaFailures.stop("cannot look up the topic " + topic + " at " + brokers, e);
  }

  private boolean isOutputShort() {
    return partitions(route.to()) < partitions(route.from());
  }

  private String shortfall() {
    return "the topic %s has fewer partitions (%s) than %s (%s)"
        .formatted(route.to(), partitions(route.to()), route.from(), partitions(route.from()));
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
