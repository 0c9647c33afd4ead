package org.splicesig.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A client's socket, on which a test writes exactly the bytes that it means to. */
public final class Wire implements Closeable {
  public final Socket socket = new Socket();
  private final InputStream in;

  public Wire(int port) throws IOException {
    socket.setReceiveBufferSize(64 << 10);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(60_000);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    in = new BufferedInputStream(socket.getInputStream());
  }

  public static String get(String target, String token) {
    return head("GET", target, token);
  }

  public static String post(String target, String token, String body) {
    return head("POST", target, token, "Content-Length: " + body.getBytes(UTF_8).length) + body;
  }

  public static String head(String method, String target, String token, String... headers) {
    return method
        + " "
        + target
        + " HTTP/1.1\r\nHost: localhost\r\n"
        + (token == null ? "" : "Authorization: Bearer " + token + "\r\n")
        + Stream.of(headers).map(header -> header + "\r\n").collect(joining())
        + "\r\n";
  }

  public Wire write(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return this;
  }

  public Answer read() throws IOException {
    Answer head = readHead();
    var body = new ByteArrayOutputStream();
    if (head.headers().containsKey("transfer-encoding")) {
      for (int length = -1; length != 0; line()) {
        length = Integer.parseInt(line(), 16);
        body.writeBytes(bytes(length));
      }
    } else {
      body.writeBytes(bytes(Integer.parseInt(head.headers().getOrDefault("content-length", "0"))));
    }
    return new Answer(head.status(), head.headers(), body.toString(UTF_8));
  }

  private byte[] bytes(int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException("the body is cut short");
    }
    return bytes;
  }

  public Answer readHead() throws IOException {
    String statusLine = line();
    assertThat(statusLine).startsWith("HTTP/1.1 ");
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String line = line(); !line.isEmpty(); line = line()) {
      String[] field = line.split(": ", 2);
      headers.put(field[0], field[1]);
    }
    return new Answer(Integer.parseInt(statusLine.substring(9, 12)), headers, "");
  }

  public String line() throws IOException {
    var line = new StringBuilder();
    for (int c = in.read(); c != '\n'; c = in.read()) {
      if (c < 0) {
        throw new EOFException("the server closed the connection");
      }
      line.append((char) c);
    }
    return line.toString().strip();
  }

  public void assertEnded() throws IOException {
    assertThat(in.read()).isEqualTo(-1);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
