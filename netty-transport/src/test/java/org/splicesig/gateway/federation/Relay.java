package org.splicesig.gateway.federation;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/** A loopback relay to one gateway, which can stop passing bytes on in either direction. */
public final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  final AtomicLong bytesForward = new AtomicLong();

  /** While set, the dialler's bytes are not read. */
  public volatile boolean stalled;

  /** While set, the answers are read and thrown away. */
  public volatile boolean losingAnswers;

  volatile Tap tap;

  Relay(Member target) throws IOException {
    this(target.site.federationUri().getPort());
  }

  public Relay(int port) throws IOException {
    run(
        () -> {
          while (true) {
            Socket in = listener.accept();
            var out = new Socket(InetAddress.getLoopbackAddress(), port);
            sockets.addAll(List.of(in, out));
            run(() -> pump(in, out, /* forward= */ true));
            run(() -> pump(out, in, /* forward= */ false));
          }
        });
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Each task ends when a socket is closed.
  private void run(Callable<Void> task) {
    threads.submit(task);
  }

  private Void pump(Socket from, Socket to, boolean forward) throws Exception {
    try (from;
        to) {
      byte[] bytes = new byte[65_536];
      for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
        while (forward && stalled) {
          Thread.sleep(10);
        }
        if (tap != null) {
          tap.take(bytes, count, forward);
        }
        if (forward || !losingAnswers) {
          bytesForward.addAndGet(forward ? count : 0);
          to.getOutputStream().write(bytes, 0, count);
        }
      }
    }
    return null;
  }

  public String url() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  public void cut() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
    threads.shutdownNow();
  }
}
