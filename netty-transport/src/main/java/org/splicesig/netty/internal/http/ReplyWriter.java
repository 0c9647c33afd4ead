package org.splicesig.netty.internal.http;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import java.util.Iterator;
import java.util.List;
import org.splicesig.netty.internal.failure.EventLoops;

/** Writes a reply a slice at a time, each once the socket has taken the one before. */
final class ReplyWriter {
  private final Channel channel;
  private final Iterator<ByteBuf> slices;
  private final boolean ends;
  private final Runnable onProgress;
  private final Runnable onEnd;

  private ReplyWriter(
      Channel channel, List<ByteBuf> body, boolean ends, Runnable onProgress, Runnable onEnd) {
    this.channel = channel;
    this.slices = body.iterator();
    this.ends = ends;
    this.onProgress = onProgress;
    this.onEnd = onEnd;
  }

  /**
   * Takes over {@code body}, which {@code ends} the reply or not. If a write fails, the channel is
   * closed before {@code onEnd} runs.
   */
  static void write(
      Channel channel, List<ByteBuf> body, boolean ends, Runnable onProgress, Runnable onEnd) {
    new ReplyWriter(channel, body, ends, onProgress, onEnd).writeNext();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The listener has the outcome.
  private void writeNext() {
    ByteBuf slice = slices.next();
    channel
        .writeAndFlush(
            slices.hasNext() || !ends
                ? new DefaultHttpContent(slice)
                : new DefaultLastHttpContent(slice, EmptyHttpHeaders.INSTANCE))
        .addListener(
            EventLoops.listener(
                written -> {
                  if (!written.isSuccess()) {
                    slices.forEachRemaining(ByteBuf::release);
                    channel.close();
                    onEnd.run();
                  } else if (slices.hasNext()) {
                    onProgress.run();
                    channel.eventLoop().schedule(this::writeNext, 0, NANOSECONDS);
                  } else {
                    onEnd.run();
                  }
                }));
  }
}
