package org.splicesig.schemes.flow;

import static java.time.temporal.ChronoUnit.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.schemes.flow.Flows.KEY;
import static org.splicesig.schemes.flow.Flows.NOW;
import static org.splicesig.schemes.flow.Flows.ORIGIN;
import static org.splicesig.schemes.flow.Flows.outcome;
import static org.splicesig.schemes.flow.Flows.payloads;

import com.google.common.primitives.Bytes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;

class FlowVerifierTest {
  @ParameterizedTest
  @ValueSource(strings = {"2", "3", "star"})
  void eachPacketVerifiesAlone(String degree) {
    List<byte[]> datagrams = Flows.signer(degree).build().sign(payloads(13), NOW);
    for (int i = 0; i < datagrams.size(); i++) {
      assertThat(outcome(Flows.verifier().verify(datagrams.get(i)))).isEqualTo("packet " + i);
    }
  }

  @Test
  void whatWasSignedBeforeTheStartIsLateBeyondTheSkew() {
    FlowSigner signer = Flows.signer("2").build();
    List<byte[]> datagrams =
        LongStream.of(0, -1000, -1001, -60_000, -60_001)
            .mapToObj(millis -> signer.sign(payloads(1), NOW.plusMillis(millis)).get(0))
            .toList();
    FlowVerifier.Builder restarted = Flows.verifier(Flows.trusted(KEY));
    assertThat(accepted(restarted.build(), datagrams)).isEqualTo(2);
    assertThat(accepted(restarted.skew(Duration.ZERO).build(), datagrams)).isEqualTo(1);
    assertThat(accepted(restarted.skew(Duration.ofMinutes(1)).build(), datagrams)).isEqualTo(4);
    assertThat(accepted(restarted.skew(FOREVER.getDuration()).build(), datagrams)).isEqualTo(5);
  }

  private static long accepted(FlowVerifier verifier, List<byte[]> datagrams) {
    return datagrams.stream()
        .map(verifier::verify)
        .filter(Arrival.Accepted.class::isInstance)
        .count();
  }

  @Test
  void byDefaultTheStartIsReadFromTheSystemsClock() {
    FlowVerifier verifier = FlowVerifier.of(ORIGIN, Flows.trusted(KEY));
    FlowSigner signer = Flows.signer("2").build();
    byte[] recorded = signer.sign(payloads(1), Instant.now().minusSeconds(86_400)).get(0);
    byte[] live = signer.sign(payloads(1), Instant.now()).get(0);
    assertThat(outcome(verifier.verify(recorded))).isEqualTo("Late");
    assertThat(outcome(verifier.verify(live))).isEqualTo("packet 0");
  }

  /** Another sender's protobuf may write the fields in any order, and add its own. */
  @Test
  void aSignatureInAnyFormOfProtobufIsRead() {
    byte[] datagram = Flows.signer("2").build().sign(payloads(5), NOW).get(3);
    int at = 32 + Flows.payload(3).length;
    byte[] head = Arrays.copyOf(datagram, at);
    byte[] afterVersion = Arrays.copyOfRange(datagram, at + 2, datagram.length);
    for (byte[] other :
        List.of(
            Bytes.concat(head, afterVersion, new byte[] {8, 1}),
            Bytes.concat(head, new byte[] {8, (byte) 0x81, 0}, afterVersion),
            Bytes.concat(datagram, new byte[] {15 << 3, 1}))) {
      assertThat(outcome(Flows.verifier().verify(other))).isEqualTo("packet 3");
    }
  }

