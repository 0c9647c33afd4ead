package org.splicesig.netty.internal.http;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.netty.internal.failure.EventLoops;
import org.splicesig.netty.internal.http.ClientTimer.Awaited;
import org.splicesig.netty.internal.http.Exchange.Accepted;

/**
 * Takes one client's requests, one at a time, from head to reply. All runs on its event loop.
 *
 * <p>A refusal is sent at once, while the rest of the body is read and dropped: closing a socket
 * with unread input resets it, and the client might never see the answer.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write or close that fails ends the connection.
final class HttpConnection extends ChannelInboundHandlerAdapter
    implements ConnectionTable.Connection {
  private static final Logger LOG = LoggerFactory.getLogger(HttpConnection.class);

  /** What all connections share. */
  record Shared(
      Application application,
      ServedHosts hosts,
      MemoryBudget memory,
      Workers workers,
      ConnectionTable table,
      HttpLimits limits) {}

  private final Shared shared;
  private final SocketChannel channel;
  private final PausingDecoder decoder;
  private final boolean plainLoopback;
  private final ClientTimer timer;

  /** Volatile for the timer, which is asked from other threads. */
  private volatile @Nullable Exchange exchange;

  /** Whether the connection ends after the current exchange. */
  private boolean ending;

  private boolean stopping;

  /** Whether the client may still be sending when the connection ends. */
  private boolean unread;

  HttpConnection(Shared shared, SocketChannel channel, PausingDecoder decoder) {
    this.shared = shared;
    this.channel = channel;
    this.decoder = decoder;
    timer = new ClientTimer(shared.limits(), this::memoryIsTight);
    plainLoopback =
        channel.pipeline().get(SslHandler.class) == null
            && channel.localAddress().getAddress().isLoopbackAddress();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object part) {
    try {
      if (part instanceof HttpRequest head && !timer.awaitsClose()) {
        exchange = new Exchange(head, shared.memory().lease(shared.application().client(head)));
        begin(exchange);
      }
      if (part instanceof HttpContent content && exchange != null) {
        receive(exchange, content);
      }
    } finally {
      ReferenceCountUtil.release(part);
    }
  }

  private void begin(Exchange exchange) {
    HttpRequest head = exchange.head;
    timer.await(Awaited.PROGRESS);
    ending |= !HttpUtil.isKeepAlive(head);
    boolean canGoOn = false;
    try {
      HttpHeads.requireSupported(head);
      canGoOn = HttpHeads.canSkipBody(head, shared.limits().bodyBytes());
      if (plainLoopback) {
        shared.hosts().require(head);
      }
      Application.Handler handler = shared.application().admit(head);
      int length = HttpHeads.bodyLength(head, shared.limits().bodyBytes());
      String client = exchange.lease.client();
      if (!client.equals(Application.ANONYMOUS) && !shared.table().claim(this, client)) {
        ending = true;
        throw Problem.unavailable("there are too many connections, and this token has its share");
      }
      if (length > Call.SMALL_BODY) {
        exchange.lease.requireRoomToBeLarge();
        shared.workers().requireRoom(client);
      }
      exchange.accepted = new Accepted(handler, new Body(exchange.lease, length));
    } catch (RuntimeException e) {
      refuse(exchange, Problem.of(e, shared.application()), canGoOn);
      return;
    }
    if (HttpUtil.is100ContinueExpected(head)) {
      channel.writeAndFlush(
          new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
    }
  }

  private void receive(Exchange exchange, HttpContent content) {
    if (content.decoderResult().isFailure()) {
      abort(exchange, new Problem(400, "the body's chunks are malformed"));
      return;
    }
    if (exchange.progresses(content.content().readableBytes())) {
      timer.await(Awaited.PROGRESS);
    }
    if (exchange.accepted != null) {
      try {
        exchange.accepted.body().append(content.content());
      } catch (Problem e) {
        refuse(exchange, e, HttpHeads.canSkipBody(exchange.head, shared.limits().bodyBytes()));
      }
    }
    if (content instanceof LastHttpContent) {
      exchange.received = true;
      decoder.pause();
      if (exchange.accepted != null) {
        dispatch(exchange, exchange.accepted);
      } else if (exchange.sent) {
        finish();
      }
    }
  }

  private void dispatch(Exchange exchange, Accepted accepted) {
    exchange.accepted = null;
    var call = new Call(channel, shared.workers(), exchange.lease, accepted.body());
    exchange.call = call;
    if (stopping) {
      call.hurry();
    }
    answer(exchange, () -> accepted.handler().handle(call), reply -> send(exchange, reply));
  }

  /** Gives {@code next}, on the event loop, the reply or the problem that {@code work} ends in. */
  private void answer(
      Exchange exchange, Supplier<CompletionStage<Reply>> work, Consumer<Reply> next) {
    timer.await(Awaited.NOTHING);
    CompletionStage<Reply> answer;
    try {
      answer = work.get();
    } catch (RuntimeException e) {
      answer = CompletableFuture.failedFuture(e);
    }
    EventLoops.watch(
        channel,
        answer.whenComplete(
            (success, failure) -> {
              if (failure != null) {
                exchange.lease.shrinkTo(0);
              }
              Reply reply =
                  failure == null ? success : Problem.of(failure, shared.application()).reply();
              if (channel.eventLoop().inEventLoop()) {
                next.accept(reply);
              } else {
                channel.eventLoop().execute(() -> next.accept(reply));
              }
            }));
  }

  private void refuse(Exchange exchange, Problem problem, boolean canGoOn) {
    exchange.dropBody();
    if (!canGoOn) {
      ending = true;
      unread = true;
    }
    send(exchange, problem.reply());
  }

  /** Gives up on a request that will never arrive whole, with an answer unless it has had one. */
  private void abort(Exchange exchange, Problem problem) {
    if (exchange.accepted != null) {
      refuse(exchange, problem, /* canGoOn= */ false);
    } else {
      ending = true;
      unread = true;
      if (exchange.sent) {
        finish();
      }
    }
  }

  private void send(Exchange exchange, Reply reply) {
    timer.await(Awaited.PROGRESS);
    shared
        .application()
        .answered(exchange.head, reply.status(), System.nanoTime() - exchange.startedAt);
    if (reply.sequel() instanceof Reply.Takeover takeover) {
      // Later, since the decoder that the new owner removes is still on the stack.
      channel.eventLoop().execute(() -> handOver(takeover));
      return;
    }
    ending |= reply.sequel() != null;
    HttpResponse head = HttpHeads.of(reply, exchange.head, !ending);
    shared.application().headers(exchange.head).forEach(head.headers()::add);
    channel.write(head);
    if (exchange.head.method().equals(HttpMethod.HEAD)) {
      reply.body().forEach(ByteBuf::release);
      write(exchange, List.of(Unpooled.EMPTY_BUFFER), null);
    } else {
      write(exchange, reply.body(), reply.sequel());
    }
  }

  private void handOver(Reply.Takeover takeover) {
    if (!channel.isInputShutdown() && !stopping && !decoder.hasWaitingBytes()) {
      timer.await(Awaited.NOTHING);
      shared.table().remove(this);
      channel.pipeline().remove(this);
      takeover.owner().accept(channel);
    } else {
      channel.close();
    }
  }

  private void write(Exchange exchange, List<ByteBuf> body, Reply.@Nullable Sequel sequel) {
    Reply.More more =
        sequel instanceof Reply.More it
                && (it.mustBeWhole() || !requireNonNull(exchange.call).isHurried())
            ? it
            : null;
    timer.await(Awaited.PROGRESS);
    ReplyWriter.write(
        channel,
        body,
        more == null,
        () -> timer.await(Awaited.PROGRESS),
        () -> {
          exchange.lease.shrinkTo(0);
          if (more != null && channel.isActive()) {
            answer(exchange, more.next(), part -> writePart(exchange, more, part));
            return;
          }
          exchange.sent = true;
          if (exchange.received || ending) {
            unread |= !exchange.received;
            finish();
          }
        });
  }

  /**
   * It is too late for a status, so a problem ends the stream; asking again gets the problem. A
   * file gets no last chunk, so that no client takes it for whole.
   */
  private void writePart(Exchange exchange, Reply.More stream, Reply part) {
    if (part.status() == 200) {
      write(exchange, part.body(), part.sequel());
    } else if (stream.mustBeWhole()) {
      channel.close();
    } else {
      write(exchange, List.of(Unpooled.EMPTY_BUFFER), null);
    }
  }

  private void hurry() {
    if (exchange != null && exchange.call != null) {
      exchange.call.hurry();
    }
  }

  private void finish() {
    hurry(); // An answer that was cut short may have left its read waiting.
    exchange = null;
    if (!channel.isActive() || channel.isInputShutdown()) {
      channel.close();
    } else if (!ending) {
      timer.await(Awaited.HEAD);
      decoder.resume();
    } else if (unread || decoder.hasWaitingBytes()) {
      timer.await(Awaited.CLOSE);
      decoder.discard();
      SslHandler tls = channel.pipeline().get(SslHandler.class);
      (tls == null ? channel.newSucceededFuture() : tls.closeOutbound())
          .addListener(unused -> channel.shutdownOutput());
    } else {
      channel.close();
    }
  }

  private boolean memoryIsTight() {
    Exchange current = exchange;
    return current != null && current.lease.isTight();
  }

  @Override
  public long idleNanos(long now) {
    return timer.idleNanos(now);
  }

  @Override
  public void checkTime() {
    if (timer.isOverdue()) {
      channel.eventLoop().execute(this::expire);
    }
  }

  private void expire() {
    if (!timer.isOverdue()) {
      return;
    }
    if (exchange != null && exchange.accepted != null) {
      abort(exchange, new Problem(408, "the body came too slowly"));
    } else {
      channel.close();
    }
  }

  @Override
  public void close() {
    channel.close();
  }

  @Override
  public void end() {
    channel
        .eventLoop()
        .execute(
            () -> {
              ending = true;
              stopping = true;
              hurry();
              if (exchange == null) {
                channel.close();
              } else if (exchange.sent) {
                unread = true;
                finish();
              }
            });
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    // A client may close its side and still wait for the answer.
    if (event instanceof ChannelInputShutdownEvent) {
      if (exchange == null) {
        channel.close();
      } else if (!exchange.received) {
        abort(exchange, new Problem(400, "the body is cut short"));
      } else {
        if (exchange.call != null && exchange.call.isWaiting()) {
          shared.table().release(this);
        }
        hurry();
      }
    } else if (event instanceof SslCloseCompletionEvent
        || event instanceof PausingDecoder.Blocked) {
      // While nothing is read, a client that left would not be noticed. So nothing waits then.
      hurry();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    hurry();
    if (exchange != null) {
      exchange.dropBody();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    EventLoops.report(channel, cause);
    // Only the type: Netty's message for a bad TLS record is a dump of it, token and all.
    String type = Throwables.getRootCause(cause).getClass().getName();
    if (cause instanceof IOException || cause.getCause() instanceof IOException) {
      LOG.debug("the connection from {} failed: {}", channel.remoteAddress(), type);
    } else {
      LOG.error("a connection failed: {} at {}", type, cause.getStackTrace());
    }
    channel.close();
  }
}
