package org.splicesig.kafka.benchmark;

import static java.util.stream.Collectors.toMap;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** One broker on 127.0.0.1, in a process of its own that ends with this one. */
final class BrokerProcess {
  static final int PARTITIONS = 4;

  private static final String SETTINGS =
      """
      node.id=1
      process.roles=broker,controller
      listeners=PLAINTEXT://127.0.0.1:%1$s,CONTROLLER://127.0.0.1:%2$s
      controller.quorum.voters=1@127.0.0.1:%2$s
      controller.listener.names=CONTROLLER
      log.dirs=data
      group.initial.rebalance.delay.ms=0
      offsets.topic.replication.factor=1
      transaction.state.log.min.isr=1
      transaction.state.log.replication.factor=1
      """;

  private final Path dir = Files.createTempDirectory("splicesig-broker");
  private final String address;
  private final Process process;
  private final Admin admin;
  private int topics;

  BrokerProcess() throws IOException {
    InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    try (var clients = new ServerSocket(0, 1, loopback);
        var controller = new ServerSocket(0, 1, loopback)) {
      address = "127.0.0.1:" + clients.getLocalPort();
      Files.writeString(
          dir.resolve("settings"),
          SETTINGS.formatted(clients.getLocalPort(), controller.getLocalPort()));
    }
    Process format =
        java(
            "kafka.tools.StorageTool",
            "format",
            "--config=settings",
            "--cluster-id=" + Uuid.randomUuid());
    if (format.onExit().join().exitValue() != 0) {
      throw new IOException("could not format the broker's directory " + dir);
    }
    process = java("kafka.Kafka", "settings");
    Runtime.getRuntime().addShutdownHook(new Thread(this::destroy));
    admin = Admin.create(Map.of("bootstrap.servers", address));
  }

  String address() {
    return address;
  }

  String newTopic() {
    var topic = new NewTopic("topic-" + ++topics, PARTITIONS, (short) 1);
    join(admin.createTopics(List.of(topic)).all());
    // The controller answers before the broker has heard of the topic.
    while (!join(admin.listTopics().names()).contains(topic.name())) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
    }
    // This is answered once each partition has its leader.
    join(
        admin
            .listOffsets(
                IntStream.range(0, PARTITIONS)
                    .boxed()
                    .collect(
                        toMap(i -> new TopicPartition(topic.name(), i), i -> OffsetSpec.latest())))
            .all());
    return topic.name();
  }

  /** Returns the size of a topic's log. */
  long bytes(String topic) {
    var directories = join(admin.describeLogDirs(List.of(1)).allDescriptions());
    return directories.values().stream()
        .flatMap(broker -> broker.values().stream())
        .flatMap(directory -> directory.replicaInfos().entrySet().stream())
        .filter(replica -> replica.getKey().topic().equals(topic))
        .mapToLong(replica -> replica.getValue().size())
        .sum();
  }

  Duration cpu() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  private static <T> T join(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }

  private Process java(String... arguments) throws IOException {
    var builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx1g",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
            "-cp",
            Files.readString(Path.of(System.getProperty("splicesig.broker.classpath"))));
    builder.command().addAll(List.of(arguments));
    return builder
        .directory(dir.toFile())
        .redirectOutput(Redirect.DISCARD)
        .redirectError(Redirect.INHERIT)
        .start();
  }

  private void destroy() {
    process.destroyForcibly().onExit().join();
    try {
      MoreFiles.deleteRecursively(dir, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
