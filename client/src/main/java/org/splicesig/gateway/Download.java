package org.splicesig.gateway;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Copies one answer's body to a stream, and asks for a part only once the one before is written.
 * The JDK's own ways to do that would wait for ever for a gateway that has gone silent.
 */
final class Download implements Flow.Subscriber<List<ByteBuffer>> {
  /** Some of the body; or with no buffers its end, which may be a failure. */
  private record Part(@Nullable List<ByteBuffer> buffers, @Nullable Throwable failure) {}

  private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();

  /** Holds the one part that was asked for, and the end. */
  private final BlockingQueue<Part> parts = new LinkedBlockingQueue<>();

  /** Blocks until the body has ended, or has been silent for too long. Call it once. */
  @SuppressWarnings("FutureReturnValueIgnored") // Asking and cancelling cannot fail.
  void copy(Flow.Publisher<List<ByteBuffer>> body, OutputStream out, Duration silence)
      throws IOException {
    body.subscribe(this);
    try {
      for (List<ByteBuffer> buffers = next(silence); buffers != null; buffers = next(silence)) {
        for (ByteBuffer buffer : buffers) {
          byte[] bytes = new byte[buffer.remaining()];
          buffer.get(bytes);
          out.write(bytes);
        }
      }
      out.flush();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the download was interrupted");
    } finally {
      subscription.thenAccept(Flow.Subscription::cancel);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // As above.
  private @Nullable List<ByteBuffer> next(Duration silence)
      throws IOException, InterruptedException {
    subscription.thenAccept(it -> it.request(1));
    Part part = parts.poll(NANOSECONDS.convert(silence), NANOSECONDS);
    if (part == null) {
      throw new HttpTimeoutException("the answer did not end in time");
    }
    if (part.failure != null) {
      throw new IOException("the answer was cut short", part.failure);
    }
    return part.buffers;
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    subscription.complete(given);
  }

  @Override
  public void onNext(List<ByteBuffer> buffers) {
    parts.add(new Part(buffers, null));
  }

  @Override
  public void onError(Throwable failure) {
    parts.add(new Part(null, failure));
  }

  @Override
  public void onComplete() {
    parts.add(new Part(null, null));
  }
}
