package org.splicesig.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP proxy on loopback. Whatever host is asked for, it leads to that port of loopback. */
public final class ForwardProxy implements AutoCloseable {
  public static final String USER_INFO = "me:s3cret%40+";
  public static final String AUTHORIZATION =
      "Basic " + Base64.getEncoder().encodeToString("me:s3cret@+".getBytes(UTF_8));

  /** The head of each request that it has had. */
  public final List<String> heads = new CopyOnWriteArrayList<>();

  /** If not empty, the answer to every request, after which it hangs up. */
  public volatile String answer = "";

  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private interface Work {
    void run() throws IOException;
  }

  public ForwardProxy() throws IOException {
    start(
        () -> {
          while (true) {
            Socket client = server.accept();
            sockets.add(client);
            start(() -> serve(client));
          }
        });
  }

  public String address() {
    return "127.0.0.1:" + server.getLocalPort();
  }

  /** Returns its URL, with a user and password. */
  public String url() {
    return "http://" + USER_INFO + "@" + address();
  }

  /** Returns an answer with a large page that, like Squid's, repeats the request's password. */
  public static String page(int status) {
    String body = "<html>\n" + (AUTHORIZATION + "\n").repeat(500);
    return "HTTP/1.1 %s %s\r\nContent-Type: text/html\r\nContent-Length: %s\r\n\r\n%s"
        .formatted(status, AUTHORIZATION, body.length(), body);
  }

  private void start(Work work) {
    threads.execute(
        () -> {
          try {
            work.run();
          } catch (IOException expected) {
            // One end has hung up.
          }
        });
  }

  private void serve(Socket client) throws IOException {
    try (client) {
      var text = new StringBuilder();
      while (text.indexOf("\r\n\r\n") < 0) {
        int next = client.getInputStream().read();
        if (next < 0) {
          return;
        }
        text.append((char) next);
      }
      String head = text.toString();
      heads.add(head);
      if (!answer.isEmpty()) {
        client.getOutputStream().write(answer.getBytes(UTF_8));
        client.shutdownOutput();
        client.getInputStream().transferTo(OutputStream.nullOutputStream());
        return;
      }
      int port = Integer.parseInt(head.replaceFirst("(?s)^\\w+ \\S*?:(\\d+).*", "$1"));
      try (var target = new Socket(InetAddress.getLoopbackAddress(), port)) {
        sockets.add(target);
        if (head.startsWith("CONNECT ")) {
          client
              .getOutputStream()
              .write("HTTP/1.0 200 Connection established\r\n\r\n".getBytes(UTF_8));
        } else {
          target.getOutputStream().write(head.replaceFirst("http://[^/]*", "").getBytes(UTF_8));
        }
        start(
            () -> {
              client.getInputStream().transferTo(target.getOutputStream());
              target.shutdownOutput();
            });
        target.getInputStream().transferTo(client.getOutputStream());
      }
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdown();
  }
}
