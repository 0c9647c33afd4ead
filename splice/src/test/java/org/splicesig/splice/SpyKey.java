package org.splicesig.splice;

import org.splicesig.KeyId;
import org.splicesig.VerifyingKey;

/** A real key, with a hook that runs at each check, while the queue does not hold its lock. */
final class SpyKey implements VerifyingKey {
  private final VerifyingKey key;
  Runnable beforeCheck = () -> {};

  SpyKey(VerifyingKey key) {
    this.key = key;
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

  @Override
  public boolean verify(byte[] data, byte[] signature) {
    beforeCheck.run();
    return key.verify(data, signature);
  }
}
