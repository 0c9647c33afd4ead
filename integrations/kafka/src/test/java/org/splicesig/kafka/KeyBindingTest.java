package org.splicesig.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.kafka.SignedRecords.CONTEXT;
import static org.splicesig.kafka.SignedRecords.COVERS;
import static org.splicesig.kafka.SignedRecords.REASON;
import static org.splicesig.kafka.SignedRecords.VERDICT;
import static org.splicesig.kafka.testing.Tail.header;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.Verifier;
import org.splicesig.kafka.testing.Tail;

/** A signature is good for one key, value and context, whatever is done to the headers. */
class KeyBindingTest extends WithBroker {
  private static final SignedRecords LENIENT =
      SignedRecords.inAnyContext().unbound(UnboundRecords.ALL);
  private static final String RESERVED = "splicesig/kafka-record";

  /** What is signed for the context "c", the key "k" and a null value, as the docs spell it. */
  private static final byte[] DELETE_K = HexFormat.of().parseHex("0000000163000000016bffffffff");

  private final String from = broker.topic(1);
  private final String to = broker.topic(1);

  private ProducerRecord<byte[], byte[]> input(byte[] key, byte[] value) {
    return new ProducerRecord<>(from, 0, key, value);
  }

  private List<ConsumerRecord<byte[], byte[]>> through(
      SigningWorker.Builder signer, List<ProducerRecord<byte[], byte[]>> records) throws Exception {
    send(records);
    awaitCommitted(records.size(), run(signer.context("c").start(kafka, from, to)));
    return Tail.all(to);
  }

  private String verdict(Headers headers, byte[] key, byte[] value) throws MalformedException {
    return Verifier.of(keys).verify(LENIENT.read(headers, key, value)).name();
  }

  private static Headers headersOf(ConsumerRecord<?, ?> record) {
    return new RecordHeaders(record.headers().toArray());
  }

  @Test
  void ofNullEmptyAndShiftedKeysAndValuesNonePassesForAnother() throws Exception {
    List<byte[]> parts = Arrays.asList(null, new byte[0], bytes("a"), bytes("aa"));
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    parts.forEach(key -> parts.forEach(value -> records.add(input(key, value))));

    var out = through(signer(), records);

    assertThat(out).hasSize(16);
    for (int signed = 0; signed < out.size(); signed++) {
      for (int shown = 0; shown < out.size(); shown++) {
        var record = records.get(shown);
        assertThat(verdict(out.get(signed).headers(), record.key(), record.value()))
            .isEqualTo(signed == shown ? "valid" : "invalid");
      }
    }
  }

  @Test
  void aBoundRecordNeverPassesAsUnboundOrInAnotherContext() throws Exception {
    var bound = through(signer(), List.of(input(bytes("k"), null))).get(0);
    assertThat(signed(bound).message()).isEqualTo(Message.of(DELETE_K, RESERVED));

    Headers stripped = headersOf(bound).remove(COVERS);
    assertThat(verdict(stripped, bytes("k"), null)).isEqualTo("invalid");
    assertThat(verdict(stripped, bytes("k"), DELETE_K)).isEqualTo("invalid");
    stripped.remove(CONTEXT).add(CONTEXT, bytes(RESERVED));
    assertThatThrownBy(() -> verdict(stripped, bytes("k"), DELETE_K))
        .hasMessageContaining("belong to the protocol");

    Headers moved = headersOf(bound).remove(CONTEXT).add(CONTEXT, bytes("d"));
    assertThat(verdict(moved, bytes("k"), null)).isEqualTo("invalid");
    assertThatThrownBy(() -> SignedRecords.inContext("d").read(bound.headers(), bytes("k"), null))
        .isInstanceOf(MalformedException.class)
        .hasMessageContaining("the context is not 'd'");
  }

  @Test
  void anUnboundRecordNeverPassesAsBoundAndNoTombstoneIsLeftUnbound() throws Exception {
    var marked = input(bytes("k"), DELETE_K);
    marked.headers().add(COVERS, bytes("key,value"));

    var out = through(signer().valueOnly(), List.of(marked, input(bytes("k"), null)));

    assertThat(header(out.get(0), COVERS)).isNull();
    assertThat(verdict(out.get(0).headers(), bytes("other"), DELETE_K)).isEqualTo("valid");
    Headers added = headersOf(out.get(0)).add(COVERS, bytes("key,value"));
    assertThat(verdict(added, bytes("k"), null)).isEqualTo("invalid");
    assertThat(verdict(added, bytes("k"), DELETE_K)).isEqualTo("invalid");

    assertThat(verdict(out.get(1).headers(), bytes("k"), null)).isEqualTo("valid");
    assertThat(verdict(out.get(1).headers(), bytes("other"), null)).isEqualTo("invalid");
  }

  @Test
  void aVerifierPassesATombstoneOnForItsOwnKeyAlone() throws Exception {
    var tombstone = through(signer(), List.of(input(bytes("k"), null))).get(0);
    send(List.of(new ProducerRecord<>(to, 0, bytes("other"), null, tombstone.headers())));
    String valid = broker.topic(1);
    String rejected = broker.topic(1);
    var verifier = VerifyingWorker.builder(keys).requireContext("c").unbound(UnboundRecords.NONE);

    awaitCommitted(2, run(verifier.start(kafka, to, valid, rejected)));

    assertThat(Tail.all(valid))
        .singleElement()
        .satisfies(
            out -> {
              assertThat(out.key()).isEqualTo(bytes("k"));
              assertThat(verdict(out).name()).isEqualTo("valid");
            });
    assertThat(Tail.all(rejected))
        .singleElement()
        .satisfies(
            out -> {
              assertThat(header(out, VERDICT)).isEqualTo("invalid");
              assertThat(header(out, REASON)).contains("does not match");
              assertThat(header(out, COVERS)).isEqualTo("key,value");
            });
  }
}
