package org.splicesig.schemes.internal.progressive.gpv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.math.PairedStatsAccumulator;
import com.google.common.math.Stats;
import com.google.common.math.StatsAccumulator;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.splicesig.schemes.internal.progressive.linear.SeededBytes;

/** These find a sampler that is plainly wrong. They do not prove a distribution. */
class SamplersTest {
  private static final GpvParameters SMALL = new GpvParameters(32, 257);

  private final SeededBytes coins = SeededBytes.derived("SamplersTest");

  @Test
  void gadgetDigitsSumToTheResidueAndDoNotShowItsBits() {
    Gadget gadget = new Gadget(SMALL);
    int residue = 0b1011_0001;
    int[][] samples = new int[3000][];
    Arrays.setAll(samples, i -> gadget.digits(residue, coins));
    for (int[] digits : samples) {
      int sum = IntStream.range(0, digits.length).map(i -> digits[i] << i).sum();
      assertThat(Math.floorMod(sum, SMALL.modulus())).isEqualTo(residue);
    }
    for (int i = 0; i < SMALL.bits(); i++) {
      int place = i;
      Stats digit = Stats.of(Arrays.stream(samples).mapToInt(digits -> digits[place]));
      assertThat(digit.mean()).isCloseTo(0, within(0.3));
      assertThat(digit.sampleStandardDeviation())
          .isCloseTo(GpvParameters.GADGET_DEVIATION, withinPercentage(5));
    }
  }

  @Test
  void thePerturbationLeavesASphereWhereTheTrapdoorWouldShow() {
    short[][] trapdoor = new short[2][32];
    trapdoor[0][0] = 1;
    trapdoor[1][0] = 1;
    trapdoor[1][1] = -1;
    double deviation = 9;
    Perturbation perturbation = Perturbation.hiding(trapdoor, deviation);
    int[][] samples = new int[10_000][];
    for (int i = 0; i < samples.length; i++) {
      int p0 = perturbation.lower(coins);
      int p1 = perturbation.lower(coins);
      int[] upper = perturbation.upper(new long[] {p0, p0 - p1}, coins);
      int z0 = Gaussian.sample(0, GpvParameters.GADGET_DEVIATION, coins);
      int z1 = Gaussian.sample(0, GpvParameters.GADGET_DEVIATION, coins);
      samples[i] = new int[] {upper[0] + z0, upper[1] + z0 - z1, p0 + z0, p1 + z1};
    }
    // Each term that the perturbation cancels is 16 or more.
    for (int a = 0; a < 4; a++) {
      for (int b = 0; b <= a; b++) {
        PairedStatsAccumulator pair = new PairedStatsAccumulator();
        for (int[] sample : samples) {
          pair.add(sample[a], sample[b]);
        }
        assertThat(pair.sampleCovariance())
            .isCloseTo(a == b ? deviation * deviation : 0, within(4.0));
      }
    }
    assertThat(Perturbation.hiding(trapdoor, 7)).as("too narrow to hide it").isNull();
  }

  @Test
  void bothPartsOfASignatureAreEquallyWide() {
    GadgetTrapdoor trapdoor = new GadgetTrapdoor(SMALL, coins);
    StatsAccumulator upper = new StatsAccumulator();
    StatsAccumulator lower = new StatsAccumulator();
    for (int i = 0; i < 300; i++) {
      short[] vector = trapdoor.preimage(new int[SMALL.rows()], coins);
      for (int j = 0; j < vector.length; j++) {
        (j < 2 * SMALL.rows() ? upper : lower).add(vector[j]);
      }
    }
    assertThat(upper.sampleStandardDeviation()).isCloseTo(SMALL.deviation(), withinPercentage(2));
    assertThat(lower.sampleStandardDeviation()).isCloseTo(SMALL.deviation(), withinPercentage(2));
  }
}
