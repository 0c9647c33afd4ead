package org.splicesig.netty.internal.http;

import io.netty.handler.codec.http.HttpRequest;
import org.jspecify.annotations.Nullable;

/**
 * One request and its answer, for its connection's event loop. The answer may be sent before the
 * request has all arrived.
 */
final class Exchange {
  record Accepted(Application.Handler handler, Body body) {}

  final HttpRequest head;
  final MemoryBudget.Lease lease;
  final long startedAt = System.nanoTime();

  /** Present while the body is being kept. */
  @Nullable Accepted accepted;

  /** Present once the request is being answered. */
  @Nullable Call call;

  boolean received;
  boolean sent;
  private int bytesSinceProgress;

  Exchange(HttpRequest head, MemoryBudget.Lease lease) {
    this.head = head;
    this.lease = lease;
  }

  /** Counts bytes of the body, and returns whether they make up another slice. */
  boolean progresses(int bytes) {
    bytesSinceProgress += bytes;
    if (bytesSinceProgress < Reply.SLICE) {
      return false;
    }
    bytesSinceProgress = 0;
    return true;
  }

  void dropBody() {
    if (accepted != null) {
      accepted.body().release();
      accepted = null;
    }
  }
}
