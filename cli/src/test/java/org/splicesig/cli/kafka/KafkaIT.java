package org.splicesig.cli.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.splicesig.kafka.testing.LocalBroker.PASSWORD;
import static org.splicesig.kafka.testing.LocalBroker.join;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.kafka.SignedRecords;
import org.splicesig.kafka.UnboundRecords;
import org.splicesig.kafka.testing.Await;
import org.splicesig.kafka.testing.LocalBroker;
import org.splicesig.kafka.testing.Tail;

/** Real workers and a real broker, each in its own process. */
@Tag("slow")
class KafkaIT {
  private static final int PARTITIONS = 4;

  private final LocalBroker broker = LocalBroker.get();
  private final SigningKey key = SigningKey.generate(Algorithm.ED25519);
  private final List<Launched> launched = new ArrayList<>();
  private final String input = broker.topic(PARTITIONS);
  private final String signed = broker.topic(PARTITIONS);
  private final String valid = broker.topic(PARTITIONS);
  private final String rejected = broker.topic(1);
  private final Map<String, String> settings = LocalBroker.patient(broker.address());
  private final Map<String, String> environment = new HashMap<>();

  @TempDir Path dir;

  @BeforeEach
  void writeFiles() throws IOException {
    key.write(dir.resolve("a.key"));
    key.verifyingKey().write(dir.resolve("a.pub"));
  }

  @AfterEach
  void killWorkers() {
    launched.forEach(Launched::kill);
  }

  private Launched launch(String arguments) throws IOException {
    var properties = new Properties();
    properties.putAll(settings);
    Path file = Files.createTempFile(dir, "kafka", ".properties");
    try (var out = Files.newBufferedWriter(file)) {
      properties.store(out, null);
    }
    String options =
        " --properties %s --bootstrap %s"
            .formatted(file.getFileName(), settings.get("bootstrap.servers"));
    var worker = new Launched(dir, environment, arguments + options);
    launched.add(worker);
    return worker;
  }

  private Launched signer(String more) throws IOException {
    return launch("sign --from %s --to %s --origin a.example %s".formatted(input, signed, more));
  }

  private Launched verifier(String more) throws IOException {
    return launch(
        "verify --from %s --to %s --rejected %s %s".formatted(signed, valid, rejected, more));
  }

  @Test
  void eachRecordComesOnceAndInOrderWhoeverIsKilled() throws Exception {
    // The test waits for these to run out. If they also do for a worker that is only slow, that is
    // one more mishap to get through.
    settings.putAll(
        Map.of(
            "session.timeout.ms", "4000",
            "heartbeat.interval.ms", "200",
            "transaction.timeout.ms", "4000",
            "max.block.ms", "30000",
            "reconnect.backoff.max.ms", "200"));
    String signing = "--key a.key";
    String verifying = "--key a.example=a.pub --context " + input;
    List<Launched> doomed = List.of(signer(signing), verifier(verifying));
    List<Launched> steady = List.of(signer(signing), verifier(verifying));
    launched.forEach(Launched::url);
    int rounds;
    try (var feed = new Feed(input, PARTITIONS)) {
      awaitProgress(launched);

      killInATransaction(doomed.get(0), "splicesig-sign:" + input);
      doomed.get(1).kill();
      List<Launched> third = List.of(signer(signing), verifier(verifying));
      awaitProgress(third);
      awaitProgress(steady);

      // A worker that is frozen past its session wakes with records that others have since written.
      Launched frozen = steady.get(0);
      frozen.signal("STOP");
      third.get(0).awaitMetric("partitions", PARTITIONS);
      awaitProgress(third);
      frozen.signal("CONT");
      awaitProgress(steady);

      // The workers wake to find the broker gone.
      signal("STOP", steady);
      signal("STOP", third);
      broker.stop();
      signal("CONT", steady);
      signal("CONT", third);
      broker.start();
      awaitProgress(steady);
      awaitProgress(third);

      for (Launched worker : third) {
        assertThat(worker.terminate()).as(worker::err).isZero();
      }
      rounds = feed.finish();
    }

    Await.until("all is through", () -> Tail.all(valid).size() >= rounds * PARTITIONS);
    for (Launched worker : steady) {
      assertThat(worker.terminate()).as(worker::err).isZero();
    }
    assertOnceInOrderAndValid(signed, rounds);
    assertOnceInOrderAndValid(valid, rounds);
    assertThat(Tail.all(rejected)).isEmpty();
  }

