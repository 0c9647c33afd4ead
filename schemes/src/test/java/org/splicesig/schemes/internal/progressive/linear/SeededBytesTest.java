package org.splicesig.schemes.internal.progressive.linear;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import java.util.Arrays;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.MGF1BytesGenerator;
import org.bouncycastle.crypto.params.MGFParameters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeededBytesTest {
  @Test
  void theBytesAreThoseOfMgf1() {
    byte[] seed = Hashing.sha256().hashString("use\0onetwo", UTF_8).asBytes();
    MGF1BytesGenerator mgf1 = new MGF1BytesGenerator(new SHA256Digest());
    mgf1.init(new MGFParameters(seed));
    byte[] expected = new byte[10_000];
    mgf1.generateBytes(expected, 0, expected.length);
    assertThat(
            SeededBytes.derived("use", "one".getBytes(UTF_8), "two".getBytes(UTF_8)).bytes(10_000))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 256, 257, 600})
  void everyNumberBelowABoundIsEquallyLikely(int bound) {
    SeededBytes coins = SeededBytes.derived("CoinsTest");
    int[] counts = new int[bound];
    for (int i = 0; i < 400 * bound; i++) {
      counts[coins.below(bound)]++;
    }
    assertThat(Arrays.stream(counts)).allSatisfy(count -> assertThat(count).isBetween(310, 490));
  }
}
