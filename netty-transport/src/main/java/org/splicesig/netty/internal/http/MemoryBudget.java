package org.splicesig.netty.internal.http;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The bytes that all requests together may hold: bodies, what is parsed from them, and replies.
 *
 * <p>The further a request has come, the more of the limit it may use, so that under overload the
 * newest are refused before any work is spent on them, and the others finish. A large request is
 * let in below a half, is parsed below three quarters, and can grow to seven eighths. The last
 * eighth is for small requests, which large ones thus never crowd out.
 */
public final class MemoryBudget {
  private static final int SMALL_LEASE = 64 << 10;

  private final long limit;
  private final AtomicLong used = new AtomicLong();

  public MemoryBudget(long limit) {
    this.limit = limit;
  }

  public long limit() {
    return limit;
  }

  public long used() {
    return used.get();
  }

  /** Returns whether clients that stall should lose their connections early. */
  boolean isTight() {
    return used() > limit / 4;
  }

  void requireRoomToReceive() {
    if (used() > limit / 2) {
      throw full();
    }
  }

  Lease lease() {
    return new Lease();
  }

  private static Problem full() {
    return Problem.unavailable("the gateway's memory for requests is full");
  }

  /** One request's part. It passes from thread to thread with the request. */
  final class Lease {
    private long held;

    private Lease() {}

    void requireRoomToParse() {
      if (used() - held > limit / 4 * 3) {
        throw full();
      }
    }

    void grow(long bytes) {
      long wanted = held + bytes;
      long ceiling = wanted <= SMALL_LEASE ? limit : limit / 8 * 7;
      if (wanted > ceiling) {
        throw new Problem(
            413,
            "the request and its reply need %s bytes of memory or more; the limit is %s, so send fewer messages at once"
                .formatted(wanted, ceiling));
      }
      long before;
      do {
        before = used.get();
        if (before + bytes > ceiling) {
          throw full();
        }
      } while (!used.compareAndSet(before, before + bytes));
      held = wanted;
    }

    void growTo(long bytes) {
      if (bytes > held) {
        grow(bytes - held);
      }
    }

    void shrink(long bytes) {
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