  /** Stubs above the first known node are the ones that a careless cache would not look at. */
  @ParameterizedTest
  @ValueSource(strings = {"2", "3", "star"})
  void noByteCanChangeWhateverIsCached(String degree) {
    List<byte[]> datagrams = Flows.signer(degree).build().sign(payloads(7), NOW);
    FlowVerifier cold = Flows.verifier(Flows.trusted(KEY)).cacheBytes(0).build();
    FlowVerifier warm = Flows.verifier();
    warm.verify(datagrams.get(6));
    byte[] datagram = datagrams.get(4);
    Random random = new Random(1);
    for (int at = 0; at < datagram.length; at++) {
      byte[] flipped = datagram.clone();
      flipped[at] ^= (byte) (1 << random.nextInt(8));
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(datagram, at))) {
        assertThat(((Arrival.Rejected) warm.verify(damaged)).verdict())
            .as("byte %d", at)
            .isEqualTo(((Arrival.Rejected) cold.verify(damaged)).verdict());
      }
    }
    assertThat(warm.verify(Arrays.copyOf(datagram, datagram.length + 1)))
        .isInstanceOf(Arrival.Rejected.class);

    long checks = warm.rootChecks();
    assertThat(outcome(warm.verify(datagram))).isEqualTo("packet 4");
    assertThat(warm.rootChecks()).isEqualTo(checks);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "4"})
  void partsOfTwoPacketsGetTheVerdictOfAnEmptyCache(String degree) {
    FlowSigner signer = Flows.signer(degree).build();
    List<byte[]> datagrams = new ArrayList<>(signer.sign(payloads(8), NOW));
    datagrams.addAll(signer.sign(payloads(8), NOW));
    FlowVerifier cold = Flows.verifier(Flows.trusted(KEY)).cacheBytes(0).build();
    FlowVerifier warm = Flows.verifier();
    Random random = new Random(2);
    List<String> outcomes = new ArrayList<>();
    for (int round = 0; round < 300; round++) {
      byte[] mixed = datagrams.get(random.nextInt(16)).clone();
      int from = random.nextInt(mixed.length);
      System.arraycopy(
          datagrams.get(random.nextInt(16)),
          from,
          mixed,
          from,
          random.nextInt(mixed.length - from));
      outcomes.add(outcome(cold.verify(mixed)));
      assertThat(outcome(warm.verify(mixed))).isEqualTo(outcomes.get(round));
    }
    assertThat(outcomes).contains("invalid", "Repeated", "packet 0");
  }

  @Test
  void acceptsEachPacketOnceFromSeveralSendersInAnyOrder() {
    List<byte[]> datagrams = new ArrayList<>();
    for (String degree : List.of("2", "2", "5")) {
      FlowSigner signer = Flows.signer(degree).build();
      // Equal payloads are still different packets.
      datagrams.addAll(signer.sign(Collections.nCopies(20, new byte[0]), NOW));
      datagrams.addAll(signer.sign(Collections.nCopies(20, new byte[0]), NOW));
    }
    datagrams.addAll(List.copyOf(datagrams));
    Collections.shuffle(datagrams, new Random(3));
    FlowVerifier verifier = Flows.verifier();
    List<String> outcomes = datagrams.stream().map(verifier::verify).map(Flows::outcome).toList();
    assertThat(Collections.frequency(outcomes, "")).isEqualTo(120);
    assertThat(Collections.frequency(outcomes, "Repeated")).isEqualTo(120);
    assertThat(verifier.rootChecks()).isEqualTo(6);
  }

  @Test
  void aPacketBehindTheWindowIsLateWhetherItWasSeenOrNot() {
    FlowSigner signer = Flows.signer("16").maxBlock(65_535).build();
    List<byte[]> early = signer.sign(payloads(4), NOW);
    List<byte[]> later = signer.sign(Collections.nCopies(65_534, new byte[0]), NOW);
    FlowVerifier verifier = Flows.verifier();
    verifier.verify(early.get(0));
    verifier.verify(early.get(2));
    verifier.verify(later.get(65_533));
    assertThat(early.stream().map(verifier::verify).map(Flows::outcome))
        .containsExactly("Late", "Late", "Repeated", "packet 3");
  }

  @Test
  void keysCountAsTheyStandEvenForACachedBlock() {
    List<byte[]> datagrams = Flows.signer("2").build().sign(payloads(4), NOW);
    TrustedKeys keys = Flows.trusted(KEY);
    FlowVerifier verifier = FlowVerifier.builder("A.Example", keys).wallClock(() -> NOW).build();
    assertThat(outcome(verifier.verify(datagrams.get(0)))).isEqualTo("packet 0");
    keys.remove(ORIGIN, KEY.verifyingKey().id());
    assertThat(outcome(verifier.verify(datagrams.get(1)))).isEqualTo("unknown-key");
    keys.add(ORIGIN, KEY.verifyingKey());
    assertThat(outcome(verifier.verify(datagrams.get(1)))).isEqualTo("packet 1");
    keys.revoke(ORIGIN, KEY.verifyingKey().id());
    assertThat(outcome(verifier.verify(datagrams.get(2)))).isEqualTo("revoked");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "star"})
  void anotherOriginOrKeyIsRejected(String degree) {
    byte[] datagram = Flows.signer(degree).build().sign(payloads(2), NOW).get(0);
    FlowVerifier elsewhere =
        FlowVerifier.of("b.example", TrustedKeys.of("b.example", KEY.verifyingKey()));
    assertThat(outcome(elsewhere.verify(datagram))).isEqualTo("invalid");
    TrustedKeys other = Flows.trusted(SigningKey.generate(Algorithm.ED25519));
    assertThat(outcome(FlowVerifier.of(ORIGIN, other).verify(datagram))).isEqualTo("unknown-key");
  }

  @Test
  void keepsNoArrayOfTheCaller() {
    byte[] datagram = Flows.signer("2").build().sign(payloads(1), NOW).get(0);
    var packet = (Arrival.Accepted) Flows.verifier().verify(datagram);
    Arrays.fill(datagram, (byte) 0);
    Arrays.fill(packet.payload(), (byte) 0);
    assertThat(outcome(packet)).isEqualTo("packet 0");
  }
}
