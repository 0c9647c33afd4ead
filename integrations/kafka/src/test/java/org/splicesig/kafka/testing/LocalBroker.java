package org.splicesig.kafka.testing;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * A real broker in a process of its own, on 127.0.0.1. A JVM's tests share one, which ends with it.
 * It creates topics on demand, as brokers do by default.
 */
public final class LocalBroker {
  public static final String PASSWORD = "correct-horse-battery";

  private static final String SETTINGS =
      """
      process.roles=broker,controller
      node.id=1
      listeners=PLAINTEXT://%1$s,SASL_SSL://%2$s,CONTROLLER://%3$s
      listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
      controller.listener.names=CONTROLLER
      controller.quorum.voters=1@%3$s
      log.dirs=data
      log.index.size.max.bytes=65536
      log.cleaner.dedupe.buffer.size=2097152
      log.initial.task.delay.ms=0
      log.retention.check.interval.ms=300
      offsets.topic.num.partitions=1
      offsets.topic.replication.factor=1
      transaction.state.log.num.partitions=1
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      transaction.abort.timed.out.transaction.cleanup.interval.ms=200
      group.initial.rebalance.delay.ms=0
      group.min.session.timeout.ms=1000
      group.consumer.min.heartbeat.interval.ms=200
      group.consumer.heartbeat.interval.ms=200
      broker.heartbeat.interval.ms=300
      broker.session.timeout.ms=60000
      initial.broker.registration.timeout.ms=240000
      authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
      allow.everyone.if.no.acl.found=true
      super.users=User:ANONYMOUS
      ssl.keystore.type=PKCS12
      ssl.keystore.location=broker.p12
      ssl.keystore.password=%4$s
      sasl.enabled.mechanisms=PLAIN,OAUTHBEARER
      sasl.oauthbearer.jwks.endpoint.url=%5$s
      sasl.oauthbearer.expected.issuer=issuer
      sasl.oauthbearer.expected.audience=broker
      listener.name.sasl_ssl.oauthbearer.sasl.server.callback.handler.class=\
      org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallbackHandler
      listener.name.sasl_ssl.oauthbearer.sasl.jaas.config=\
      org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;
      listener.name.sasl_ssl.plain.sasl.jaas.config=\
      org.apache.kafka.common.security.plain.PlainLoginModule required user_worker="%4$s";
      """;

  private static LocalBroker shared;

  private final Path dir = Files.createTempDirectory("splicesig-broker");
  private final HeldPort plain = new HeldPort();
  private final HeldPort secure = new HeldPort();
  private final HeldPort controller = new HeldPort();
  private final TokenIssuer issuer = new TokenIssuer();
  private final Path issuerKeys = dir.resolve("issuer.json");
  private final AtomicInteger topics = new AtomicInteger();
  private final Admin admin;
  private volatile Process process;

