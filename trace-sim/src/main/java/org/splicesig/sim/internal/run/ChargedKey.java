package org.splicesig.sim.internal.run;

import java.util.concurrent.CompletionStage;
import org.splicesig.KeyId;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;

/** A public key whose every check takes at least a set time on a clock, by its outcome. */
record ChargedKey(VerifyingKey key, ReplayClock clock, long passNanos, long failNanos)
    implements VerifyingKey {
  /** Returns a private key whose every signature does. */
  static SigningKey signing(SigningKey key, ReplayClock clock, long nanos) {
    return SigningKey.of(
        checkpoint -> {
          long start = clock.now();
          CompletionStage<byte[]> signature = key.signer().sign(checkpoint);
          clock.waitUntil(start + nanos);
          return signature;
        },
        key.verifyingKey());
  }

  @Override
  public boolean verify(byte[] data, byte[] signature) {
    long start = clock.now();
    boolean passed = key.verify(data, signature);
    clock.waitUntil(start + (passed ? passNanos : failNanos));
    return passed;
  }

  @Override
  public KeyId id() {
    return key.id();
  }

  @Override
  public String algorithm() {
    return key.algorithm();
  }

  @Override
  public byte[] encoded() {
    return key.encoded();
  }
}
