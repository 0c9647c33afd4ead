package org.splicesig.schemes.internal.progressive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.splicesig.schemes.internal.progressive.ProgressiveScheme.DEFAULT_ERROR_BITS;

import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme.PublicKey;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme.SecretKey;
import org.splicesig.schemes.progressive.CheckState;

/** The promises that every progressive scheme makes. A scheme's test extends this. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ProgressiveSchemeContract {
  @SuppressWarnings("MutablePublicArray") // No test changes it.
  public static final byte[] DATA = "a.example/splicesig/v1\n7\nroot\n".getBytes(UTF_8);

  protected SecretKey secret;
  protected PublicKey key;

  /** A valid signature of {@link #DATA}, which no test changes. */
  protected byte[] signature;

  /** Returns the scheme, with parameters that reach the default bound. */
  protected abstract ProgressiveScheme scheme();

  /** Returns copies of {@link #signature}, one for each of its parts, with that part damaged. */
  protected abstract Iterable<byte[]> eachPartDamaged();

  /** Returns copies of {@link #signature}, as long as it, each with an operand past its size. */
  protected abstract Iterable<byte[]> oversized();

  /** Returns a source that gives the same bytes for the same seed. */
  public static SecureRandom seeded(long seed) {
    try {
      SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
      random.setSeed(("seed " + seed).getBytes(UTF_8));
      return random;
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  /**
   * Asserts that a forgery passes {@code steps} steps of a weak key no more often than the bound
   * says, give or take four standard deviations, and at least {@code tightness} times as often, so
   * that a feeble forgery cannot satisfy the test.
   */
  public static void assertFalseAcceptsWithinBound(
      PublicKey weak, byte[] data, byte[] forgery, int steps, int trials, double tightness) {
    assertThat(weak.verifyPlain(data, forgery)).as("the plain verdict").isFalse();
    double allowed = trials * Math.pow(2, weak.bounds().log2After(steps));
    assertThat(allowed).as("a bound that can be counted").isBetween(50.0, 0.9 * trials);
    // One step more is announced than is taken. A check that ended valid could give its secrets
    // back, and the bound holds only until a forgery has been called valid.
    int announced = Math.min(steps + 1, weak.bounds().maxSteps());
    int accepted = 0;
    for (int i = 0; i < trials; i++) {
      if (weak.begin(data, forgery, announced).orElseThrow().next(steps) == steps) {
        accepted++;
      }
    }
    assertThat((double) accepted)
        .as("false accepts in %d checks of %d steps", trials, steps)
        .isBetween(Math.max(1, tightness * allowed), allowed + 4 * Math.sqrt(allowed));
  }

  @BeforeAll
  final void sign() {
    secret = scheme().generate(seeded(1));
    key = secret.publicKey();
    signature = secret.sign(DATA);
  }

  protected final StepwiseCheck begin(byte[] data, byte[] candidate) {
    return new StepwiseCheck(key, data, candidate, DEFAULT_ERROR_BITS);
  }

  protected final void assertBothReject(byte[] data, byte[] candidate) {
    assertThat(key.verifyPlain(data, candidate)).as("the plain verdict").isFalse();
    assertThat(key.verify(data, candidate)).as("the progressive verdict").isFalse();
  }

  @Test
  final void everyCheckAcceptsWhatWasSigned() {
    for (int length : new int[] {0, 1, 100, 5000}) {
      byte[] data = new byte[length];
      byte[] signed = secret.sign(data);
      byte[] before = signed.clone();
      assertThat(signed.length).isBetween(1, 65_536);
      assertThat(key.verifyPlain(data, signed)).isTrue();
      assertThat(key.baseline(data, signed).getAsBoolean()).isTrue();
      assertThat(key.verify(data, signed)).isTrue();
      assertThat(signed).isEqualTo(before);
    }
  }

  @Test
  final void eachStepLowersTheBoundAndOnlyTheLastIsValid() {
    StepwiseCheck check = begin(DATA, signature);
    double bound = 1;
    while (check.state() instanceof CheckState.Unfinished unfinished) {
      assertThat(unfinished.errorBoundLog2()).isLessThan(bound).isGreaterThan(-DEFAULT_ERROR_BITS);
      bound = unfinished.errorBoundLog2();
      assertThat(check.step().steps()).isEqualTo(unfinished.steps() + 1);
    }
    assertThat(check.state())
        .isInstanceOfSatisfying(
            CheckState.Valid.class,
            valid -> assertThat(valid.errorBoundLog2()).isLessThanOrEqualTo(-DEFAULT_ERROR_BITS));
  }

  @Test
  final void checksThatAreInterleavedKeepTheirVerdicts() {
    StepwiseCheck genuine = begin(DATA, signature);
    StepwiseCheck forged = begin(DATA, key.damage(DATA, signature, new SplittableRandom(1)));
    genuine.step();
    forged.step();
    assertThat(key.verify(DATA, signature)).isTrue();
    assertThat(forged.finish().isValid()).isFalse();
    assertThat(genuine.finish().isValid()).isTrue();
  }

  @Test
  final void bothChecksRejectEachPartDamagedInTurn() {
    assertThat(eachPartDamaged()).isNotEmpty().allSatisfy(bad -> assertBothReject(DATA, bad));
  }

  @Test
  final void bothChecksRejectOtherData() {
    byte[] other = Arrays.copyOf(DATA, DATA.length + 1);
    assertBothReject(other, signature);
    assertThat(key.baseline(other, signature).getAsBoolean()).isFalse();
  }

  @Test
  final void bothChecksRejectAnotherKeysSignature() {
    assertBothReject(DATA, scheme().generate(seeded(2)).sign(DATA));
  }

  @Test
  final void theDamageThatIsMeasuredTakesArithmeticToFind() {
    SplittableRandom random = new SplittableRandom(2);
    for (int i = 0; i < 20; i++) {
      byte[] damaged = key.damage(DATA, signature, random);
      assertBothReject(DATA, damaged);
      assertThat(begin(DATA, damaged).state()).isInstanceOf(CheckState.Unfinished.class);
      assertThat(key.baseline(DATA, damaged).getAsBoolean()).isFalse();
    }
  }

  @Test
  final void anOperandPastItsSizeIsRejectedBeforeAnyStep() {
    assertThat(oversized())
        .isNotEmpty()
        .allSatisfy(
            bad -> {
              assertThat(bad).hasSameSizeAs(signature);
              assertThat(begin(DATA, bad).state()).isEqualTo(new CheckStates.Rejected(0));
              assertThat(key.verifyPlain(DATA, bad)).isFalse();
            });
  }

  @Test
  final void anotherLengthIsRejectedBeforeAnyStep() {
    int right = signature.length;
    for (int length : new int[] {0, 1, right / 2, right - 1, right + 1, 2 * right}) {
      byte[] bad = Arrays.copyOf(signature, length);
      assertThat(begin(DATA, bad).state()).isEqualTo(new CheckStates.Rejected(0));
      assertThat(key.verifyPlain(DATA, bad)).isFalse();
    }
  }

  @Test
  final void noiseIsRejectedWithoutAnException() {
    SplittableRandom random = new SplittableRandom(3);
    byte[] noise = new byte[signature.length];
    assertBothReject(DATA, noise);
    Arrays.fill(noise, (byte) -1);
    assertBothReject(DATA, noise);
    for (int i = 0; i < 20; i++) {
      random.nextBytes(noise);
      assertBothReject(DATA, noise);
    }
  }

  @Test
  final void keysSurviveTheirEncoding() {
    PublicKey read = scheme().decodePublic(key.encoded(), seeded(3));
    SecretKey readSecret = scheme().decodeSecret(secret.encoded(), seeded(4));
    assertThat(read.encoded()).isEqualTo(key.encoded()).isEqualTo(readSecret.publicKey().encoded());
    assertThat(read.verify(DATA, signature)).isTrue();
    assertThat(key.verify(DATA, readSecret.sign(DATA))).isTrue();
  }

  @Test
  final void keysOfAnotherLengthAreRefused() {
    for (int change : List.of(-1, 1)) {
      byte[] badPublic = Arrays.copyOf(key.encoded(), key.encoded().length + change);
      byte[] badSecret = Arrays.copyOf(secret.encoded(), secret.encoded().length + change);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> scheme().decodePublic(badPublic, seeded(5)));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> scheme().decodeSecret(badSecret, seeded(5)));
    }
  }

  @Test
  final void oneKeyServesManyThreads() {
    byte[] damaged = key.damage(DATA, signature, new SplittableRandom(4));
    assertThat(
            IntStream.range(0, 100)
                .parallel()
                .filter(i -> key.verify(DATA, i % 2 == 0 ? signature : damaged) != (i % 2 == 0)))
        .isEmpty();
  }
}
