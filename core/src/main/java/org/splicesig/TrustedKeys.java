package org.splicesig;

import com.google.common.base.Ascii;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.splicesig.KeyStatus.Trusted;
import org.splicesig.KeyStatus.Untrusted;
import org.splicesig.internal.format.Origins;

/**
 * The keys that may sign for each origin. Safe for any thread, and live: a change counts for every
 * verdict given after it, whatever a verifier has cached.
 *
 * <p>Origins have {@code A-Z} folded to lower case. Methods that change the set throw {@link
 * IllegalArgumentException} for one that is not 1 to 255 of {@code a-z 0-9 . - _ :}.
 */
public final class TrustedKeys {
  private final Map<String, Map<KeyId, KeyStatus>> origins = new ConcurrentHashMap<>();

  private TrustedKeys() {}

  /** Returns a new set with no keys. */
  public static TrustedKeys empty() {
    return new TrustedKeys();
  }

  /** Returns a new set with one key. */
  public static TrustedKeys of(String origin, VerifyingKey key) {
    return empty().add(origin, key);
  }

  /**
   * Trusts {@code key} for {@code origin} and no other. A key that was revoked stays revoked.
   *
   * @throws IllegalArgumentException if the origin has a different key with the same id
   */
  public synchronized TrustedKeys add(String origin, VerifyingKey key) {
    KeyStatus present = keysOf(origin).putIfAbsent(key.id(), new Trusted(key));
    if (present instanceof Trusted other && !Arrays.equals(other.key().encoded(), key.encoded())) {
      throw new IllegalArgumentException(origin + " already has another key with id " + key.id());
    }
    return this;
  }

  /** Revokes a key for good, even one that was never added and that a resolver would give. */
  public synchronized TrustedKeys revoke(String origin, KeyId keyId) {
    keysOf(origin).put(keyId, Untrusted.REVOKED);
    return this;
  }

  /** Forgets a trusted key, which can be added again. A revocation is not forgotten. */
  public synchronized TrustedKeys remove(String origin, KeyId keyId) {
    Map<KeyId, KeyStatus> keys = keysOf(origin);
    if (keys.get(keyId) instanceof Trusted) {
      keys.remove(keyId);
    }
    origins.remove(Ascii.toLowerCase(origin), Map.of());
    return this;
  }

  /** Returns how {@code keyId} stands with {@code origin} now. */
  public KeyStatus status(String origin, KeyId keyId) {
    Map<KeyId, KeyStatus> keys = origins.get(origin);
    if (keys == null) {
      keys = origins.get(Ascii.toLowerCase(origin));
    }
    return keys == null ? Untrusted.UNKNOWN : keys.getOrDefault(keyId, Untrusted.UNKNOWN);
  }

  private Map<KeyId, KeyStatus> keysOf(String origin) {
    return origins.computeIfAbsent(Origins.require(origin), unused -> new ConcurrentHashMap<>());
  }
}
