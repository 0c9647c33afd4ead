package org.splicesig.benchmarks.federation;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Carries a link over loopback, counts its bytes, and can delay them. It reads whatever comes at
 * once, so a delay limits no bandwidth.
 */
final class LinkProxy implements Closeable {
  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final ExecutorService threads =
      Executors.newCachedThreadPool(new ThreadFactoryBuilder().setDaemon(true).build());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final LongAdder bytes = new LongAdder();
  private volatile long delayNanos;
  private @Nullable InetSocketAddress target;

  LinkProxy() throws IOException {
    threads.execute(this::accept);
  }

  String url() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  /** Returns the bytes so far, both ways. */
  long bytes() {
    return bytes.sum();
  }

  void delayEachWay(Duration delay) {
    delayNanos = delay.toNanos();
  }

  synchronized void open(InetSocketAddress to) {
    target = to;
  }

  /** Closes each new connection until {@link #open}, and leaves the others to their two ends. */
  synchronized void refuse() {
    target = null;
  }

  /** Closes every connection, and each new one until {@link #open}. */
  synchronized void cut() throws IOException {
    refuse();
    for (Socket socket : sockets) {
      socket.close();
    }
    sockets.clear();
  }

  private void accept() {
    try {
      while (true) {
        join(listener.accept());
      }
    } catch (IOException e) {
      if (!listener.isClosed()) {
        throw new IllegalStateException("the relay failed", e);
      }
    }
  }

  private synchronized void join(Socket near) throws IOException {
    if (target == null) {
      near.close();
      return;
    }
    var far = new Socket(target.getAddress(), target.getPort());
    for (Socket socket : Set.of(near, far)) {
      socket.setTcpNoDelay(true);
      sockets.add(socket);
    }
    threads.execute(() -> carry(near, far));
    threads.execute(() -> carry(far, near));
  }

  private void carry(Socket from, Socket to) {
    Executor inOrder = MoreExecutors.newSequentialExecutor(threads);
    byte[] buffer = new byte[128 << 10];
    try (from;
        to) {
      for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
        bytes.add(count);
        long due = System.nanoTime() + delayNanos;
        byte[] chunk = Arrays.copyOf(buffer, count);
        inOrder.execute(() -> deliver(chunk, due, to));
      }
    } catch (IOException | RejectedExecutionException ended) {
      // Both sockets are closed, which is how the gateways learn of it.
    }
  }

  private static void deliver(byte[] chunk, long due, Socket to) {
    try {
      NANOSECONDS.sleep(due - System.nanoTime());
      to.getOutputStream().write(chunk);
    } catch (IOException | InterruptedException ended) {
      // Whoever reads this socket fails too, and closes both.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
    threads.shutdownNow();
  }
}
