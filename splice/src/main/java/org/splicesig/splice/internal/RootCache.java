package org.splicesig.splice.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.Fork;
import org.splicesig.SignedMessage;
import org.splicesig.spi.TreeRoot;

/**
 * The authenticated commitments, within a bound in bytes; the first in is the first out. Forgeries
 * push nothing out. Genuine roots do, and anyone who holds a bundle can cut splices that name many,
 * so nothing but speed and the finding of forks may depend on what is here.
 */
final class RootCache {
  private static final long COMMITMENT_BYTES = 500;

  private final long maxBytes;
  private final ArrayDeque<Commitment> cached = new ArrayDeque<>();
  private final Map<TreeRoot, Commitment> bySize = new HashMap<>();
  private long bytes;

  RootCache(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Adds a commitment that has just been authenticated; returns the fork that it shows, if any. */
  @Nullable Fork add(Commitment commitment) {
    cached.add(commitment);
    CachedRoot checked = requireNonNull(commitment.checked);
    bytes += weigh(commitment) + (checked.users++ == 0 ? checked.root.weight() : 0);
    Commitment rival = bySize.put(commitment.checkpoint.withoutHash(), commitment);
    return rival == null
        ? null
        : new Fork(commitment.checkpoint.size(), show(rival), show(commitment));
  }

  private static SignedMessage show(Commitment commitment) {
    return requireNonNull(commitment.checked).root.show(commitment.bridge);
  }

  /** Evicts down to the bound. An evicted commitment is unauthenticated again. */
  void trim(Consumer<Commitment> onEvicted) {
    while (bytes > maxBytes) {
      Commitment oldest = cached.removeFirst();
      CachedRoot checked = requireNonNull(oldest.checked);
      bytes -= weigh(oldest) + (--checked.users == 0 ? checked.root.weight() : 0);
      bySize.remove(oldest.checkpoint.withoutHash(), oldest);
      oldest.checked = null;
      oldest.bridge = null;
      onEvicted.accept(oldest);
    }
  }

  private static long weigh(Commitment commitment) {
    return COMMITMENT_BYTES
        + commitment.checkpoint.origin().length()
        + (commitment.bridge == null ? 0 : commitment.bridge.length());
  }
}
