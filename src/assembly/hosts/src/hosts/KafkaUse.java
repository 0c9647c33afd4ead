package hosts;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.kafka.KafkaSettings;
import org.splicesig.kafka.SigningWorker;
import org.splicesig.kafka.VerifyingWorker;
import org.splicesig.kafka.Worker;
import org.splicesig.splice.SplicedSigner;

/** Runs both workers against a real broker. */
final class KafkaUse {
  private static final String BROKER = System.getProperty("broker");

  private KafkaUse() {}

  static void signAndVerify(String host, SigningKey key) throws Exception {
    String in = host + "-in";
    String signed = host + "-signed";
    String valid = host + "-valid";
    String rejected = host + "-rejected";
    var kafka =
        KafkaSettings.of(BROKER)
            .with("max.block.ms", "120000")
            .with("transaction.timeout.ms", "120000")
            .with("retry.backoff.ms", "10");
    try (Admin admin =
        Admin.create(Map.of("bootstrap.servers", BROKER, "default.api.timeout.ms", 200_000))) {
      var topics =
          Stream.of(in, signed, valid, rejected).map(name -> new NewTopic(name, 1, (short) 1));
      admin.createTopics(topics.toList()).all().get();
      commitOneAndAbortOne(in);
      try (Worker signer =
              SigningWorker.builder(SplicedSigner.builder("a.example", key))
                  .start(kafka.with("group.id", in), in, signed);
          Worker verifier =
              VerifyingWorker.builder(TrustedKeys.of("a.example", key.verifyingKey()))
                  .requireContext(in)
                  .start(kafka, signed, valid, rejected)) {
        Expect.eventually(() -> verifier.stats().written() + verifier.stats().rejected() > 0);
        // The group must get past two records and two markers, though no poll returns the last
        // three.
        Expect.eventually(
            () -> {
              var offsets =
                  admin.listConsumerGroupOffsets(in).partitionsToOffsetAndMetadata().get();
              var offset = offsets.get(new TopicPartition(in, 0));
              return offset != null && offset.offset() == 4;
            });
        Expect.equal(
            List.of(1L, 1L, 0L),
            List.of(
                signer.stats().written(), verifier.stats().written(), verifier.stats().rejected()));
      }
    }
  }

  private static void commitOneAndAbortOne(String topic) throws Exception {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", BROKER, "transactional.id", topic, "retry.backoff.ms", 10);
    try (var producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(topic, CoreUse.HELLO)).get();
      producer.commitTransaction();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(topic, CoreUse.HELLO)).get();
      producer.abortTransaction();
    }
  }
}
