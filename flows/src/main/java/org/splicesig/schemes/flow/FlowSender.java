package org.splicesig.schemes.flow;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.time.Duration;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.splicesig.SigningException;
import org.splicesig.schemes.flow.internal.OpenBlock;
import org.splicesig.schemes.flow.internal.Pacer;
import org.splicesig.schemes.flow.internal.UdpSocket;

/**
 * Signs a flow and sends it over UDP, to one host or to a multicast group. Safe for any thread.
 *
 * <p>A block is signed when it is full, when its first payload has waited for the period, and on
 * {@link #close}. While one block is signed and sent, the next fills. So as long as the key and the
 * rate keep up, a payload leaves within the period and the time to sign and send one block.
 *
 * <p>If the key fails or the system refuses a datagram, the flow ends: what was waiting is lost,
 * and {@link #send} and {@link #close} throw the cause. A receiver that is absent is no failure. An
 * {@link Error} ends the flow in the same way, and also goes to the uncaught exception handler.
 */
public final class FlowSender implements AutoCloseable {
  /** Longer than a sleep overruns on a busy machine, and too short to make a harmful burst. */
  private static final long RATE_SLACK = MILLISECONDS.toNanos(5);

  /** Bounds the copies that Netty holds outside the heap. */
  private static final int MAX_BURST = 128;

  private final FlowSigner signer;
  private final KeyCaller key;
  private final UdpSocket socket;
  private final InstantSource clock;
  private final BlockHandover outbox;
  private final Pacer packets;
  private final Pacer roots;
  private final Thread thread = new Thread(this::run, "splicesig-flow");
  private volatile @Nullable Throwable failure;
  private final AtomicLong sent = new AtomicLong();
  private final AtomicLong blocks = new AtomicLong();

  private FlowSender(Builder options, FlowSigner signer, KeyCaller key, UdpSocket socket) {
    this.signer = signer;
    this.key = key;
    this.socket = socket;
    clock = options.clock;
    outbox =
        new BlockHandover(new OpenBlock(signer.maxBlock(), signer.overhead(), options.periodNanos));
    long now = System.nanoTime();
    packets = new Pacer(options.packetNanos, RATE_SLACK, now);
    roots = new Pacer(options.rootNanos, 0, now);
    // The test signature counts against a metered key too.
    roots.reserve(now);
    thread.setDaemon(true);
  }

  /**
   * Returns a builder for a sender that signs as {@code signer} says when it starts.
   *
   * @throws IllegalArgumentException if the port is 0
   */
  public static Builder builder(FlowSigner.Builder signer, InetSocketAddress to) {
    return new Builder(signer, to);
  }

  /** Returns the longest payload that {@link #send} takes. */
  public int maxPayload() {
    return signer.maxPayload();
  }

  /**
   * Adds a copy of the payload to the open block, and waits first if that is full.
   *
   * @throws IllegalArgumentException if it is longer than {@link #maxPayload}. The message names
   *     the sizes, and the flow goes on.
   * @throws IOException if the flow has failed
   * @throws IllegalStateException if the sender is closed
   */
  public void send(byte[] payload) throws IOException, InterruptedException {
    signer.checkFits(payload);
    if (!outbox.put(payload.clone())) {
      throwFailure();
      throw new IllegalStateException("the sender is closed");
    }
  }

  /** Returns the counters. */
  public SendStats stats() {
    // In this order, no packet is counted as sent and not as submitted.
    long sentSoFar = sent.get();
    return new SendCounts(outbox.submitted(), sentSoFar, blocks.get());
  }

  /**
   * Signs and sends all that was accepted, and waits for that. An interrupt abandons the rest.
   *
   * @throws IOException if the flow has failed, or the wait was interrupted
   */
  @Override
  public void close() throws IOException {
    close(ChronoUnit.FOREVER.getDuration());
  }

  /**
   * Closes as {@link #close()} does, but after {@code patience} abandons what is left. A key that
   * hangs is then interrupted, and gets a second more to end.
   *
   * @throws IOException also if any packet was abandoned
   */
  public void close(Duration patience) throws IOException {
    long nanos = NANOSECONDS.convert(patience);
    outbox.close();
    try {
      NANOSECONDS.timedJoin(thread, nanos);
      thread.interrupt();
      thread.join();
    } catch (InterruptedException e) {
      thread.interrupt();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted before all packets were sent");
    }
    throwFailure();
  }

  private void throwFailure() throws IOException {
    Throwable cause = failure;
    if (cause != null) {
      boolean explained = cause instanceof IOException || cause instanceof SigningException;
      throw new IOException(explained ? cause.getMessage() : "the flow failed: " + cause, cause);
    }
  }

  private void run() {
    try (key;
        socket) {
      while (sendBlock()) {
        // Each call is one block.
      }
    } catch (InterruptedException e) {
      // Only closing interrupts this thread.
      long left = stats().pending();
      if (left > 0) {
        failure = new IOException("closed before " + left + " of the packets were sent", e);
      }
    } catch (IOException | RuntimeException e) {
      failure = e;
    } catch (Error e) {
      // The callers must learn of it too, or they would take their packets for sent.
      failure = e;
      throw e;
    } finally {
      outbox.close();
    }
  }

