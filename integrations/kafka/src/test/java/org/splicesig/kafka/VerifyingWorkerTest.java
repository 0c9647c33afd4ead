package org.splicesig.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.splicesig.kafka.SignedRecords.CONTEXT;
import static org.splicesig.kafka.SignedRecords.COVERS;
import static org.splicesig.kafka.SignedRecords.OMITTED;
import static org.splicesig.kafka.SignedRecords.REASON;
import static org.splicesig.kafka.SignedRecords.SIGNATURE;
import static org.splicesig.kafka.SignedRecords.SOURCE;
import static org.splicesig.kafka.SignedRecords.VERDICT;
import static org.splicesig.kafka.testing.Tail.header;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.junit.jupiter.api.Test;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.kafka.testing.Await;
import org.splicesig.kafka.testing.Tail;
import org.splicesig.splice.SplicedSigner;

class VerifyingWorkerTest extends WithBroker {
  private static final Duration FOR_EVER = Duration.ofDays(1);
  private static final SigningKey NEW_KEY = SigningKey.generate(Algorithm.ED25519);

  private final String from = broker.topic(2);
  private final String to = broker.topic(2);
  private final String group = "splicesig-verify:" + from + ":" + to;
  private final VerifyingWorker.Builder verifier =
      VerifyingWorker.builder(keys).requireContext("c");

  /** Returns records that each have a batch of their own, in one tree. */
  private List<ProducerRecord<byte[], byte[]>> sign(
      SigningKey key, int partition, String context, List<String> values) {
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    try (SignQueue queue = SplicedSigner.builder(ORIGIN, key).start()) {
      for (String value : values) {
        SignedMessage signed =
            queue.submit(Message.of(bytes(value), context)).toCompletableFuture().join();
        var record = record(from, partition, bytes(value));
        record
            .headers()
            .add(SignedRecords.ORIGIN, bytes(ORIGIN))
            .add(CONTEXT, bytes(context))
            .add(SIGNATURE, signed.signature());
        records.add(record);
      }
    }
    return records;
  }

  private ProducerRecord<byte[], byte[]> one(SigningKey key, String context, String value) {
    return sign(key, 0, context, List.of(value)).get(0);
  }

  private ProducerRecord<byte[], byte[]> damaged(String value, Consumer<Headers> damage) {
    var record = one(KEY, "c", value);
    damage.accept(record.headers());
    return record;
  }

  private static void damageRootSignature(Headers headers) {
    byte[] signature = headers.lastHeader(SIGNATURE).value();
    signature[signature.length - 10] ^= 1;
  }

  @Test
  void oneCheckSettlesARunAndWhatIsPassedOnStandsAlone() throws Exception {
    String rejected = broker.topic(1);
    var records = sign(KEY, 1, "c", numbers(40));
    damageRootSignature(records.get(7).headers());
    records.get(8).headers().add("trace", bytes("t")).add(VERDICT, bytes("invalid"));
    // The last record fills the partition's share of the buffer, and nothing else forces a check.
    records.get(39).headers().add("padding", new byte[300 << 10]);
    send(records);

    var worker =
        run(verifier.idleDelay(FOR_EVER).maxBytes(1 << 20).start(kafka, from, to, rejected));
    awaitCommitted(40, worker);

    assertThat(worker.queueStats().rootChecks()).isEqualTo(1);
    assertThat(Tail.values(to)).isEqualTo(numbers(40));
    var out = Tail.all(to);
    for (var record : out) {
      assertThat(record.partition()).isEqualTo(1);
      assertThat(verdict(record).name()).isEqualTo("valid");
      assertThat(signed(record).inspect().splices()).isEmpty();
    }
    assertThat(header(out.get(8), "trace")).isEqualTo("t");
    assertThat(header(out.get(8), VERDICT)).isNull();
  }

