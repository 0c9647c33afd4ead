package org.splicesig.kafka.benchmark;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.splicesig.Algorithm;
import org.splicesig.SignQueue;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.kafka.KafkaSettings;
import org.splicesig.kafka.SigningWorker;
import org.splicesig.kafka.VerifyingWorker;
import org.splicesig.kafka.Worker;
import org.splicesig.kafka.internal.Clients;
import org.splicesig.kafka.internal.TopicRoute;
import org.splicesig.kafka.internal.WorkerThread;
import org.splicesig.splice.SigningMode;

/**
 * Measures the figures of docs/kafka.md. The arguments name the parts to run; none is all. It is
 * among the tests because its copying worker is made from internal parts.
 */
public final class KafkaBenchmark {
  private static final String ORIGIN = "a.example";
  private static final int RECORDS = 800_000;
  private static final int VALUE_BYTES = 256;
  private static final int ROUNDS = 3;
  private static final Duration LIMIT = Duration.ofSeconds(8);
  private static final Duration WHOLE_TOPIC = Duration.ofHours(1);

  private interface Part {
    void run(KafkaBenchmark benchmark) throws IOException;
  }

  private final BrokerProcess broker = new BrokerProcess();
  private final KafkaSettings kafka = KafkaSettings.of(broker.address());
  private final String input = broker.newTopic();

  @SuppressWarnings("FutureReturnValueIgnored") // A run fails if it finds a record too few.
  private KafkaBenchmark() throws IOException {
    var random = new Random(1);
    Map<String, Object> settings =
        Map.of("bootstrap.servers", broker.address(), "batch.size", 256 << 10);
    var bytes = new ByteArraySerializer();
    try (var producer = new KafkaProducer<>(settings, bytes, bytes)) {
      for (int i = 0; i < RECORDS; i++) {
        byte[] value = new byte[VALUE_BYTES];
        random.nextBytes(value);
        producer.send(new ProducerRecord<>(input, i % BrokerProcess.PARTITIONS, null, value));
      }
    }
  }

  public static void main(String[] arguments) throws IOException {
    Map<String, Part> parts = new LinkedHashMap<>();
    parts.put("copy", KafkaBenchmark::copy);
    parts.put("simple", KafkaBenchmark::simple);
    parts.put("workers", KafkaBenchmark::workers);
    List<String> chosen = arguments.length == 0 ? List.copyOf(parts.keySet()) : List.of(arguments);
    if (!parts.keySet().containsAll(chosen)) {
      System.err.println("benchmarks/kafka: the parts are " + parts.keySet());
      System.exit(2);
    }
    var benchmark = new KafkaBenchmark();
    for (String name : chosen) {
      requireNonNull(parts.get(name)).run(benchmark);
    }
  }

  /** The three take turns, so that the machine's drift falls on all. The first round warms up. */
  private void copy() throws IOException {
    SigningKey key = SigningKey.generate(Algorithm.ED25519);
    Span signing = Span.NONE;
    Span copying = Span.NONE;
    Span verifying = Span.NONE;
    String signed = "";
    for (int round = 0; round <= ROUNDS; round++) {
      signed = broker.newTopic();
      Span sign = measure(signer(SigningMode.SPLICED.builder(ORIGIN, key), signed), WHOLE_TOPIC);
      Span copy = measureCopy(signed);
      Span verify = measure(verifier(key, signed), WHOLE_TOPIC);
      if (round > 0) {
        signing = signing.plus(sign);
        copying = copying.plus(copy);
        verifying = verifying.plus(verify);
      }
    }
    report(
        "copy: Ed25519 signs %.2f of the rate of copying (target 0.5); %,d bytes a record in the log, from %,d",
        signing.rate() / copying.rate(),
        broker.bytes(signed) / RECORDS,
        broker.bytes(input) / RECORDS);
    detail("sign", signing);
    detail("copy", copying);
    detail("verify", verifying);
  }

