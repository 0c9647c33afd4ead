package org.splicesig.netty.internal.http;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One accepted request, and the threads and memory that answering it may use. Its steps run one
 * after another, and any of them may throw a {@link Problem}.
 */
public final class Call {
  /** Up to here, parsing and hashing cost about what handing over to a worker would. */
  static final int SMALL_BODY = 4 << 10;

  private static final int SMALL_REPLY = 16 << 10;

  /** Writes a reply's JSON. */
  public interface Writer {
    void write(OutputStream out) throws IOException;
  }

  private final Channel channel;
  private final Workers workers;
  private final MemoryBudget.Lease lease;
  private final Body body;
  private volatile boolean hurried;
  private volatile @Nullable CompletableFuture<Void> awaited;

  Call(Channel channel, Workers workers, MemoryBudget.Lease lease, Body body) {
    this.channel = channel;
    this.workers = workers;
    this.lease = lease;
    this.body = body;
  }

  /** Charges the request for memory that it will hold until its reply is written. */
  public void reserve(long bytes) {
    lease.grow(bytes);
  }

  /**
   * Runs {@code reader}, drops the body and runs {@code next}: on a worker, unless the body is
   * small.
   */
  public <T> CompletionStage<Reply> read(
      Function<Body, T> reader, Function<T, CompletionStage<Reply>> next) {
    Supplier<CompletionStage<Reply>> steps =
        () -> {
          T value = reader.apply(body);
          body.release();
          return next.apply(value);
        };
    if (body.length() <= SMALL_BODY) {
      return steps.get();
    }
    return CompletableFuture.supplyAsync(
            () -> {
              lease.requireRoomToParse();
              return steps.get();
            },
            work -> workers.start(lease.client(), body.length(), work))
        .thenCompose(Function.identity());
  }

  /** Returns whether the connection has TLS, or comes from this machine. */
  public boolean isPrivate() {
    return channel.pipeline().get(SslHandler.class) != null
        || (channel.remoteAddress() instanceof InetSocketAddress from
            && from.getAddress().isLoopbackAddress());
  }

  /** Returns whether to answer at once, as the client has left or the server is stopping. */
  boolean isHurried() {
    return hurried;
  }

  /** Returns whether a {@link #timer} is running. */
  boolean isWaiting() {
    CompletableFuture<Void> waiting = awaited;
    return waiting != null && !waiting.isDone();
  }

  void hurry() {
    hurried = true;
    CompletableFuture<Void> waiting = awaited;
    if (waiting != null) {
      waiting.complete(null);
    }
  }

  /**
   * Returns a future that completes after a time, or sooner if the call is hurried. Complete it to
   * stop the timer.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Cancelling cannot fail.
  public CompletableFuture<Void> timer(Duration time) {
    var due = new CompletableFuture<Void>();
    awaited = due;
    if (hurried || time.isZero()) {
      due.complete(null);
    } else {
      var timer =
          channel.eventLoop().schedule(() -> due.complete(null), time.toNanos(), NANOSECONDS);
      due.thenRun(() -> timer.cancel(false));
    }
    return due;
  }

  /** Returns a stage that completes with {@code work}, or after a time if that is sooner. */
  @SuppressWarnings("FutureReturnValueIgnored") // Neither step can fail.
  public CompletionStage<Void> within(Duration time, CompletionStage<?> work) {
    var due = new CompletableFuture<Void>();
    var timer = channel.eventLoop().schedule(() -> due.complete(null), time.toNanos(), NANOSECONDS);
    work.whenComplete(
        (result, failure) -> {
          timer.cancel(false);
          due.complete(null);
        });
    return due;
  }

  /**
   * Returns where to go on with a large result: on the thread that has it, unless that is the event
   * loop. It then waits in no queue, where nothing would be charged for it.
   */
  public Executor inPlace() {
    return work -> {
      if (channel.eventLoop().inEventLoop()) {
        workers.finish(lease.client(), work);
      } else {
        work.run();
      }
    };
  }

  /** Returns where to run a step that is slow whatever the request. */
  public Executor worker() {
    return work -> workers.start(lease.client(), 0, work);
  }

  /** Returns where to write a reply of this size: on a worker, unless it is small. */
  public Executor writer(long expectedBytes) {
    return expectedBytes <= SMALL_REPLY
        ? channel.eventLoop()
        : work -> workers.finish(lease.client(), work);
  }

  /** Returns a 200 with what {@code writer} writes, within what is reserved or can still be. */
  public Reply reply(long expectedBytes, Writer writer) {
    var buffer = new ReplyBuffer(channel.alloc(), lease, expectedBytes);
    boolean written = false;
    try {
      writer.write(buffer);
      written = true;
      return buffer.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (!written) {
        buffer.discard();
      }
    }
  }
}