  private LocalBroker() throws IOException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::destroy));
    Files.writeString(issuerKeys, issuer.publicKeys());
    Files.writeString(
        dir.resolve("broker.properties"),
        SETTINGS.formatted(
            plain.address(), secure.address(), controller.address(), PASSWORD, issuerKeys.toUri()));
    Process certificate =
        tool(
            "keytool",
            List.of(
                ("-genkeypair -keystore broker.p12 -keyalg EC -dname CN=broker"
                        + " -ext san=ip:127.0.0.1 -storepass "
                        + PASSWORD)
                    .split(" ")));
    Process format =
        java(
            "kafka.tools.StorageTool",
            "format",
            "--config=broker.properties",
            "--cluster-id=" + Uuid.randomUuid());
    for (Process step : List.of(certificate, format)) {
      assertThat(step.onExit().join().exitValue()).as(this::log).isZero();
    }
    admin = Admin.create(client());
    start();
  }

  public static synchronized LocalBroker get() {
    if (shared == null) {
      try {
        shared = new LocalBroker();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return shared;
  }

  /** Returns a worker's settings, with timeouts that a busy machine does not reach. */
  public static Map<String, String> patient(String address) {
    return new HashMap<>(
        Map.of(
            "bootstrap.servers", address,
            "default.api.timeout.ms", "120000",
            "max.block.ms", "120000",
            "transaction.timeout.ms", "120000",
            "retry.backoff.ms", "10"));
  }

  /**
   * Stops the broker once no transaction is open, so freeze the workers first. A lone broker that
   * starts with a transaction half ended can complete it without writing its markers, and the
   * group's offsets then hang for good.
   */
  public void stop() {
    Set<TransactionState> over =
        EnumSet.of(
            TransactionState.EMPTY,
            TransactionState.COMPLETE_COMMIT,
            TransactionState.COMPLETE_ABORT);
    Await.until(
        "no transaction is open",
        () ->
            join(admin.listTransactions().all()).stream()
                .allMatch(transaction -> over.contains(transaction.state())));
    process.destroy();
    process.onExit().join();
  }

  public void start() throws IOException {
    process = java("kafka.Kafka", "broker.properties");
    Await.until(
        "the broker answers",
        () -> {
          assertThat(process.isAlive()).as(this::log).isTrue();
          return !admin.describeCluster().nodes().get(1, SECONDS).isEmpty();
        });
  }

  public String address() {
    return plain.address();
  }

  /**
   * Returns where the user {@code worker} can log in over TLS, with {@link #PASSWORD} or a token.
   */
  public String secureAddress() {
    return secure.address();
  }

  /** Returns a PKCS #12 store with the broker's certificate, under {@link #PASSWORD}. */
  public Path trustStore() {
    return dir.resolve("broker.p12");
  }

  public TokenIssuer issuer() {
    return issuer;
  }

  /** Takes from the user {@code worker} all rights to a topic but that to write to it. */
  public void allowOnlyWriting(String topic) {
    var acl =
        new AclBinding(
            new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
            new AccessControlEntry(
                "User:worker", "*", AclOperation.WRITE, AclPermissionType.ALLOW));
    join(admin.createAcls(List.of(acl)).all());
    Await.until(
        "the broker has the rule",
        () -> !join(admin.describeAcls(acl.toFilter()).values()).isEmpty());
  }

  public Admin admin() {
    return admin;
  }

  /** Returns the settings of a test's own client. */
  public Map<String, Object> client() {
    return new HashMap<>(
        Map.of(
            "bootstrap.servers", address(),
            "reconnect.backoff.max.ms", 100,
            "retry.backoff.ms", 20,
            "retry.backoff.max.ms", 100));
  }

  public KafkaProducer<byte[], byte[]> producer(Map<String, Object> more) {
    Map<String, Object> settings = client();
    settings.putAll(more);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  public String topic(int partitions) {
    return topic(partitions, Map.of());
  }

  /** Creates a topic with a new name, and waits until each partition has a leader. */
  public String topic(int partitions, Map<String, String> settings) {
    String name = "topic-" + topics.incrementAndGet();
    join(
        admin
            .createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(settings)))
            .all());
    Await.until(name + " is ready", () -> ends(name, partitions).size() == partitions);
    return name;
  }

  /** Returns the offset after the last that was written to each partition, committed or not. */
  public Map<TopicPartition, Long> ends(String topic, int partitions) {
    Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
    for (int i = 0; i < partitions; i++) {
      latest.put(new TopicPartition(topic, i), OffsetSpec.latest());
    }
    Map<TopicPartition, Long> ends = new HashMap<>();
    join(admin.listOffsets(latest).all()).forEach((where, end) -> ends.put(where, end.offset()));
    return ends;
  }

  /** Returns a group's committed offset, or -1. */
  public long committed(String group, String topic, int partition) {
    var offset =
        join(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
            .get(new TopicPartition(topic, partition));
    return offset == null ? -1 : offset.offset();
  }

  public static <T> T join(KafkaFuture<T> future) {
    try {
      return future.get();
    } catch (ExecutionException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private Process java(String... arguments) throws IOException {
    Path jars =
        Path.of(System.getProperty("splicesig.root"), "integrations/kafka/target/broker.classpath");
    List<String> all =
        new ArrayList<>(
            List.of(
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=" + issuerKeys.toUri(),
                "-cp",
                Files.readString(jars)));
    all.addAll(List.of(arguments));
    return tool("java", all);
  }

  private Process tool(String name, List<String> arguments) throws IOException {
    var builder =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", name).toString());
    builder.command().addAll(arguments);
    return builder
        .directory(dir.toFile())
        .redirectErrorStream(true)
        .redirectOutput(Redirect.appendTo(dir.resolve("log").toFile()))
        .start();
  }

  private String log() {
    try {
      return Files.readString(dir.resolve("log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void destroy() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
    try {
      MoreFiles.deleteRecursively(dir, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
