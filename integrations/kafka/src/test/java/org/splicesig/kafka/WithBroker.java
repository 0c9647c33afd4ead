package org.splicesig.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.splicesig.Algorithm;
import org.splicesig.MalformedException;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.Verifier;
import org.splicesig.kafka.testing.Await;
import org.splicesig.kafka.testing.LocalBroker;
import org.splicesig.splice.SplicedSigner;

/** What the tests of workers share. */
abstract class WithBroker {
  static final String ORIGIN = "a.example";
  static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"worker\" ";
  static final SigningKey KEY = SigningKey.generate(Algorithm.ED25519);

  final LocalBroker broker = LocalBroker.get();
  final TrustedKeys keys = TrustedKeys.of(ORIGIN, KEY.verifyingKey());
  final KafkaSettings kafka = patient(broker.address()).with("heartbeat.interval.ms", "100");

  private final List<Worker> workers = new ArrayList<>();

  @AfterEach
  void stopWorkers() {
    workers.forEach(Worker::close);
  }

  static KafkaSettings patient(String address) {
    KafkaSettings settings = KafkaSettings.of(address);
    for (var setting : LocalBroker.patient(address).entrySet()) {
      settings = settings.with(setting.getKey(), setting.getValue());
    }
    return settings;
  }

  /** Returns the settings of the user {@code worker}, who logs in over TLS. */
  KafkaSettings secure() {
    return patient(broker.secureAddress())
        .with("security.protocol", "SASL_SSL")
        .with("ssl.truststore.type", "PKCS12")
        .with("ssl.truststore.location", broker.trustStore().toString())
        .with("ssl.truststore.password", LocalBroker.PASSWORD)
        .with("sasl.mechanism", "PLAIN")
        .with("sasl.jaas.config", LOGIN + "password=\"" + LocalBroker.PASSWORD + "\";");
  }

  <W extends Worker> W run(W worker) {
    workers.add(worker);
    return worker;
  }

  static SigningWorker.Builder signer() {
    return signer(KEY);
  }

  static SigningWorker.Builder signer(SigningKey key) {
    return SigningWorker.builder(
        SplicedSigner.builder(ORIGIN, key).keyDeadline(Duration.ofHours(1)));
  }

  /** Returns {@link #KEY} as a remote key, which runs {@code before} ahead of each signature. */
  static SigningKey keyThatFirst(Runnable before) {
    return SigningKey.of(
        checkpoint -> {
          before.run();
          return KEY.signer().sign(checkpoint);
        },
        KEY.verifyingKey());
  }

  static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  /** Returns bytes that do not compress. */
  static byte[] noise(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  static ProducerRecord<byte[], byte[]> record(String topic, int partition, byte[] value) {
    return new ProducerRecord<>(topic, partition, bytes("key"), value);
  }

  void send(String topic, int partition, List<String> values) throws Exception {
    send(values.stream().map(value -> record(topic, partition, bytes(value))).toList());
  }

  void send(List<ProducerRecord<byte[], byte[]>> records) throws Exception {
    try (var producer = broker.producer(Map.of("max.request.size", 8 << 20))) {
      for (Future<?> sent : records.stream().map(producer::send).toList()) {
        sent.get();
      }
    }
  }

  /** Waits until the workers have together committed this many records. */
  static void awaitCommitted(long records, Worker... workers) {
    Await.until(
        records + " records are committed",
        () -> {
          long sum = 0;
          for (Worker worker : workers) {
            assertThat(worker.stopped().toCompletableFuture()).isNotDone();
            sum += worker.stats().written() + worker.stats().rejected();
          }
          return sum >= records;
        });
  }

  static Throwable failureOf(Worker worker) {
    CompletableFuture<Void> stopped = worker.stopped().toCompletableFuture();
    Throwable failure = catchThrowable(stopped::get);
    assertThat(failure).hasCauseInstanceOf(WorkerException.class);
    return failure.getCause();
  }

  static SignedMessage signed(ConsumerRecord<byte[], byte[]> record) throws MalformedException {
    return SignedRecords.inAnyContext().read(record.headers(), record.key(), record.value());
  }

  Verdict verdict(ConsumerRecord<byte[], byte[]> record) throws MalformedException {
    return Verifier.of(keys).verify(signed(record));
  }
}
