package org.splicesig.netty.internal.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpResponseEncoder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.splicesig.netty.internal.failure.EventLoops;
import org.splicesig.netty.internal.failure.FatalErrors;
import org.splicesig.netty.internal.http.ConnectionTable.Connection;

/** One listener, its event loops and its connections. */
@SuppressWarnings("FutureReturnValueIgnored") // Closing is awaited where it matters.
public final class HttpServer {
  /** What a connection holds before it is charged for anything is one read and one head. */
  private static final int MAX_READ = 32 << 10;

  /**
   * How many reads a connection gets before the loop turns to the next: one slice, as in writing.
   */
  private static final int READS_IN_A_TURN = Reply.SLICE / MAX_READ;

  private final HttpConnection.Shared shared;
  private final @Nullable ServerTls tls;
  private final ConnectionTable connections;
  private final EventLoopGroup loops;
  private final Channel listener;
  private volatile boolean closing;

  /** Starts to listen, or throws with the address and the cause. */
  public HttpServer(
      InetSocketAddress socket,
      @Nullable ServerTls tls,
      ServedHosts hosts,
      HttpLimits limits,
      MemoryBudget memory,
      Workers workers,
      FatalErrors errors,
      Application application)
      throws IOException {
    this.tls = tls;
    connections = new ConnectionTable(limits.connections(), System::nanoTime);
    shared = new HttpConnection.Shared(application, hosts, memory, workers, connections, limits);
    loops =
        new EventLoops(
            Math.max(1, Runtime.getRuntime().availableProcessors() / 2), "splicesig-loop", errors);
    ChannelFuture bound = bootstrap(errors).bind(socket).awaitUninterruptibly();
    if (!bound.isSuccess()) {
      loops.shutdownGracefully(0, 0, SECONDS);
      var address = HostAndPort.fromParts(socket.getHostString(), socket.getPort());
      throw new IOException(
          "cannot listen on " + address + ": " + bound.cause().getMessage(), bound.cause());
    }
    listener = bound.channel();
    loops.scheduleWithFixedDelay(
        () -> connections.all().forEach(Connection::checkTime), 100, 100, MILLISECONDS);
  }

  private ServerBootstrap bootstrap(FatalErrors errors) {
    var reads =
        new AdaptiveRecvByteBufAllocator(64, 2048, MAX_READ).maxMessagesPerRead(READS_IN_A_TURN);
    return new ServerBootstrap()
        .group(loops)
        .channel(NioServerSocketChannel.class)
        .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
        .childHandler(
            new ChannelInitializer<SocketChannel>() {
              @Override
              protected void initChannel(SocketChannel channel) {
                channel.config().setRecvByteBufAllocator(reads);
                accept(channel);
              }

              @Override
              public void exceptionCaught(ChannelHandlerContext context, Throwable cause)
                  throws Exception {
                errors.report(cause);
                super.exceptionCaught(context, cause);
              }
            });
  }

  private void accept(SocketChannel channel) {
    if (tls != null) {
      channel.pipeline().addLast(tls.newHandler(channel.alloc(), shared.workers()));
    }
    var gate = new PausingDecoder(channel);
    var connection = new HttpConnection(shared, channel, gate);
    channel.pipeline().addLast(gate, new HttpResponseEncoder(), connection);
    connections.add(connection, channel.remoteAddress().getAddress());
    channel
        .closeFuture()
        .addListener(EventLoops.listener(unused -> connections.remove(connection)));
    if (closing) {
      connection.end();
    }
  }

  public InetSocketAddress address() {
    return (InetSocketAddress) listener.localAddress();
  }

  public int connections() {
    return connections.size();
  }

  /** Stops listening, and waits until each request that has begun is answered, or time is up. */
  public void drain(Duration patience) {
    closing = true;
    listener.close().awaitUninterruptibly();
    connections.all().forEach(Connection::end);
    long start = System.nanoTime();
    while (connections.size() > 0 && System.nanoTime() - start < patience.toNanos()) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
    }
  }

  /** Closes the connections that are left, and ends the threads. */
  public void close() {
    // What has been written from other threads, such as a link's goodbye, goes out first.
    loops.forEach(loop -> loop.submit(() -> {}).awaitUninterruptibly());
    loops.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
  }
}
