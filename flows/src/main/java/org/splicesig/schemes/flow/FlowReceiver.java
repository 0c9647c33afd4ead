package org.splicesig.schemes.flow;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.AtomicLongMap;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.splicesig.schemes.flow.internal.DatagramBuffer;
import org.splicesig.schemes.flow.internal.UdpSocket;

/**
 * Listens for a flow on a UDP port. A thread of its own moves datagrams from the socket into a
 * queue of 16 MiB; they are verified on the thread that calls {@link #receive}. When the caller is
 * too slow and the queue is full, new datagrams are {@linkplain ReceiveStats#dropped dropped}, as a
 * network would drop them.
 *
 * <p>{@link #receive} is for one thread at a time. The other methods are safe for any.
 */
public final class FlowReceiver implements AutoCloseable {
  private static final long QUEUE_BYTES = 16 << 20;

  private final FlowVerifier verifier;
  private final DatagramBuffer inbox = new DatagramBuffer(QUEUE_BYTES);
  private final UdpSocket socket;
  private final InetSocketAddress address;
  private final AtomicLongMap<Class<?>> given = AtomicLongMap.create();
  private volatile @Nullable Error failure;

  private FlowReceiver(Builder options) throws IOException {
    verifier = options.verifier;
    socket = UdpSocket.listeningOn(options.address, options.via, inbox::offer, this::end);
    address = new InetSocketAddress(options.address.getAddress(), socket.localPort());
  }

  /**
   * Returns a builder for a receiver that listens on a local address, or joins a multicast group,
   * whose port several receivers on one host may share. Port 0 takes a free port. Nothing else may
   * use {@code verifier} while {@link #receive} does.
   */
  public static Builder builder(FlowVerifier verifier, InetSocketAddress address) {
    return new Builder(verifier, address);
  }

  /** Returns the address and port that this listens on. */
  public InetSocketAddress address() {
    return address;
  }

  /**
   * Returns what the next datagram is, or nothing if none comes in time. After {@link #close} it
   * gives those that had arrived, and then nothing, at once.
   *
   * @throws IllegalStateException if an {@link Error} has ended the thread that reads the socket
   */
  public Optional<Arrival> receive(Duration timeout) throws InterruptedException {
    byte[] datagram = inbox.poll(NANOSECONDS.convert(timeout));
    if (datagram == null) {
      if (failure != null) {
        throw new IllegalStateException("the receiver failed: " + failure, failure);
      }
      return Optional.empty();
    }
    Arrival arrival = verifier.verify(datagram);
    given.incrementAndGet(arrival.getClass());
    return Optional.of(arrival);
  }

  private void end(Error error) {
    failure = error;
    inbox.close();
  }

  /** Returns the counters, which already include all that {@link #receive} has returned. */
  public ReceiveStats stats() {
    return new ReceiveCounts(
        given.get(Arrival.Accepted.class),
        given.get(Arrival.Repeated.class),
        given.get(Arrival.Late.class),
        given.get(Arrival.Rejected.class),
        inbox.dropped());
  }

  /** Closes the socket, and wakes a thread that waits in {@link #receive}. */
  @Override
  public void close() {
    socket.close();
    inbox.close();
  }

  /** The options of a receiver. A builder is for one thread. */
  public static final class Builder {
    private final FlowVerifier verifier;
    private final InetSocketAddress address;
    private @Nullable NetworkInterface via;

    private Builder(FlowVerifier verifier, InetSocketAddress address) {
      this.verifier = requireNonNull(verifier);
      this.address = requireNonNull(address);
    }

    /**
     * Sets the interface on which to join the group. By default the system's routes choose.
     *
     * @throws IllegalArgumentException if the address is not a multicast group's
     */
    public Builder networkInterface(NetworkInterface via) {
      UdpSocket.requireGroup(address);
      this.via = requireNonNull(via);
      return this;
    }

    /**
     * Opens the socket. Datagrams are queued from when this returns.
     *
     * @throws IOException with a message that names the address and the cause
     */
    public FlowReceiver start() throws IOException {
      return new FlowReceiver(this);
    }
  }
}
