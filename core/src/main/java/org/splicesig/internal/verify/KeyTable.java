package org.splicesig.internal.verify;

import com.google.common.base.Ascii;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.KeyStatus;
import org.splicesig.KeyStatus.Trusted;
import org.splicesig.KeyStatus.Untrusted;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyingKey;
import org.splicesig.internal.format.Origins;
import org.splicesig.internal.format.TreeName;

/** The one implementation of {@link TrustedKeys}. */
public final class KeyTable implements TrustedKeys {
  private final Map<String, Map<KeyId, KeyStatus>> origins = new ConcurrentHashMap<>();

  /** Rises after each change, before the call that made it returns. */
  private final AtomicLong version = new AtomicLong();

  @Override
  public synchronized TrustedKeys add(String origin, VerifyingKey key) {
    KeyStatus present = keysOf(origin).putIfAbsent(key.id(), new Trusted(key));
    if (present instanceof Trusted other && !Arrays.equals(other.key().encoded(), key.encoded())) {
      throw new IllegalArgumentException(origin + " already has another key with id " + key.id());
    }
    return changed();
  }

  @Override
  public synchronized TrustedKeys revoke(String origin, KeyId keyId) {
    keysOf(origin).put(keyId, Untrusted.REVOKED);
    return changed();
  }

  @Override
  public synchronized TrustedKeys remove(String origin, KeyId keyId) {
    Map<KeyId, KeyStatus> keys = keysOf(origin);
    if (keys.get(keyId) instanceof Trusted) {
      keys.remove(keyId);
    }
    origins.remove(Ascii.toLowerCase(origin), Map.of());
    return changed();
  }

  private Map<KeyId, KeyStatus> keysOf(String origin) {
    return origins.computeIfAbsent(Origins.require(origin), unused -> new ConcurrentHashMap<>());
  }

  private TrustedKeys changed() {
    version.incrementAndGet();
    return this;
  }

  @Override
  public KeyStatus status(String origin, KeyId keyId) {
    Map<KeyId, KeyStatus> keys = origins.get(Ascii.toLowerCase(origin));
    return keys == null ? Untrusted.UNKNOWN : keys.getOrDefault(keyId, Untrusted.UNKNOWN);
  }

  /** Gives {@link #status}, with no lookup while the tree and the table stay the same. */
  final class Reader {
    private @Nullable TreeName lastTree;
    private long lastVersion;
    private KeyStatus last = Untrusted.UNKNOWN;

    /** For one thread at a time. */
    KeyStatus status(TreeName tree) {
      long now = version.get();
      if (now != lastVersion || !tree.equals(lastTree)) {
        last = KeyTable.this.status(tree.origin(), tree.keyId());
        lastTree = tree;
        lastVersion = now;
      }
      return last;
    }
  }
}
