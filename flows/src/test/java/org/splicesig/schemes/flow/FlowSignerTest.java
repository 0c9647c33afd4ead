package org.splicesig.schemes.flow;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.schemes.flow.Flows.KEY;
import static org.splicesig.schemes.flow.Flows.NOW;
import static org.splicesig.schemes.flow.Flows.ORIGIN;
import static org.splicesig.schemes.flow.Flows.payloads;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.splicesig.Algorithm;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;

class FlowSignerTest {
  @ParameterizedTest
  @CsvSource({"2, 1", "2, 5", "2, 128", "2, 256", "3, 10", "4, 64", "star, 20"})
  void theLongestPayloadFillsTheDatagram(String degree, int block) {
    FlowSigner signer = Flows.signer(degree).maxBlock(block).maxDatagram(1472).build();
    List<byte[]> full = Collections.nCopies(block, new byte[signer.maxPayload()]);
    assertThat(signer.sign(full, NOW).stream().mapToInt(datagram -> datagram.length).max())
        .hasValue(1472);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> signer.sign(List.of(new byte[signer.maxPayload() + 1]), NOW))
        .withMessageContainingAll(
            signer.maxPayload() + 1 + " bytes", "1472", "is " + signer.maxPayload());
  }

  @ParameterizedTest
  @EnumSource(names = {"ECDSA_P256", "ML_DSA_44"})
  void signaturesOfUnevenLengthFit(Algorithm algorithm) {
    SigningKey key = SigningKey.generate(algorithm);
    FlowSigner signer = FlowSigner.builder(ORIGIN, key).maxBlock(1).build();
    FlowVerifier verifier = Flows.verifier(Flows.trusted(key)).build();
    for (int i = 0; i < 16; i++) {
      byte[] datagram = signer.sign(List.of(new byte[signer.maxPayload()]), NOW).get(0);
      assertThat(datagram.length).isBetween(65_500, 65_507);
      assertThat(verifier.verify(datagram)).isInstanceOf(Arrival.Accepted.class);
    }
  }

  @Test
  void theLargestBlockWorks() {
    FlowSigner signer = Flows.signer("2").maxBlock(65_536).build();
    List<byte[]> datagrams = signer.sign(Collections.nCopies(65_536, new byte[0]), NOW);
    assertThat(datagrams.get(65_535)).hasSize(65_507 - signer.maxPayload());
    FlowVerifier verifier = Flows.verifier();
    for (int index : new int[] {65_535, 0, 40_000}) {
      assertThat(((Arrival.Accepted) verifier.verify(datagrams.get(index))).sequence())
          .isEqualTo(index);
    }
    assertThat(verifier.rootChecks()).isEqualTo(1);
  }

  @Test
  void refusesASignatureThatCannotFitAndNamesTheSizes() {
    SigningKey large = SigningKey.generate(Algorithm.ML_DSA_44);
    assertThatIllegalArgumentException()
        .isThrownBy(FlowSigner.builder(ORIGIN, large).maxDatagram(1472)::build)
        .withMessageContainingAll("holds 1472", "2424 for the root signature (ml-dsa-44)");
    assertThatIllegalArgumentException()
        .isThrownBy(Flows.signer("star").maxBlock(4096)::build)
        .withMessageContainingAll(
            "needs 131184 bytes", "holds 65507", "block of 4096 at degree star");
  }

  @Test
  void refusesAKeyThatDoesNotMatch() {
    assertThatThrownBy(Flows.through(SigningKey.generate(Algorithm.ED25519).signer())::build)
        .isInstanceOf(SigningException.class)
        .hasMessageContaining("does not verify with the public key " + KEY.verifyingKey().id());
  }

  @Test
  void goesOnAfterTheKeyFailsAndReusesNoNumber() {
    Queue<CompletionStage<byte[]>> faults = new ArrayDeque<>();
    FlowSigner signer =
        Flows.through(text -> faults.isEmpty() ? KEY.signer().sign(text) : faults.remove()).build();
    faults.add(failedFuture(new IOException("unplugged")));
    faults.add(completedFuture(new byte[64]));
    assertThatThrownBy(() -> signer.sign(payloads(3), NOW)).hasMessage("the key failed: unplugged");
    assertThatThrownBy(() -> signer.sign(payloads(2), NOW)).hasMessageContaining("does not verify");
    Arrival next = Flows.verifier().verify(signer.sign(payloads(1), NOW).get(0));
    assertThat(((Arrival.Accepted) next).sequence()).isEqualTo(5);
  }

  @Test
  void refusesWhatIsOutOfRange() {
    FlowSigner signer = Flows.signer("2").maxBlock(2).build();
    assertThat(signer.sign(List.of(), NOW)).isEmpty();
    assertThatIllegalArgumentException().isThrownBy(() -> signer.sign(payloads(3), NOW));
    assertThatIllegalArgumentException().isThrownBy(() -> Flows.signer("2").maxBlock(65_537));
    assertThatIllegalArgumentException().isThrownBy(() -> Flows.signer("2").maxDatagram(65_508));
    for (String degree : List.of("0", "1", "65536", "-2", "tree", "")) {
      assertThatIllegalArgumentException().isThrownBy(() -> Chaining.parse(degree));
    }
    assertThat(Chaining.parse("Star")).isEqualTo(Chaining.STAR);
    assertThat(Chaining.tree(2)).isEqualTo(Chaining.BINARY);
  }
}
