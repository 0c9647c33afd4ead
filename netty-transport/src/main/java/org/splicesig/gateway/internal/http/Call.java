package org.splicesig.gateway.internal.http;

import io.netty.channel.Channel;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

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
  private final Memory.Lease lease;
  private final Body body;

  Call(Channel channel, Workers workers, Memory.Lease lease, Body body) {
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
            work -> workers.start(body.length(), work))
        .thenCompose(Function.identity());
  }

  /** Returns where to run a step that is slow whatever the request. */
  public Executor worker() {
    return work -> workers.start(0, work);
  }

  /** Returns where to write a reply of this size: on a worker, unless it is small. */
  public Executor writer(long expectedBytes) {
    return expectedBytes <= SMALL_REPLY ? channel.eventLoop() : workers::finish;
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
