package org.splicesig.schemes.internal.progressive.linear;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.schemes.internal.progressive.ProgressiveSchemeContract.seeded;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.schemes.internal.progressive.CheckStates;
import org.splicesig.schemes.internal.progressive.ErrorBounds;
import org.splicesig.schemes.internal.progressive.StepwiseCheck;

/** Watches which rows a check asks for, with a matrix that is only a forgery's luck. */
class LinearPublicKeyTest {
  private static final byte[] DATA = {};
  private static final byte[] VALID = {0};

  /** It satisfies half the coded rows, and each secret row once in the modulus. */
  private static final byte[] FORGED = {1};

  /** It satisfies every coded row and no secret one. */
  private static final byte[] LUCKY = {2};

  private static final ErrorBounds BOUNDS = ErrorBounds.of(200, steps -> -steps);

  private final List<Integer> codedRowsAsked = new ArrayList<>();
  private int setsMade;
  private int secretRowsAsked;

  private final class Matrix implements PublicMatrix<Byte> {
    @Override
    public Byte read(byte[] data, byte[] signature) {
      return signature[0];
    }

    @Override
    public boolean isSatisfiedBy(Byte kind) {
      return kind == 0;
    }

    @Override
    public LinearEquations<Byte> spread(SeededBytes coins) {
      return new LinearEquations<>() {
        @Override
        public int count() {
          return 1024;
        }

        @Override
        public boolean holds(int row, Byte kind) {
          codedRowsAsked.add(row);
          return kind != 1 || row % 2 == 0;
        }
      };
    }

    @Override
    public int modulus() {
      return 4;
    }

    @Override
    public LinearEquations<Byte> combinations(int count, SeededBytes coins) {
      setsMade++;
      byte[] luck = coins.bytes(count);
      return new LinearEquations<>() {
        @Override
        public int count() {
          return count;
        }

        @Override
        public boolean holds(int row, Byte kind) {
          secretRowsAsked++;
          return kind == 0 || (kind == 1 && luck[row] % modulus() == 0);
        }
      };
    }

    @Override
    public byte[] damage(byte[] signature, RandomGenerator random) {
      return FORGED;
    }

    @Override
    public byte[] encoded() {
      return DATA;
    }
  }

  private final LinearPublicKey<Byte> key = new LinearPublicKey<>(new Matrix(), BOUNDS, seeded(1));

  @Test
  void eachCheckDrawsItsOwnRows() {
    assertThat(key.verify(DATA, VALID)).isTrue();
    assertThat(key.verify(DATA, VALID)).isTrue();
    assertThat(codedRowsAsked.subList(0, 16)).isNotEqualTo(codedRowsAsked.subList(16, 32));
  }

  @ParameterizedTest
  @CsvSource({
    "96, 0, 16, 40",
    "128, 0, 48, 40",
    "96, 30, 30, 40",
    "96, 60, 96, 0",
    "70, 0, 16, 40",
    "20, 0, 20, 0"
  })
  void secretRowsFinishACheckOnlyAsAWholeSetAndWhenThatIsCheaper(
      int errorBits, int singleSteps, int coded, int secret) {
    StepwiseCheck check = new StepwiseCheck(key, DATA, VALID, errorBits);
    for (int i = 0; i < singleSteps; i++) {
      check.step();
    }
    assertThat(secretRowsAsked).isZero();
    assertThat(check.finish()).isEqualTo(new CheckStates.Valid(errorBits, -errorBits));
    assertThat(codedRowsAsked).hasSize(coded);
    assertThat(secretRowsAsked).isEqualTo(secret);
  }

  @Test
  void secretRowsOutliveValidSignaturesAndEarlyRejectionsButNoForgeryThatMetThem() {
    for (int i = 0; i < 100; i++) {
      assertThat(key.verify(DATA, VALID)).isTrue();
      assertThat(key.verify(DATA, FORGED)).isFalse();
    }
    assertThat(setsMade).isEqualTo(1);
    assertThat(new StepwiseCheck(key, DATA, LUCKY, 96).finish())
        .isEqualTo(new CheckStates.Rejected(17));
    assertThat(key.verify(DATA, VALID)).isTrue();
    assertThat(setsMade).isEqualTo(2);
  }

  @Test
  void aCheckThatSecretRowsFinishStaysWithinItsBound() {
    var random = seeded(2);
    int accepted = 0;
    for (int i = 0; i < 400 << 6; i++) {
      // A new key each time, since the bound holds only until a forgery has been called valid.
      var weak = new LinearPublicKey<>(new Matrix(), BOUNDS, 1, 4, random);
      accepted += new StepwiseCheck(weak, DATA, FORGED, 6).finish().isValid() ? 1 : 0;
    }
    assertThat(secretRowsAsked).isPositive();
    assertThat(accepted).isBetween(320, 480);
  }
}
