package org.splicesig.netty.internal.http;

import io.netty.buffer.Unpooled;
import org.jspecify.annotations.NullMarked;

/** Makes a request's body with no connection. */
@NullMarked
public final class Bodies {
  private Bodies() {}

  public static Body of(byte[] bytes) {
    var body = new Body(new MemoryBudget(1 << 20).lease(Application.ANONYMOUS), 1 << 16);
    body.append(Unpooled.wrappedBuffer(bytes));
    return body;
  }
}
