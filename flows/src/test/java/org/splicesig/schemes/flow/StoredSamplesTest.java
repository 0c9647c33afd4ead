package org.splicesig.schemes.flow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyingKey;

/**
 * Datagrams that the first release wrote. Every later one must read them, so they are never remade.
 */
class StoredSamplesTest {
  @ParameterizedTest
  @ValueSource(strings = {"2", "3", "star"})
  void aDatagramIsAccepted(String degree) throws Exception {
    Path samples = Path.of(StoredSamplesTest.class.getResource("/format-1/").toURI());
    TrustedKeys keys = TrustedKeys.of("a.example", VerifyingKey.read(samples.resolve("flow.pub")));
    byte[] datagram = Files.readAllBytes(samples.resolve("flow-" + degree + ".datagram"));
    var packet = (Arrival.Accepted) Flows.verifier(keys).build().verify(datagram);
    assertThat(packet.payload()).isEqualTo("sample".getBytes(UTF_8));
    assertThat(packet.sequence()).isEqualTo(5);
    assertThat(packet.signedAt()).isEqualTo("2026-01-02T03:04:05.678Z");
  }
}