  @Test
  void missingAndDamagedHeadersStopNothing() throws Exception {
    String rejected = broker.topic(1);
    SigningKey revoked = SigningKey.generate(Algorithm.ED25519);
    keys.revoke(ORIGIN, revoked.verifyingKey().id());
    var changed = record(from, 0, bytes("invalid: the root signature does not match"));
    one(KEY, "c", "original").headers().forEach(changed.headers()::add);
    // Each value is the verdict that it should get, and words of the reason.
    List<ProducerRecord<byte[], byte[]>> bad =
        List.of(
            record(from, 0, bytes("malformed: splicesig-signature is missing")),
            damaged("malformed: splicesig-context is missing", h -> h.remove(CONTEXT)),
            damaged("malformed: splicesig-origin is missing", h -> h.remove(SignedRecords.ORIGIN)),
            damaged("malformed: has no value", h -> h.remove(SIGNATURE).add(SIGNATURE, null)),
            damaged("malformed: more than once", h -> h.add(CONTEXT, bytes("c"))),
            damaged("malformed: more than once", h -> h.add(h.lastHeader(SIGNATURE))),
            damaged("malformed: not UTF-8", h -> h.remove(CONTEXT).add(CONTEXT, new byte[] {-1})),
            damaged("malformed: ", h -> h.remove(SIGNATURE).add(SIGNATURE, noise(200))),
            damaged(
                "malformed: an origin must",
                h -> h.remove(SignedRecords.ORIGIN).add(SignedRecords.ORIGIN, noise(5000))),
            damaged("malformed: is not 'key,value'", h -> h.add(COVERS, bytes("value"))),
            damaged("malformed: has no value", h -> h.add(COVERS, null)),
            damaged(
                "malformed: the limit is 255", h -> h.remove(CONTEXT).add(CONTEXT, new byte[256])),
            one(KEY, "splicesig/key", "malformed: belong to the protocol"),
            damaged("invalid: root signature", VerifyingWorkerTest::damageRootSignature),
            damaged(
                "invalid: root signature",
                h -> damageRootSignature(h.add(VERDICT, bytes("valid")))),
            changed,
            one(KEY, "other", "invalid: the context is not 'c'"),
            one(NEW_KEY, "c", "unknown-key: no trusted key"),
            one(revoked, "c", "revoked: has been revoked"));
    List<ProducerRecord<byte[], byte[]>> all = new ArrayList<>();
    for (int i = 0; i < bad.size(); i++) {
      all.addAll(List.of(bad.get(i), one(KEY, "c", "" + i)));
    }
    send(all);

    awaitCommitted(all.size(), run(verifier.start(kafka, from, to, rejected)));

    assertThat(Tail.values(to)).isEqualTo(numbers(bad.size()));
    var out = Tail.all(rejected);
    assertThat(out).hasSameSizeAs(bad);
    for (int i = 0; i < bad.size(); i++) {
      var record = out.get(i);
      String[] expected = Tail.text(bad.get(i).value()).split(": ", 2);
      assertThat(record.value()).isEqualTo(bad.get(i).value());
      assertThat(record.headers().headers(VERDICT)).hasSize(1);
      assertThat(header(record, VERDICT)).isEqualTo(expected[0]);
      assertThat(header(record, REASON)).contains(expected[1]);
      assertThat(header(record, SOURCE)).isEqualTo(from + "/0/" + 2 * i);
      assertThat(record.headers().headers(SIGNATURE))
          .containsExactlyElementsOf(bad.get(i).headers().headers(SIGNATURE));
    }
  }

  @Test
  void anyContextWillDoOnlyOnTheUsersWord() throws Exception {
    String rejected = broker.topic(1);
    send(List.of(one(KEY, "other", "a")));
    VerifyingWorker.Builder builder = VerifyingWorker.builder(keys);

    assertThatIllegalStateException()
        .isThrownBy(() -> builder.start(kafka, from, to, rejected))
        .withMessageContainingAll("requireContext", "anyContext");
    awaitCommitted(1, run(builder.anyContext().start(kafka, from, to, rejected)));

    assertThat(Tail.all(to)).extracting(r -> header(r, CONTEXT)).containsExactly("other");
  }