  private boolean sendBlock() throws IOException, InterruptedException {
    if (!outbox.awaitDue()) {
      return false;
    }
    // The block goes on filling while a metered key must rest.
    long now = System.nanoTime();
    sleepUntil(now + roots.reserve(now));
    List<byte[]> payloads = outbox.take();
    List<byte[]> datagrams = key.call(() -> signer.sign(payloads, clock.instant()));
    blocks.incrementAndGet();
    transmit(datagrams);
    return true;
  }

  /** Sends together those that the rate allows at once. */
  private void transmit(List<byte[]> datagrams) throws IOException, InterruptedException {
    int from = 0;
    for (int i = 0; i < datagrams.size(); i++) {
      long now = System.nanoTime();
      long wait = packets.reserve(now);
      if (i > from && (wait > 0 || i - from == MAX_BURST)) {
        burst(datagrams.subList(from, i));
        from = i;
      }
      sleepUntil(now + wait);
    }
    burst(datagrams.subList(from, datagrams.size()));
  }

  private void burst(List<byte[]> datagrams) throws IOException, InterruptedException {
    socket.send(datagrams);
    sent.addAndGet(datagrams.size());
  }

  /** Thread.sleep would round up to a millisecond. */
  private static void sleepUntil(long end) throws InterruptedException {
    for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
  }

  /**
   * The options of a sender. A value out of range throws {@link IllegalArgumentException}, as does
   * an option for a group if the address is not one. A builder is for one thread, and can be used
   * again.
   */
  public static final class Builder {
    private final FlowSigner.Builder signer;
    private final InetSocketAddress to;
    private long periodNanos = MILLISECONDS.toNanos(50);
    private long packetNanos;
    private long rootNanos;
    private long deadlineNanos = SECONDS.toNanos(30);
    private @Nullable NetworkInterface via;
    private int ttl = 1;
    private InstantSource clock = InstantSource.system();

    private Builder(FlowSigner.Builder signer, InetSocketAddress to) {
      checkArgument(to.getPort() != 0, "nothing can be sent to port 0");
      this.signer = requireNonNull(signer);
      this.to = to;
    }

    /** Sets how long a block waits to fill, from its first payload: 50 ms by default. */
    public Builder period(Duration period) {
      checkArgument(!period.isNegative(), "the period is %s; it must not be negative", period);
      periodNanos = NANOSECONDS.convert(period);
      return this;
    }

    /** Spaces the datagrams evenly, this many a second. No limit by default. */
    public Builder maxPacketsPerSecond(double rate) {
      packetNanos = interval("maxPacketsPerSecond", rate);
      return this;
    }

    /**
     * Spaces the calls to a metered key, the test signature included, even if a block then waits
     * longer than its period. No limit by default.
     */
    public Builder maxRootsPerSecond(double rate) {
      rootNanos = interval("maxRootsPerSecond", rate);
      return this;
    }

    /** Ends the flow if the key has not answered this long after a call: 30 s by default. */
    public Builder keyDeadline(Duration deadline) {
      deadlineNanos = NANOSECONDS.convert(deadline);
      checkArgument(deadlineNanos > 0, "keyDeadline is %s; it must be positive", deadline);
      return this;
    }

    /** For a multicast group: the interface to send on. By default the system's routes choose. */
    public Builder networkInterface(NetworkInterface via) {
      UdpSocket.requireGroup(to);
      this.via = requireNonNull(via);
      return this;
    }

    /** For a multicast group: 0 stays on this host, and 1, the default, on the local network. */
    public Builder timeToLive(int hops) {
      checkArgument(hops >= 0 && hops <= 255, "the time to live is 0 to 255, not %s", hops);
      UdpSocket.requireGroup(to);
      ttl = hops;
      return this;
    }

    /** Sets the source of the time that packets bear: the system's clock by default. */
    public Builder wallClock(InstantSource clock) {
      this.clock = requireNonNull(clock);
      return this;
    }

    /**
     * Opens the socket and starts a new flow. Throws what {@link FlowSigner.Builder#build} does.
     *
     * @throws IOException with a message that names the address and the cause
     */
    public FlowSender start() throws IOException, InterruptedException {
      UdpSocket socket = UdpSocket.sendingTo(to, via, ttl);
      var key = new KeyCaller(deadlineNanos);
      boolean started = false;
      try {
        var sender = new FlowSender(this, key.call(signer::build), key, socket);
        sender.thread.start();
        started = true;
        return sender;
      } finally {
        if (!started) {
          key.close();
          socket.close();
        }
      }
    }

    private static long interval(String name, double rate) {
      checkArgument(rate >= 1e-6, "%s is %s; it must be at least 0.000001", name, rate);
      return (long) Math.ceil(1e9 / rate);
    }
  }
}
