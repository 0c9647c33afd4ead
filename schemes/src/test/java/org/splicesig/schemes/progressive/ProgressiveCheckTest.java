package org.splicesig.schemes.progressive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.splicesig.schemes.internal.progressive.ProgressiveSchemeContract.seeded;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.schemes.ResearchKeys;
import org.splicesig.schemes.internal.progressive.CheckStates;

class ProgressiveCheckTest {
  private static final byte[] DATA = "hello".getBytes(UTF_8);

  private final SigningKey signer = ResearchKeys.generate("ecdsa-p256-progressive", seeded(1));
  private final VerifyingKey key = signer.verifyingKey();
  private final byte[] signature = signer.signer().sign(DATA).toCompletableFuture().join();

  @Test
  void theBoundThatIsAskedForDecidesTheSteps() {
    assertThat(ProgressiveCheck.begin(key, DATA, signature).step())
        .isInstanceOf(CheckState.Unfinished.class);
    assertThat(ProgressiveCheck.begin(key, DATA, signature, 40).step())
        .isInstanceOf(CheckState.Valid.class);
    assertThat(ProgressiveCheck.begin(key, DATA, signature, 256).finish())
        .isInstanceOfSatisfying(
            CheckState.Valid.class, valid -> assertThat(valid.steps()).isEqualTo(6));
  }

  @Test
  void changingTheArraysChangesNothing() {
    byte[] data = DATA.clone();
    ProgressiveCheck check = ProgressiveCheck.begin(key, data, signature);
    check.step();
    Arrays.fill(data, (byte) 0);
    Arrays.fill(signature, (byte) 0);
    assertThat(check.finish().isValid()).isTrue();
  }

  @Test
  void aHugeSignatureIsRejectedAtSight() {
    assertThat(ProgressiveCheck.begin(key, DATA, Arrays.copyOf(signature, 1 << 20)).state())
        .isEqualTo(new CheckStates.Rejected(0));
  }

  @Test
  void otherKeysAreRefusedByName() {
    VerifyingKey standard = SigningKey.generate(Algorithm.ED25519).verifyingKey();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ProgressiveCheck.begin(standard, DATA, signature))
        .withMessage("a key of ed25519 has no progressive check");
  }
}