  @Test
  void aRecordThatTheRejectedTopicRefusesLeavesANote() throws Exception {
    String rejected = broker.topic(1, Map.of("max.message.bytes", "2000"));
    send(List.of(record(from, 1, noise(1900))));
    send(sign(KEY, 1, "c", List.of("after")));

    awaitCommitted(2, run(verifier.start(kafka, from, to, rejected)));

    assertThat(Tail.values(to)).containsExactly("after");
    assertThat(Tail.all(rejected))
        .singleElement()
        .satisfies(
            note -> {
              assertThat(Tail.text(note.key())).isEqualTo(from + "/1/0");
              assertThat(note.value()).isEmpty();
              assertThat(header(note, VERDICT)).isEqualTo("malformed");
              assertThat(header(note, OMITTED)).contains(rejected, "larger");
            });
  }

  @Test
  void anUnknownKeyHoldsItsOwnPartitionAndOffsetAlone() throws Exception {
    String rejected = broker.topic(1);
    send(List.of(one(KEY, "c", "before"), one(NEW_KEY, "c", "new")));
    send(sign(KEY, 0, "c", numbers(300)));
    var worker =
        run(
            verifier
                .keyWait(FOR_EVER)
                .maxBytes(256 << 10)
                .start(kafka.with("max.poll.records", "10"), from, to, rejected));
    awaitCommitted(1, worker);
    send(sign(KEY, 1, "c", numbers(300)));
    awaitCommitted(301, worker);

    Await.until("the offset is in", () -> broker.committed(group, from, 1) == 300);
    assertThat(broker.committed(group, from, 0)).isEqualTo(1);
    assertThat(worker.stats().pending()).isBetween(1L, 100L);

    keys.add(ORIGIN, NEW_KEY.verifyingKey());
    awaitCommitted(602, worker);
    assertThat(worker.stats().rejected()).isZero();
    assertThat(Tail.all(to).stream().filter(r -> r.partition() == 0).map(r -> Tail.text(r.value())))
        .startsWith("before", "new", "0")
        .hasSize(302);
  }

  @Test
  void aKeyThatNeverComesIsGivenUp() throws Exception {
    String rejected = broker.topic(1);
    send(List.of(one(NEW_KEY, "c", "new"), one(KEY, "c", "after")));

    awaitCommitted(
        2, run(verifier.keyWait(Duration.ofMillis(300)).start(kafka, from, to, rejected)));

    assertThat(Tail.values(to)).containsExactly("after");
    assertThat(Tail.all(rejected))
        .extracting(r -> header(r, VERDICT))
        .containsExactly("unknown-key");
  }

  @Test
  void aKeyThatIsRevokedWhileItsRecordWaitsCountsAsRevoked() throws Exception {
    String rejected = broker.topic(1);
    send(List.of(one(NEW_KEY, "c", "new"), one(KEY, "c", "old")));
    var worker = run(verifier.keyWait(FOR_EVER).start(kafka, from, to, rejected));
    Await.until("the second is found valid", () -> worker.queueStats().valid() == 1);

    keys.revoke(ORIGIN, KEY.verifyingKey().id()).add(ORIGIN, NEW_KEY.verifyingKey());
    awaitCommitted(2, worker);

    assertThat(Tail.values(to)).containsExactly("new");
    assertThat(Tail.all(rejected)).extracting(r -> header(r, VERDICT)).containsExactly("revoked");
  }

  @Test
  void aFullBufferDoesNotWaitForTheLatencyBound() throws Exception {
    String rejected = broker.topic(1);
    send(sign(KEY, 0, "c", List.of("x".repeat(40_000))));

    awaitCommitted(
        1, run(verifier.idleDelay(FOR_EVER).maxBytes(64 << 10).start(kafka, from, to, rejected)));

    assertThat(Tail.all(to)).hasSize(1);
  }
}
