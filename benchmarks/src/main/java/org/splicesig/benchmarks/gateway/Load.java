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
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/**
 * Sends requests over and over, from one thread, and does as little as it can with the answers: it
 * shares the machine with the server. Each run ends when every request has its answer. Anything but
 * a 200 or a 503, or a connection that closes or goes silent, fails the run.
 */
public final class Load implements Closeable {
  private static final long SILENCE_NANOS = SECONDS.toNanos(30);
  private static final String LENGTH = "content-length: ";
  private static final int EMPTY_LINE = 0x0d0a0d0a;

  /** What one connection sends. */
  public interface Script {
    /** Returns the whole request, which is sent from its start. */
    ByteBuffer request();

    /** Hears that the request was answered with a 200. */
    default void served() {}
  }

  private final Selector selector = Selector.open();
  private final ByteBuffer received = ByteBuffer.allocateDirect(256 << 10);
  private final byte[] head = new byte[512];
  private final List<Client> clients = new ArrayList<>();
  private final Deque<Client> idle = new ArrayDeque<>();
  private RequestTotals tally = new RequestTotals();

  Load(InetSocketAddress server, String request, int connections) throws IOException {
    this(server, repeating(request, connections));
  }

  /** Opens a connection for each script. */
  public Load(InetSocketAddress server, List<? extends Script> scripts) throws IOException {
    for (Script script : scripts) {
      clients.add(new Client(SocketChannel.open(server), script));
    }
    idle.addAll(clients);
  }

  private static List<Script> repeating(String request, int connections) {
    ByteBuffer bytes =
        ByteBuffer.allocateDirect(request.length()).put(request.getBytes(US_ASCII)).flip();
    return Collections.nCopies(connections, bytes::duplicate);
  }

  /** Sends a connection's next request as soon as the last is answered. */
  public RequestTotals saturate(Duration duration) throws IOException {
    return run(0, duration, Long.MAX_VALUE);
  }

  /** Does the same until so many requests are served. */
  public RequestTotals saturate(long requests) throws IOException {
    return run(0, Duration.ofDays(1), requests);
  }

  /**
   * Sends at a steady rate whatever the server does, as long as a connection is free. A latency
   * counts from when its request was due.
   */
  RequestTotals offer(double perSecond, Duration duration) throws IOException {
    return run(1e9 / perSecond, duration, Long.MAX_VALUE);
  }

  private RequestTotals run(double gapNanos, Duration duration, long requests) throws IOException {
    tally = new RequestTotals();
    long start = System.nanoTime();
    long end = start + duration.toNanos();
    long heardAt = start;
    for (long now = start;
        (now < end && tally.served() < requests) || idle.size() < clients.size();
        now = System.nanoTime()) {
      while (now < end && !idle.isEmpty() && tally.sent() - tally.refused() < requests) {
        long due = gapNanos == 0 ? System.nanoTime() : start + (long) (tally.sent() * gapNanos);
        if (gapNanos > 0 && due > now) {
          break;
        }
        idle.pop().send(due);
      }
      if (now - Math.min(end, heardAt) > SILENCE_NANOS) {
        throw new IOException(clients.size() - idle.size() + " requests got no answer");
      }
      if (selector.select(1) > 0) {
        heardAt = now;
      }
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
    private final Script script;
    private ByteBuffer request = ByteBuffer.allocate(0);
    private long dueAt;
    private boolean served;

    /** The bytes of the answer that are still to come, or -1 before its head. */
    private long unread;

    /** An answer in chunks, as Vault's long ones are, ends with its body's only empty line. */
    private boolean chunked;

    private int lastFourBytes;

    Client(SocketChannel channel, Script script) throws IOException {
      this.channel = channel;
      this.script = script;
      channel.socket().setTcpNoDelay(true);
      key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
    }

    void send(long due) throws IOException {
      dueAt = due;
      unread = -1;
      tally.countSent();
      request = script.request().rewind();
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
        throw new IOException("the server closed a connection");
      }
      int body = unread < 0 ? readHead(count) : 0;
      unread -= count;
      if (chunked ? endsChunks(body, count) : unread == 0) {
        if (served) {
          tally.countServed(System.nanoTime() - dueAt);
          script.served();
        } else {
          tally.countRefused();
        }
        idle.push(this);
      }
    }

    private boolean endsChunks(int from, int to) {
      for (int i = Math.max(from, to - 4); i < to; i++) {
        lastFourBytes = (lastFourBytes << 8) | (received.get(i) & 0xff);
      }
      return lastFourBytes == EMPTY_LINE;
    }

    /** Returns its length. The server writes it in one piece, and loopback does not split it. */
    private int readHead(int count) throws IOException {
      int length = Math.min(count, head.length);
      received.get(0, head, 0, length);
      String text = new String(head, 0, length, ISO_8859_1);
      served = text.startsWith("HTTP/1.1 200");
      int end = text.indexOf("\r\n\r\n");
      if (end < 0 || !(served || text.startsWith("HTTP/1.1 503"))) {
        throw new IOException("the server answered " + text);
      }
      int at = Math.max(text.indexOf(LENGTH), text.indexOf("Content-Length: "));
      chunked = at < 0;
      lastFourBytes = 0;
      unread =
          chunked
              ? Long.MAX_VALUE
              : end + 4 + Long.parseLong(text, at + LENGTH.length(), text.indexOf('\r', at), 10);
      return end + 4;
    }
  }
}