  /** Freezes a worker at random moments, until one finds a transaction of its stage left open. */
  private void killInATransaction(Launched worker, String group) {
    Await.until(
        "a worker is caught in a transaction",
        () -> {
          worker.signal("STOP");
          if (isLeftOpen(group)) {
            return true;
          }
          worker.signal("CONT");
          Thread.sleep(50);
          return false;
        });
    worker.kill();
  }

  private boolean isLeftOpen(String group) throws InterruptedException {
    Thread.sleep(300);
    var open =
        new ListTransactionsOptions()
            .filterStates(List.of(TransactionState.ONGOING))
            .filterOnDuration(300);
    return join(broker.admin().listTransactions(open).all()).stream()
        .anyMatch(transaction -> transaction.transactionalId().startsWith(group));
  }

  private static void signal(String name, List<Launched> workers) throws IOException {
    for (Launched worker : workers) {
      worker.signal(name);
    }
  }

  private static void awaitProgress(List<Launched> workers) throws IOException {
    for (Launched worker : workers) {
      worker.awaitMetric("records_written_total", worker.metric("records_written_total") + 50);
    }
  }

  private void assertOnceInOrderAndValid(String topic, int rounds) throws Exception {
    Verifier standalone = Verifier.of(TrustedKeys.of("a.example", key.verifyingKey()));
    SignedRecords reader = SignedRecords.inContext(input).unbound(UnboundRecords.NONE);
    int[] next = new int[PARTITIONS];
    for (var record : Tail.all(topic)) {
      int round = next[record.partition()]++;
      assertThat(Tail.text(record.value())).isEqualTo(Integer.toString(round));
      assertThat(record.key()).isEqualTo(record.value());
      assertThat(record.timestamp()).isEqualTo(Feed.FIRST_TIMESTAMP + round);
      var message = reader.read(record.headers(), record.key(), record.value());
      assertThat(standalone.verify(message).name()).isEqualTo("valid");
    }
    assertThat(next).containsOnly(rounds);
  }

  @Test
  void overTlsAVerifierWaitsForAKeyFileAndBothGiveTheirMetrics() throws Exception {
    logInWith(
        "PLAIN", "plain.PlainLoginModule required username=worker password=\"" + PASSWORD + "\"");
    Path keys = Files.createDirectory(dir.resolve("keys"));
    Launched signer = signer("--key a.key --context orders --group signers");
    Launched verifier =
        verifier("--key a.example=keys --key-wait 600 --latency 0 --context orders");
    try (var producer = broker.producer(Map.of())) {
      producer.send(new ProducerRecord<>(input, 0, null, "hello".getBytes(UTF_8))).get();
      producer.send(new ProducerRecord<>(signed, 1, null, "unsigned".getBytes(UTF_8))).get();
    }

    verifier.awaitMetric("messages_not_valid_total", 1);
    Await.until("the key is missed", () -> verifier.err().contains("no trusted key of a.example"));
    assertThat(verifier.metric("messages_valid_total")).isZero();
    Files.copy(dir.resolve("a.pub"), keys.resolve("a.pub"));
    verifier.awaitMetric("messages_valid_total", 1);

    assertThat(Tail.values(valid)).containsExactly("hello");
    assertThat(broker.committed("signers", input, 0)).isEqualTo(1);
    for (String name :
        List.of("messages_signed_total", "root_signatures_total", "key_up", "kafka_up")) {
      assertThat(signer.metric(name)).as(name).isEqualTo(1);
    }
    assertThat(signer.metric("key_failures_total")).isZero();
    assertThat(verifier.metric("forks_total")).isZero();
    for (Launched worker : launched) {
      assertThat(worker.url()).hasHost("127.0.0.1");
      assertThat(worker.status("/healthz")).isEqualTo(200);
      assertThat(worker.status("/other")).isEqualTo(404);
      assertThat(worker.terminate()).isZero();
      assertThat(worker.err()).doesNotContain(PASSWORD);
    }
    assertThat(signer.err()).isEmpty();
    assertThat(
            join(broker.admin().describeConsumerGroups(List.of("signers")).all())
                .get("signers")
                .members())
        .isEmpty();
  }

  private void logInWith(String mechanism, String jaas) {
    settings.putAll(
        Map.of(
            "bootstrap.servers",
            broker.secureAddress(),
            "security.protocol",
            "SASL_SSL",
            "ssl.truststore.location",
            broker.trustStore().toString(),
            "ssl.truststore.password",
            PASSWORD,
            "sasl.mechanism",
            mechanism,
            "sasl.jaas.config",
            "org.apache.kafka.common.security." + jaas + ";"));
  }

