package org.splicesig.schemes.internal.progressive.wave;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.schemes.internal.progressive.linear.SeededBytes;

class TritsTest {
  private final SeededBytes coins = SeededBytes.derived("TritsTest");

  @ParameterizedTest
  @ValueSource(ints = {1, 63, 64, 65, 500})
  void theBitSlicedArithmeticIsThatOfTheIntegersModuloThree(int length) {
    long[] a = Trits.random(length, coins);
    long[] b = Trits.random(length, coins);
    for (int factor = 1; factor <= 2; factor++) {
      long[] sum = a.clone();
      Trits.add(sum, 0, factor, b, 0, b.length);
      assertThat(Trits.isCanonical(sum, 0, length)).isTrue();
      for (int i = 0; i < length; i++) {
        assertThat(Trits.get(sum, 0, i))
            .isEqualTo((Trits.get(a, 0, i) + factor * Trits.get(b, 0, i)) % 3);
      }
    }
    int dot = IntStream.range(0, length).map(i -> Trits.get(a, 0, i) * Trits.get(b, 0, i)).sum();
    assertThat(Trits.dot(a, 0, b, 0, a.length) % 3).isEqualTo(dot % 3);
    assertThat(IntStream.range(0, length).filter(i -> Trits.get(a, 0, i) != 0))
        .hasSize(Trits.weight(a));
  }

  @Test
  void everyPlaceOfARandomWordIsUniform() {
    int[][] counts = new int[Long.SIZE][3];
    for (int draw = 0; draw < 9000; draw++) {
      long[] word = Trits.random(Long.SIZE, coins);
      for (int i = 0; i < Long.SIZE; i++) {
        counts[i][Trits.get(word, 0, i)]++;
      }
    }
    assertThat(Arrays.stream(counts).flatMapToInt(Arrays::stream))
        .allSatisfy(count -> assertThat(count).isCloseTo(3000, within(200)));
  }
}
