package org.splicesig.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.kafka.testing.LocalBroker.join;

import com.google.common.base.Throwables;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.kafka.testing.HeldPort;
import org.splicesig.kafka.testing.Tail;

class ConnectingTest extends WithBroker {
  @TempDir Path dir;

  private static void assertRefused(KafkaSettings kafka, String from, String to, String... words) {
    assertThatThrownBy(() -> signer().start(kafka, from, to).close())
        .isInstanceOf(WorkerException.class)
        .hasMessageContainingAll(words)
        .hasMessageNotContaining("\n")
        .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain("hunter2"));
  }

  @Test
  void aWorkerLogsInOverTls() throws Exception {
    String from = broker.topic(1);
    String to = broker.topic(1);
    send(from, 0, numbers(3));

    awaitCommitted(3, run(signer().start(secure(), from, to)));

    assertThat(Tail.values(to)).isEqualTo(numbers(3));
  }

  @Test
  void aFailedLoginNamesItsCauseAndNoSecret() throws Exception {
    KafkaSettings good = secure();
    String jaas = "sasl.jaas.config";
    assertRefused(
        good.with(jaas, LOGIN + "password=\"hunter2\";"), "a", "b", "Invalid username or password");
    assertRefused(
        good.with(jaas, LOGIN + "password=my hunter2;"), "a", "b", jaas, "cannot be parsed");
    assertRefused(good.with(jaas, "module hunter2;"), "a", "b", jaas, "cannot be parsed");
    assertRefused(
        good.with("ssl.truststore.password", "hunter2"), "a", "b", "password was incorrect");
    assertRefused(
        good.with("ssl.truststore.location", dir + "/no.p12"), "a", "b", "no.p12", "no such file");
  }

  @Test
  void aBrokerWhoseCertificateIsNotTrustedIsRefused() {
    KafkaSettings untrusting =
        patient(broker.secureAddress())
            .with("security.protocol", "SASL_SSL")
            .with("sasl.mechanism", "PLAIN")
            .with("sasl.jaas.config", LOGIN + "password=\"hunter2\";");
    assertRefused(untrusting, "a", "b", "SSL handshake failed", "certification path");
  }

  @Test
  void aMissingTopicIsNamedAndNotCreated() {
    String one = broker.topic(1);
    String two = broker.topic(1);

    assertRefused(kafka, "no-input", one, "the topic no-input does not exist");
    assertRefused(kafka, one, "no-output", "the topic no-output does not exist");
    assertThatThrownBy(
            () -> VerifyingWorker.builder(keys).anyContext().start(kafka, one, two, "no-rejected"))
        .hasMessageContaining("the topic no-rejected does not exist");

    assertThat(join(broker.admin().listTopics().names())).noneMatch(name -> name.startsWith("no-"));
  }

  @Test
  void theOutputNeedsAsManyPartitionsAsTheInput() {
    String from = broker.topic(2);
    String to = broker.topic(1);
    assertRefused(kafka, from, to, to + " has fewer partitions (1) than " + from + " (2)");
  }

  @Test
  void topicsMustDifferAndHaveProperNames() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> signer().start(kafka, "a", "a"))
        .withMessageContaining("must all differ");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> VerifyingWorker.builder(keys).anyContext().start(kafka, "a", "b", "a"))
        .withMessageContaining("must all differ");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> signer().start(kafka, "a,b", "c"))
        .withMessageContaining("'a,b' is not a topic's name");
  }

  @Test
  void aBrokerThatIsNotThereIsNamed() throws Exception {
    try (var nobody = new HeldPort()) {
      String address = nobody.address();
      assertRefused(KafkaSettings.of(address), "a", "b", "no broker answered at " + address);
    }
  }

  @Test
  void aValueThatKafkaRefusesIsNamed() {
    assertRefused(kafka.with("linger.ms", "soon"), broker.topic(1), broker.topic(1), "linger.ms");
  }
}
