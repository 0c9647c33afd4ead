package org.splicesig.schemes.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.schemes.flow.Flows.KEY;
import static org.splicesig.schemes.flow.Flows.NOW;
import static org.splicesig.schemes.flow.Flows.ORIGIN;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.splicesig.KeyId;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyingKey;

/** A key that is written in Kotlin or Scala throws checked exceptions without declaring them. */
class UndeclaredExceptionTest {
  private record Unplugged(KeyId id, String algorithm) implements VerifyingKey {
    @Override
    public byte[] encoded() {
      return KEY.verifyingKey().encoded();
    }

    @Override
    public boolean verify(byte[] data, byte[] signature) {
      return unplug();
    }
  }

  private final VerifyingKey unplugged = new Unplugged(KEY.verifyingKey().id(), "ed25519");

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <R, T extends Throwable> R unplug() throws T {
    throw (T) new IOException("unplugged");
  }

  @Test
  void fromEitherHalfOfASignersKeyItIsASigningException() {
    assertThatThrownBy(Flows.through(text -> unplug())::build)
        .isInstanceOf(SigningException.class)
        .hasMessage("the key failed: unplugged");
    assertThatThrownBy(FlowSigner.builder(ORIGIN, SigningKey.of(KEY.signer(), unplugged))::build)
        .isInstanceOf(SigningException.class)
        .hasMessageContaining("unplugged");
  }

  @Test
  void fromAVerifiersKeyItIsAVerdict() {
    byte[] datagram = Flows.signer("2").build().sign(Flows.payloads(1), NOW).get(0);
    Arrival arrival = FlowVerifier.of(ORIGIN, TrustedKeys.of(ORIGIN, unplugged)).verify(datagram);
    assertThat(((Arrival.Rejected) arrival).verdict().reason()).contains("unplugged");
  }
}
