package org.splicesig;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RawEcdsaTest {
  private static final HexFormat HEX = HexFormat.of();

  private static String answer(Algorithm algorithm, String given) {
    VerifyingKey publicKey = SigningKey.generate(algorithm).verifyingKey();
    SigningKey key = SigningKey.of(checkpoint -> completedFuture(HEX.parseHex(given)), publicKey);
    return HEX.formatHex(key.signer().sign(new byte[1]).toCompletableFuture().join());
  }

  @Test
  void dropsLeadingZerosAndKeepsANumberPositive() {
    assertThat(answer(Algorithm.ECDSA_P256, "00".repeat(31) + "01" + "80".repeat(32)))
        .isEqualTo("3026020101022100" + "80".repeat(32));
    assertThat(answer(Algorithm.ECDSA_P384, "30".repeat(48) + "00".repeat(47) + "02"))
        .isEqualTo("30350230" + "30".repeat(48) + "020102");
  }

  @Test
  void leavesAllElseAlone() {
    String derOf64Bytes = "303e" + ("021d" + "11".repeat(29)).repeat(2);
    assertThat(answer(Algorithm.ECDSA_P256, derOf64Bytes)).isEqualTo(derOf64Bytes);
    assertThat(answer(Algorithm.ECDSA_P256, "ff".repeat(64))).isEqualTo("ff".repeat(64));
    assertThat(answer(Algorithm.ECDSA_P384, "11".repeat(64))).isEqualTo("11".repeat(64));
    assertThat(answer(Algorithm.ED25519, "11".repeat(64))).isEqualTo("11".repeat(64));
  }

  @Test
  void aCancellationReachesTheCall() {
    var call = new CompletableFuture<byte[]>();
    VerifyingKey publicKey = SigningKey.generate(Algorithm.ECDSA_P256).verifyingKey();
    CompletableFuture<byte[]> answer =
        SigningKey.of(checkpoint -> call, publicKey)
            .signer()
            .sign(new byte[1])
            .toCompletableFuture();

    answer.cancel(true);
    assertThat(call).isCancelled();
    assertThat(answer).isCancelled();
  }
}
