package org.splicesig.netty.internal.outbound;

import com.google.common.base.Throwables;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.splicesig.netty.internal.failure.EventLoops;

/** One request on a new connection, and the reading of its answer. All runs on the event loop. */
public abstract class OutboundRequest<T> extends SimpleChannelInboundHandler<HttpObject> {
  /** The header {@code User-Agent}, without which some firewalls refuse a request. */
  protected static final String USER_AGENT = "splicesig";

  protected final Way way;
  protected final CompletableFuture<T> result = new CompletableFuture<>();

  /** The head of the answer, once it has come and has been accepted. */
  private @Nullable HttpResponse head;

  protected OutboundRequest(Way way) {
    this.way = way;
  }

  /** Returns whether a proxy must open a tunnel, and cannot just pass the request on. */
  protected abstract boolean needsTunnel();

  protected abstract void send(Channel channel);

  /** Throws unless this is the answer that was hoped for. */
  protected abstract void accept(HttpResponse head) throws IOException;

  /** Takes a part of the accepted answer. There is always a last one. */
  protected abstract void receive(Channel channel, HttpResponse head, HttpContent part)
      throws IOException;

  @Override
  protected final void channelRead0(ChannelHandlerContext context, HttpObject part)
      throws IOException {
    if (result.isDone()) {
      return;
    }
    if (part.decoderResult().isFailure()) {
      EventLoops.report(context.channel(), part.decoderResult().cause());
      throw way.notSpoken("HTTP");
    }
    if (part instanceof HttpResponse first && !isInterim(first.status().code())) {
      accept(first);
      head = first;
    }
    if (part instanceof HttpContent content && head != null) {
      receive(context.channel(), head, content);
    }
  }

  private static boolean isInterim(int status) {
    return status / 100 == 1 && status != 101;
  }

  @Override
  public final void channelInactive(ChannelHandlerContext context) {
    result.completeExceptionally(way.closed());
  }

  @Override
  public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    // Netty's own message would be a dump of the bytes.
    boolean notTls = Throwables.getRootCause(cause) instanceof NotSslRecordException;
    result.completeExceptionally(notTls ? way.notSpoken("TLS") : cause);
  }
}
