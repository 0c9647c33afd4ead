package org.splicesig.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.kafka.testing.Tail.header;

import com.google.common.io.Resources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;
import org.splicesig.Verifier;
import org.splicesig.VerifyingKey;
import org.splicesig.kafka.testing.Tail;

/** Topics outlive workers. So the sample is never rewritten, and no name here is a constant. */
class StoredRecordsTest extends WithBroker {
  private static final String CONTEXT = "orders/é";
  private static final List<String> VALUES = Arrays.asList("hello", "", null);

  private final String from = broker.topic(1);
  private final String to = broker.topic(1);

  @Test
  void recordsOfTheFirstReleaseAreValidAndARejectionIsMarkedAsItWas() throws Exception {
    keys.add(ORIGIN, VerifyingKey.parse(resource("records.pub")));
    List<ProducerRecord<byte[], byte[]>> records = stored();
    SignedRecords reader = SignedRecords.inContext(CONTEXT).unbound(UnboundRecords.ALL);
    for (var record : records) {
      assertThat(
              Verifier.of(keys).verify(reader.read(record.headers(), record.key(), record.value())))
          .matches(verdict -> verdict.isValid());
    }
    records.add(new ProducerRecord<>(from, 0, bytes("key"), bytes("x"), records.get(0).headers()));
    send(records);
    String rejected = broker.topic(1);

    awaitCommitted(
        4,
        run(
            VerifyingWorker.builder(keys)
                .requireContext(CONTEXT)
                .unbound(UnboundRecords.ALL)
                .start(kafka, from, to, rejected)));

    assertThat(Tail.values(to)).isEqualTo(VALUES);
    var changed = Tail.all(rejected).get(0);
    assertThat(header(changed, "splicesig-verdict")).isEqualTo("invalid");
    assertThat(header(changed, "splicesig-source")).isEqualTo(from + "/0/3");
    assertThat(header(changed, "splicesig-reason")).isNotBlank();
  }

  @Test
  void byDefaultItsValuesAreValidButItsTombstoneDeletesNoKey() throws Exception {
    keys.add(ORIGIN, VerifyingKey.parse(resource("records.pub")));
    send(stored());
    String rejected = broker.topic(1);

    awaitCommitted(
        3,
        run(
            VerifyingWorker.builder(keys)
                .requireContext(CONTEXT)
                .start(kafka, from, to, rejected)));

    assertThat(Tail.values(to)).containsExactly("hello", "");
    for (var record : Tail.all(to)) {
      assertThat(verdict(record).name()).isEqualTo("valid");
    }
    var tombstone = Tail.all(rejected).get(0);
    assertThat(header(tombstone, "splicesig-verdict")).isEqualTo("invalid");
    assertThat(header(tombstone, "splicesig-reason")).contains("tombstone is unbound");
  }

  @Test
  void aConsumerHoldsThemToTheSameRules() throws Exception {
    keys.add(ORIGIN, VerifyingKey.parse(resource("records.pub")));
    SignedRecords reader = SignedRecords.inContext(CONTEXT);
    var hello = stored().get(0);
    var tombstone = stored().get(2);

    assertThat(Verifier.of(keys).verify(reader.read(tombstone.headers(), null, null)).name())
        .as("without a key it deletes nothing")
        .isEqualTo("valid");
    assertThatThrownBy(() -> reader.read(tombstone.headers(), new byte[0], null))
        .hasMessageContaining("tombstone is unbound");
    assertThatThrownBy(
            () -> reader.unbound(UnboundRecords.NONE).read(hello.headers(), null, hello.value()))
        .hasMessageContaining("does not cover its key");
  }

  private List<ProducerRecord<byte[], byte[]>> stored() throws IOException {
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (String line : resource("records.txt").lines().filter(l -> !l.startsWith("#")).toList()) {
      byte[] value = null;
      List<Header> headers = new ArrayList<>();
      for (String field : line.split(" ", -1)) {
        String[] parts = field.split(":", 2);
        byte[] bytes = Base64.getDecoder().decode(parts[1]);
        if (parts[0].equals("value")) {
          value = bytes;
        } else {
          headers.add(new RecordHeader(parts[0], bytes));
        }
      }
      records.add(new ProducerRecord<>(from, 0, bytes("key"), value, headers));
    }
    return records;
  }

  private static String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(name), UTF_8);
  }
}
