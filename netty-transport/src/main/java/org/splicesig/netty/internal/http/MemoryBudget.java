package org.splicesig.netty.internal.http;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The bytes that all requests together may hold: bodies, what is parsed from them, and replies.
 *
 * <p>A client's <em>room</em> is what the other clients leave of the limit. It can never fill its
 * room, so there is always some for the next client, and the more that one takes, the less room the
 * first has: busy clients tend to equal shares.
 *
 * <p>The further a request has come, the more of the room it may use, so that under overload the
 * newest are refused before any work is spent on them, and the others finish. A large request is
 * let in below a half, is parsed below three quarters, and can grow to seven eighths. Small ones
 * can grow to fifteen sixteenths, so large ones never crowd them out.
 */
public final class MemoryBudget {
  private static final int SMALL_LEASE = 64 << 10;

  private final long limit;
  private final AtomicLong used = new AtomicLong();

  /** A client's count lasts as long as one of its leases refers to it. */
  private final LoadingCache<String, AtomicLong> usedByClient =
      CacheBuilder.newBuilder().weakValues().build(CacheLoader.from(() -> new AtomicLong()));

  public MemoryBudget(long limit) {
    this.limit = limit;
  }

  public long limit() {
    return limit;
  }

  public long used() {
    return used.get();
  }

  Lease lease(String client) {
    return new Lease(client);
  }

  private static Problem full() {
    return Problem.unavailable("the gateway's memory for this token's requests is full");
  }

  /** One request's part. It passes from thread to thread with the request. */
  final class Lease {
    private final String client;
    private final AtomicLong clientUsed;
    private long held;
    private boolean mayBeLarge;

    private Lease(String client) {
      this.client = client;
      clientUsed = usedByClient.getUnchecked(client);
    }

    String client() {
      return client;
    }

    /** Returns whether the client, with {@code more}, would be past sixteenths of its room. */
    private boolean exceeds(int sixteenths, long more, long usedByAll) {
      long own = clientUsed.get();
      return 16 * (own + more) > sixteenths * (limit - (usedByAll - own));
    }

    /** Returns whether the client should lose a connection early if it stalls. For any thread. */
    boolean isTight() {
      return exceeds(4, 0, used());
    }

    /** Lets a large request in: by its head, or else when it first outgrows a small lease. */
    void requireRoomToBeLarge() {
      if (exceeds(8, -held, used())) {
        throw full();
      }
      mayBeLarge = true;
    }

    void requireRoomToParse() {
      if (exceeds(12, -held, used())) {
        throw full();
      }
    }

    void grow(long bytes) {
      long wanted = held + bytes;
      boolean large = wanted > SMALL_LEASE;
      if (wanted > limit / 8 * 7) {
        throw new Problem(
            413,
            "the request and its reply need %s bytes of memory or more; the limit is %s, so send fewer messages at once"
                .formatted(wanted, limit / 8 * 7));
      }
      if (large && !mayBeLarge) {
        requireRoomToBeLarge();
      }
      long before;
      do {
        before = used.get();
        if (exceeds(large ? 14 : 15, bytes, before)) {
          throw full();
        }
      } while (!used.compareAndSet(before, before + bytes));
      clientUsed.addAndGet(bytes);
      held = wanted;
    }

    void growTo(long bytes) {
      if (bytes > held) {
        grow(bytes - held);
      }
    }

    void shrink(long bytes) {
      clientUsed.addAndGet(-bytes);
      used.addAndGet(-bytes);
      held -= bytes;
    }

    void shrinkTo(long bytes) {
      if (bytes < held) {
        shrink(held - bytes);
      }
    }
  }
}
