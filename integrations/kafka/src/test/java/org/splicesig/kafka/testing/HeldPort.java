package org.splicesig.kafka.testing;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;

/**
 * A port that the system gives to nobody else until this is closed. Its socket is bound and never
 * listens, so a connection fails unless a server has asked for the port by number, with {@code
 * SO_REUSEADDR}. A broker does, and so keeps its ports even while it restarts.
 */
public final class HeldPort implements AutoCloseable {
  private final Socket socket = new Socket();

  public HeldPort() throws IOException {
    socket.setReuseAddress(true);
    // BSD lets two sockets share a port only if their addresses differ, so this one names none.
    socket.bind(new InetSocketAddress(0));
  }

  public String address() {
    return "127.0.0.1:" + socket.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