  private void simple() throws IOException {
    SigningKey key = SigningKey.generate(Algorithm.ML_DSA_65);
    // Simple mode goes first and twice, so that both find the key's code compiled.
    SignQueue.Builder oneByOne = SigningMode.SIMPLE.builder(ORIGIN, key);
    measure(signer(oneByOne, broker.newTopic()), LIMIT.dividedBy(2));
    Span simple = measure(signer(oneByOne, broker.newTopic()), LIMIT);
    String signed = broker.newTopic();
    Span spliced = measure(signer(SigningMode.SPLICED.builder(ORIGIN, key), signed), WHOLE_TOPIC);
    Span verifying = measure(verifier(key, signed), LIMIT);
    report(
        "simple: ML-DSA-65 spliced signs %.0f times the rate of simple mode (target 10); %,d bytes a record in the log",
        spliced.rate() / simple.rate(), broker.bytes(signed) / RECORDS);
    detail("sign", spliced);
    detail("simple", simple);
    detail("verify", verifying);
  }

  private void workers() throws IOException {
    double one = meteredRate(1);
    double two = meteredRate(2);
    report(
        "workers: at 20 roots/s of 1,000 records each, one signs %,.0f records/s and two %,.0f: %.2f times (target 1.8)",
        one, two, two / one);
  }

  private double meteredRate(int count) throws IOException {
    SignQueue.Builder queue =
        SigningMode.SPLICED
            .builder(ORIGIN, SigningKey.generate(Algorithm.ED25519))
            .maxRootsPerSecond(20)
            .maxBatch(1000)
            .maxMessages(4000)
            .maxBytes(Long.MAX_VALUE);
    String output = broker.newTopic();
    List<Worker> workers = new ArrayList<>();
    try {
      for (int i = 0; i < count; i++) {
        workers.add(signer(queue, output));
      }
      while (!workers.stream().allMatch(worker -> hasSettled(worker, count))) {
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
      return Span.measure(
              () -> workers.stream().mapToLong(KafkaBenchmark::written).sum(),
              RECORDS,
              LIMIT,
              broker)
          .rate();
    } finally {
      workers.forEach(Worker::close);
    }
  }

  private static boolean hasSettled(Worker worker, int count) {
    return written(worker) > 0 && worker.stats().partitions() == BrokerProcess.PARTITIONS / count;
  }

  private Worker signer(SignQueue.Builder queue, String output) throws IOException {
    return SigningWorker.builder(queue).start(kafka, input, output);
  }

  private Worker verifier(SigningKey key, String signed) throws IOException {
    return VerifyingWorker.builder(TrustedKeys.of(ORIGIN, key.verifyingKey()))
        .requireContext(input)
        .start(kafka, signed, broker.newTopic(), broker.newTopic());
  }

  private Span measure(Worker worker, Duration limit) {
    try (worker) {
      return Span.measure(() -> written(worker), RECORDS, limit, broker);
    }
  }

  private static long written(Worker worker) {
    worker.stopped().toCompletableFuture().getNow(null);
    if (worker.stats().rejected() > 0) {
      throw new IllegalStateException("a record was rejected");
    }
    return worker.stats().written();
  }

  private Span measureCopy(String signed) throws IOException {
    var route = new TopicRoute(signed, broker.newTopic(), null);
    var clients = new Clients(Map.of("bootstrap.servers", broker.address()), "copy-" + signed);
    WorkerThread copier = WorkerThread.start(clients, route, new CopyStage(), 64 << 20);
    try {
      return Span.measure(() -> copier.stats().written(), RECORDS, WHOLE_TOPIC, broker);
    } finally {
      copier.close();
    }
  }

  private static void detail(String name, Span span) {
    report(
        "  %-6s %,9.0f records/s; CPU a record: worker %.1f us, broker %.1f us",
        name, span.rate(), span.workerMicros(), span.brokerMicros());
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void report(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
