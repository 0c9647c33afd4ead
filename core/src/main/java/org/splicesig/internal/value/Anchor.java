package org.splicesig.internal.value;

import java.util.Arrays;
import org.splicesig.VerifyingKey;

/** A checkpoint whose root signature was checked with {@code key}, and passed. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
public record Anchor(VerifyingKey key, long size, byte[] rootSignature) {
  /**
   * An id has only 64 bits, so what was checked with one key says nothing of another with its id.
   */
  public boolean wasCheckedWith(VerifyingKey other) {
    return key == other || Arrays.equals(key.encoded(), other.encoded());
  }
}
