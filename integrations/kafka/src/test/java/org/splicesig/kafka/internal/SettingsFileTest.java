package org.splicesig.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.kafka.KafkaSettings;

class SettingsFileTest {
  @TempDir Path dir;

  private Map<String, String> read(String text) throws IOException {
    return SettingsFile.read(Files.writeString(dir.resolve("kafka.properties"), text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "security.protocol=SSL\nssl.key.password=pä ss\n",
        "\uFEFFsecurity.protocol=SSL\r\nssl.key.password=pä ss",
        "# Kafka\n\n  security.protocol : SSL \t\r\rssl.key.password = pä \\\n   ss\n",
        "Security.Protocol=SSL\nSSL.KEY.PASSWORD=p\\u00e4 ss\nsecurity.protocol=SSL\n",
      })
  void aFileIsReadHoweverItWasSaved(String text) throws IOException {
    assertThat(read(text))
        .isEqualTo(Map.of("security.protocol", "SSL", "ssl.key.password", "pä ss"));
  }

  @ParameterizedTest
  @CsvSource({
    "enable.auto.commit, true",
    "isolation.level, read_uncommitted",
    "auto.offset.reset, latest",
    "allow.auto.create.topics, true",
    "enable.idempotence, false",
    "acks, 1",
    "transactional.id, mine",
    "transaction.two.phase.commit.enable, true",
    "interceptor.classes, a.Filter",
    "value.serializer, org.apache.kafka.common.serialization.StringSerializer",
  })
  void aSettingThatWouldBreakExactlyOnceIsRefusedByName(String name, String value) {
    assertThatIOException()
        .isThrownBy(() -> read(name + "=" + value))
        .withMessageContaining("kafka.properties: " + name + " may not");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> KafkaSettings.of("127.0.0.1:9").with(name, value))
        .withMessageStartingWith(name);
  }

  @Test
  void suchASettingMayRepeatWhatTheWorkerNeeds() throws IOException {
    assertThat(read("acks=-1\nenable.auto.commit=False\ninterceptor.classes=")).hasSize(3);
  }

  @Test
  void aMechanismMayHaveAnyCaseAndOnlyAPasswordQuotes() throws IOException {
    assertThat(read("sasl.mechanism=plain\nssl.key.password='a'"))
        .isEqualTo(Map.of("sasl.mechanism", "PLAIN", "ssl.key.password", "'a'"));
    assertThatIOException()
        .isThrownBy(() -> read("sasl.mechanism=\"PLAIN\""))
        .withMessageContaining("sasl.mechanism is in quotes");
  }

  @Test
  void whatIsAmbiguousOrNotTextIsRefused() throws IOException {
    assertThatIOException()
        .isThrownBy(() -> read("ssl.key.password=hunter2\nssl.key.password=hunter3"))
        .withMessageEndingWith("two values for the setting ssl.key.password");
    assertThatIOException()
        .isThrownBy(() -> read("ssl.truststore.location=C:\\users\\me"))
        .withMessageContaining("Malformed \\uxxxx");
    Path wide = Files.writeString(dir.resolve("wide"), "acks=all", UTF_16);
    assertThatIOException()
        .isThrownBy(() -> SettingsFile.read(wide))
        .withMessageContaining("UTF-8");
  }

  @Test
  void aMisspeltNameIsToldButNotAPieceOfASecret() throws IOException {
    var log = new ByteArrayOutputStream();
    PrintStream err = System.err;
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      read("security.protocl=hunter2\nssl.keystore.key=-----BEGIN\nhunter2/MIIE==\nmy.hunter2\n");
    } finally {
      System.setErr(err);
    }
    assertThat(log.toString(UTF_8))
        .contains("security.protocl")
        .doesNotContain("hunter2")
        .hasLineCount(3);
    assertThat(KafkaSettings.of("127.0.0.1:9").with("ssl.key.password", "hunter2").toString())
        .doesNotContain("hunter2");
  }
}
