package org.splicesig.benchmarks.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Sends one request over and over, from one thread, and does as little as it can with the answers:
 * it shares the machine with the server. Each run ends when every request has its answer. Anything
 * but a 200 or a 503, or a connection that closes or goes silent, fails the run.
 */
final class Load implements Closeable {
  private static final long SILENCE_NANOS = SECONDS.toNanos(30);
  private static final String LENGTH = "content-length: ";

  private final Selector selector = Selector.open();
  private final ByteBuffer received = ByteBuffer.allocateDirect(256 << 10);
  private final byte[] head = new byte[256];
  private final List<Client> clients = new ArrayList<>();
  private final Deque<Client> idle = new ArrayDeque<>();
  private Tally tally = new Tally();

  Load(InetSocketAddress server, String request, int connections) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocateDirect(request.length()).put(request.getBytes(US_ASCII));
    for (int i = 0; i < connections; i++) {
      clients.add(new Client(SocketChannel.open(server), bytes.duplicate()));
    }
    idle.addAll(clients);
  }

  /** Sends a connection's next request as soon as the last is answered. */
  Tally saturate(Duration duration) throws IOException {
    return run(0, duration);
  }

  /**
   * Sends at a steady rate whatever the server does, as long as a connection is free. A latency
   * counts from when its request was due.
   */
  Tally offer(double perSecond, Duration duration) throws IOException {
    return run(1e9 / perSecond, duration);
  }

  private Tally run(double gapNanos, Duration duration) throws IOException {
    tally = new Tally();
    long start = System.nanoTime();
    long end = start + duration.toNanos();
    for (long now = start; now < end || idle.size() < clients.size(); now = System.nanoTime()) {
      while (now < end && !idle.isEmpty()) {
        long due = gapNanos == 0 ? System.nanoTime() : start + (long) (tally.sent() * gapNanos);
        if (gapNanos > 0 && due > now) {
          break;
        }
        idle.pop().send(due);
      }
      if (now - end > SILENCE_NANOS) {
        throw new IOException(clients.size() - idle.size() + " requests got no answer");
      }
      selector.select(1);
      for (SelectionKey key : selector.selectedKeys()) {
        ((Client) key.attachment()).ready();
      }
      selector.selectedKeys().clear();
    }
    tally.countTime(System.nanoTime() - start);
    return tally;
  }

  @Override
  public void close() throws IOException {
    for (Client client : clients) {
      client.channel.close();
    }
    selector.close();
  }

  private final class Client {
    private final SocketChannel channel;
    private final SelectionKey key;
    private final ByteBuffer request;
    private long dueAt;
    private boolean served;

    /** The bytes of the answer that are still to come, or -1 before its head. */
    private long unread;

    Client(SocketChannel channel, ByteBuffer request) throws IOException {
      this.channel = channel;
      this.request = request;
      channel.socket().setTcpNoDelay(true);
      key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
    }

    void send(long due) throws IOException {
      dueAt = due;
      unread = -1;
      tally.countSent();
      request.rewind();
      write();
    }

    private void write() throws IOException {
      channel.write(request);
      key.interestOps(request.hasRemaining() ? SelectionKey.OP_WRITE : SelectionKey.OP_READ);
    }

    void ready() throws IOException {
      if (request.hasRemaining()) {
        write();
        return;
      }
      int count = channel.read(received.clear());
      if (count < 0) {
        throw new IOException("the gateway closed a connection");
      }
      if (unread < 0) {
        readHead(count);
      }
      unread -= count;
      if (unread == 0) {
        if (served) {
          tally.countServed(System.nanoTime() - dueAt);
        } else {
          tally.countRefused();
        }
        idle.push(this);
      }
    }

    /** The server writes a head in one piece, and loopback does not split it. */
    private void readHead(int count) throws IOException {
      int length = Math.min(count, head.length);
      received.get(0, head, 0, length);
      String text = new String(head, 0, length, ISO_8859_1);
      served = text.startsWith("HTTP/1.1 200");
      int end = text.indexOf("\r\n\r\n");
      if (end < 0 || !(served || text.startsWith("HTTP/1.1 503"))) {
        throw new IOException("the gateway answered " + text);
      }
      int at = text.indexOf(LENGTH) + LENGTH.length();
      unread = end + 4 + Long.parseLong(text, at, text.indexOf('\r', at), 10);
    }
  }
}
