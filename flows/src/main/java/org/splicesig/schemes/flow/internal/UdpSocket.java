package org.splicesig.schemes.flow.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.InternetProtocolFamily;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.PromiseCombiner;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.UnknownHostException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One UDP socket, for sending or for listening, with a Netty event loop of its own. */
public final class UdpSocket implements AutoCloseable {
  /** Asked of the system, which may give less, to hold a burst while the event loop is held up. */
  private static final int SOCKET_BUFFER = 4 << 20;

  /** Netty's default would cut each datagram off at 2 KiB. */
  private static final int READ_BUFFER = 1 << 16;

  private final InetSocketAddress address;
  private final DatagramChannel channel;
  private final EventLoopGroup loop;

  private interface Setup {
    void apply(DatagramChannel channel) throws IOException;
  }

  @SuppressWarnings("deprecation") // Netty 4.1 lacks what takes the place of these two in 4.2.
  private UdpSocket(InetSocketAddress address) {
    this.address = address;
    // A socket of the other family cannot join a group, or choose the interface for one.
    channel =
        new NioDatagramChannel(
            address.getAddress() instanceof Inet6Address
                ? InternetProtocolFamily.IPv6
                : InternetProtocolFamily.IPv4);
    loop = new NioEventLoopGroup(1, new DefaultThreadFactory("splicesig-udp", true));
  }

  private static UdpSocket open(String purpose, InetSocketAddress address, Setup setup)
      throws IOException {
    if (address.isUnresolved()) {
      throw failed(purpose, address, new UnknownHostException("no such host"));
    }
    UdpSocket socket = null;
    try {
      socket = new UdpSocket(address);
      socket.loop.register(socket.channel).syncUninterruptibly();
      setup.apply(socket.channel);
      return socket;
    } catch (Exception e) {
      // Netty throws checked exceptions that it does not declare.
      if (socket != null) {
        socket.close();
      }
      throw failed(purpose, address, e);
    }
  }

  /**
   * Opens a socket that sends to {@code to}. It is not connected, so a receiver that is absent is
   * no error. {@code via} and {@code ttl} count only for a multicast group.
   */
  public static UdpSocket sendingTo(InetSocketAddress to, @Nullable NetworkInterface via, int ttl)
      throws IOException {
    return open(
        "send to",
        to,
        channel -> {
          channel.config().setAutoRead(false);
          if (to.getAddress().isMulticastAddress()) {
            channel.config().setTimeToLive(ttl);
            if (via != null) {
              channel.config().setNetworkInterface(via);
            }
          }
          channel.bind(new InetSocketAddress(0)).syncUninterruptibly();
        });
  }

  /**
   * Opens a socket that gives each datagram to {@code sink}, which must not wait. If reading meets
   * an {@link Error}, the socket closes and tells {@code onError}.
   */
  public static UdpSocket listeningOn(
      InetSocketAddress at,
      @Nullable NetworkInterface via,
      Consumer<byte[]> sink,
      Consumer<Error> onError)
      throws IOException {
    return open(
        "listen on",
        at,
        channel -> {
          channel.config().setReceiveBufferSize(SOCKET_BUFFER);
          channel
              .config()
              .setRecvByteBufAllocator(
                  new FixedRecvByteBufAllocator(READ_BUFFER).maxMessagesPerRead(256));
          channel.pipeline().addLast(new Reader(sink, onError));
          if (at.getAddress().isMulticastAddress()) {
            join(channel, at, via == null ? routeTo(at) : via);
          } else {
            channel.bind(at).syncUninterruptibly();
          }
        });
  }

  /**
   * Binds to the group, not the wildcard, so that nothing else that is sent to the port arrives.
   */
  private static void join(DatagramChannel channel, InetSocketAddress group, NetworkInterface via)
      throws IOException {
    InetSocketAddress local = group;
    if (group.getAddress() instanceof Inet6Address v6
        && (v6.isMCLinkLocal() || v6.isMCNodeLocal())) {
      local =
          new InetSocketAddress(
              Inet6Address.getByAddress(null, v6.getAddress(), via.getIndex()), group.getPort());
    }
    channel.config().setReuseAddress(true);
    channel.bind(local).syncUninterruptibly();
    channel.joinGroup(group, via).syncUninterruptibly();
  }

  /** Returns the interface that the routing table has for an address. Nothing is sent. */
  static NetworkInterface routeTo(InetSocketAddress address) throws IOException {
    try (var probe = new DatagramSocket()) {
      probe.connect(new InetSocketAddress(address.getAddress(), Math.max(1, address.getPort())));
      NetworkInterface found = NetworkInterface.getByInetAddress(probe.getLocalAddress());
      if (found == null) {
        throw new IOException("no interface has the route's address");
      }
      return found;
    } catch (IOException e) {
      throw new IOException("the group has no route (" + e.getMessage() + "); name an interface");
    }
  }

  /** Refuses an option that only a group has. An unknown host is left for opening to report. */
  public static void requireGroup(InetSocketAddress address) {
    if (!address.isUnresolved() && !address.getAddress().isMulticastAddress()) {
      throw new IllegalArgumentException(address.getHostString() + " is not a multicast group");
    }
  }

  private static IOException failed(String purpose, InetSocketAddress address, Throwable e) {
    Throwable cause = Throwables.getRootCause(e);
    String why = cause.getMessage() == null ? cause.toString() : cause.getMessage();
    return new IOException(
        "cannot " + purpose + " " + NetUtil.toSocketAddressString(address) + ": " + why, e);
  }

  public int localPort() {
    return channel.localAddress().getPort();
  }

  /**
   * Sends the datagrams, and waits until the system has taken them. They go to the event loop
   * together, since waking it costs more than sending one.
   */
  public void send(List<byte[]> datagrams) throws IOException, InterruptedException {
    ChannelPromise all = channel.newPromise();
    channel
        .eventLoop()
        .submit(
            () -> {
              var writes = new PromiseCombiner(channel.eventLoop());
              for (byte[] datagram : datagrams) {
                writes.add(
                    channel.write(new DatagramPacket(Unpooled.wrappedBuffer(datagram), address)));
              }
              writes.finish(all);
              channel.flush();
            })
        .addListener(
            task -> {
              if (!task.isSuccess()) {
                all.tryFailure(task.cause());
              }
            });
    if (!all.await().isSuccess()) {
      Throwables.throwIfInstanceOf(all.cause(), Error.class);
      throw failed("send to", address, all.cause());
    }
  }

  /** Closes the socket, as stopping its event loop does, and waits for that. */
  @Override
  public void close() {
    loop.shutdownGracefully(0, 0, SECONDS).awaitUninterruptibly();
  }

  private static final class Reader extends SimpleChannelInboundHandler<DatagramPacket> {
    private final Consumer<byte[]> sink;
    private final Consumer<Error> onError;

    Reader(Consumer<byte[]> sink, Consumer<Error> onError) {
      this.onError = onError;
      this.sink = sink;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, DatagramPacket packet) {
      sink.accept(ByteBufUtil.getBytes(packet.content()));
    }

    /** Netty would log an error and read on. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      if (cause instanceof Error error) {
        var unused = context.close();
        onError.accept(error);
      } else {
        context.fireExceptionCaught(cause);
      }
    }
  }
}