  private void logInWithOAuth() {
    logInWith("OAUTHBEARER", "oauthbearer.OAuthBearerLoginModule required");
    settings.put(
        "sasl.login.callback.handler.class",
        "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler");
  }

  private void assertPassesARecord(Launched worker) throws Exception {
    try (var producer = broker.producer(Map.of())) {
      producer.send(new ProducerRecord<>(input, "hello".getBytes(UTF_8))).get();
    }
    worker.awaitMetric("records_written_total", 1);
    assertThat(worker.terminate()).as(worker::err).isZero();
  }

  @Test
  void aWorkerLogsInWithATokenFromAnEndpointOrAFile() throws Exception {
    logInWithOAuth();
    String url = "sasl.oauthbearer.token.endpoint.url";
    String secret = "sasl.oauthbearer.client.credentials.client.secret";
    HttpServer endpoint = broker.issuer().serve(PASSWORD);
    try {
      settings.put(url, "http://127.0.0.1:" + endpoint.getAddress().getPort() + "/token");
      settings.put("sasl.oauthbearer.client.credentials.client.id", "worker");
      settings.put(secret, "hunter2");
      Launched refused = signer("--key a.key");
      assertThat(refused.exitStatus()).isEqualTo(2);
      assertThat(refused.err())
          .hasLineCount(1)
          .contains("invalid_client")
          .doesNotContain("hunter2");

      settings.put(secret, PASSWORD);
      assertPassesARecord(signer("--key a.key --value-only"));
    } finally {
      endpoint.stop(0);
    }

    Path token = Files.writeString(dir.resolve("token"), broker.issuer().token());
    settings.put(url, token.toUri().toString());
    Launched verifier = verifier("--key a.example=a.pub --any-context --unbound none");
    verifier.awaitMetric("records_rejected_total", 1);
    assertThat(Tail.header(Tail.all(rejected).get(0), SignedRecords.REASON)).contains("unbound");
  }

  @Test
  void theLauncherAddsALoginPlugIn() throws Exception {
    logInWithOAuth();
    settings.put("sasl.oauthbearer.jwt.retriever.class", LoginPlugIn.class.getName());
    Files.writeString(dir.resolve("token"), broker.issuer().token());
    LoginPlugIn.writeJar(Files.createDirectory(dir.resolve("plug ins")).resolve("login.jar"));

    Launched without = signer("--key a.key");
    assertThat(without.exitStatus()).isEqualTo(2);
    assertThat(without.err()).contains("LoginPlugIn could not be found");

    environment.put("SPLICESIG_CLASSPATH", "plug ins/*");
    assertPassesARecord(signer("--key a.key"));
  }

  @Test
  void aKeyCommandThatStaysDownIsReportedAndEndsTheWorker() throws Exception {
    Path script =
        Files.writeString(
            dir.resolve("key.sh"),
            """
            #!/bin/sh
            [ -e unplugged ] && echo no token >&2 && exit 1
            exec openssl pkeyutl -sign -rawin -in /dev/stdin -inkey a.key
            """);
    assertThat(script.toFile().setExecutable(true)).isTrue();
    requireOpenSsl();
    settings.put("heartbeat.interval.ms", "200");
    String options = "--key-command ./key.sh --public-key a.pub --key-deadline 600 --key-retry ";
    Launched patient = signer(options + 3600);
    Launched signer = signer(options + 1);
    try (var feed = new Feed(input, PARTITIONS)) {
      awaitProgress(launched);

      Files.createFile(dir.resolve("unplugged"));

      Await.until("it is unwell", () -> patient.status("/healthz") == 503);
      assertThat(patient.metric("key_up")).isZero();
      assertThat(signer.exitStatus()).isEqualTo(2);
    }
    assertThat(signer.err().lines().toList())
        .hasSize(2)
        .last()
        .asString()
        .startsWith("splicesig: gave up on the key")
        .contains("no token");
  }

  private static void requireOpenSsl() throws IOException {
    Process probe = new ProcessBuilder("/bin/sh", "-c", "openssl version").start();
    assumeTrue(
        probe.onExit().join().exitValue() == 0 || "true".equals(System.getenv("CI")),
        "openssl is not installed");
  }
}
