package org.splicesig.cli.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;
import java.util.function.Predicate;

/** A loopback port that leads to another, and whose connections a test can break. */
final class Proxy implements AutoCloseable {
  /** How PostgreSQL says that it has committed. */
  private static final String COMMITTED = "COMMIT\0";

  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Socket> open = ConcurrentHashMap.newKeySet();
  private final IntSupplier target;

  /** While this is true, a new connection is closed at once. */
  volatile boolean refuses;

  /** If not null, a commit's answer is lost once its connection has carried this text. */
  final AtomicReference<String> losesCommitOf = new AtomicReference<>();

  /** Takes what gives the port for each new connection, or 0 to refuse it. */
  Proxy(IntSupplier target) throws IOException {
    this.target = target;
    threads.execute(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  void cutAll() throws IOException {
    for (Socket socket : open) {
      socket.close();
    }
  }

  private void accept() {
    try {
      while (true) {
        Socket near = listener.accept();
        threads.execute(() -> join(near));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void join(Socket near) {
    open.add(near);
    try (near) {
      int port = target.getAsInt();
      if (!refuses && port != 0) {
        var far = new Socket(InetAddress.getLoopbackAddress(), port);
        var carried = new AtomicReference<String>();
        threads.execute(() -> carry(far, near, answer -> !isLost(answer, carried.get())));
        carry(
            near,
            far,
            request -> {
              String text = losesCommitOf.get();
              if (text != null && request.contains(text)) {
                carried.set(text);
              }
              return true;
            });
      }
    } catch (IOException | RejectedExecutionException down) {
      // The caller sees its connection close.
    } finally {
      open.remove(near);
    }
  }

  private boolean isLost(String answer, String carried) {
    return carried != null
        && answer.contains(COMMITTED)
        && losesCommitOf.compareAndSet(carried, null);
  }

  private static void carry(Socket from, Socket to, Predicate<String> passes) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] bytes = new byte[65_536];
      for (int n;
          (n = from.getInputStream().read(bytes)) >= 0
              && passes.test(new String(bytes, 0, n, ISO_8859_1)); ) {
        to.getOutputStream().write(bytes, 0, n);
      }
    } catch (IOException cut) {
      // The other side sees its connection close.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cutAll();
    threads.shutdownNow();
  }
}
