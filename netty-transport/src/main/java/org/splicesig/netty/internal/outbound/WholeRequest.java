package org.splicesig.netty.internal.outbound;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.splicesig.netty.internal.failure.EventLoops;
import org.splicesig.netty.internal.failure.FatalErrors;

/** A request whose caller waits for the whole of a 200's body. It follows no redirect. */
abstract class WholeRequest extends OutboundRequest<byte[]> {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  private final ByteArrayOutputStream body = new ByteArrayOutputStream();
  private final FullHttpRequest request;
  private final int maxBytes;

  WholeRequest(Way way, FullHttpRequest request, int maxBytes) {
    super(way);
    this.request = request;
    this.maxBytes = maxBytes;
  }

  /** Makes the request on a thread of its own, and waits for its answer. */
  @SuppressWarnings("FutureReturnValueIgnored") // The loop ends by itself, and closes the channel.
  final byte[] call(Connector connector) throws IOException {
    Iterator<InetAddress> addresses;
    try {
      addresses = List.of(InetAddress.getAllByName(way.firstHop().host())).iterator();
    } catch (UnknownHostException e) {
      throw way.unreachable(e);
    }
    var loop = new EventLoops(1, "splicesig-request", new FatalErrors());
    try {
      return startAtAny(connector, loop, addresses).get();
    } catch (ExecutionException e) {
      Throwable cause = Throwables.getRootCause(e);
      Throwables.throwIfInstanceOf(cause, Error.class);
      throw new IOException(
          cause instanceof TimeoutException
              ? way.server() + " has not answered in " + TIMEOUT.toSeconds() + " s"
              : requireNonNullElse(cause.getMessage(), cause.toString()),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the request was interrupted");
    } finally {
      loop.shutdownGracefully(0, 0, SECONDS);
    }
  }

  private CompletableFuture<byte[]> startAtAny(
      Connector connector, EventLoops loop, Iterator<InetAddress> addresses) {
    return connector
        .start(this, loop, addresses.next(), TIMEOUT)
        .exceptionallyCompose(
            failure ->
                Throwables.getRootCause(failure) instanceof ConnectException && addresses.hasNext()
                    ? startAtAny(connector, loop, addresses)
                    : CompletableFuture.failedFuture(failure));
  }

  /** Most proxies open tunnels only to port 443, and pass plain requests on themselves. */
  @Override
  protected final boolean needsTunnel() {
    return way.url().secure();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
  protected final void send(Channel channel) {
    request
        .headers()
        .set(HttpHeaderNames.HOST, way.url().authority())
        .set(HttpHeaderNames.USER_AGENT, USER_AGENT)
        .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
    if (way.proxy().isPresent() && !needsTunnel()) {
      request.setUri("http://" + way.url().authority() + request.uri());
      way.proxy().get().authorize(request.headers());
    }
    channel.writeAndFlush(request);
  }

  @Override
  protected final void receive(Channel channel, HttpResponse head, HttpContent part)
      throws IOException {
    int length = part.content().readableBytes();
    if (length > maxBytes - body.size()) {
      throw new IOException("the answer is over " + maxBytes + " bytes");
    }
    part.content().readBytes(body, length);
    if (part instanceof LastHttpContent) {
      result.complete(body.toByteArray());
    }
  }
}
