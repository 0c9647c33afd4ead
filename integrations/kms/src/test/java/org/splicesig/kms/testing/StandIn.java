package org.splicesig.kms.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP server on loopback that stands for a service. */
public final class StandIn implements AutoCloseable {
  /** What arrived, and when by {@link System#nanoTime}. */
  public record Asked(String method, String target, Headers headers, String body, long at) {
    public String member(String name) {
      return StandIn.member(body, name);
    }
  }

  public record Reply(int status, String body, Map<String, String> headers) {
    public Reply(int status, String body) {
      this(status, body, Map.of());
    }
  }

  public interface Service {
    Reply answer(Asked request) throws Exception;
  }

  public final List<Asked> requests = new CopyOnWriteArrayList<>();

  /** Each of these answers one request in the service's place. */
  public final Queue<Service> next = new ConcurrentLinkedQueue<>();

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  public StandIn(Service service) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", exchange -> serve(exchange, service));
    server.setExecutor(threads);
    server.start();
  }

  private void serve(HttpExchange exchange, Service service) throws IOException {
    try (exchange) {
      var request =
          new Asked(
              exchange.getRequestMethod(),
              exchange.getRequestURI().toString(),
              exchange.getRequestHeaders(),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8),
              System.nanoTime());
      requests.add(request);
      Service once = next.poll();
      Reply reply = (once == null ? service : once).answer(request);
      byte[] body = reply.body().getBytes(UTF_8);
      reply.headers().forEach(exchange.getResponseHeaders()::add);
      exchange.sendResponseHeaders(reply.status(), body.length);
      exchange.getResponseBody().write(body);
    } catch (Exception e) {
      throw new IOException("the stand-in hangs up", e);
    }
  }

  public void replyOnce(Reply reply) {
    next.add(request -> reply);
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** Returns the first string of this name, at any depth, or "". The text may start at a name. */
  public static String member(String json, String name) {
    try (JsonParser parser =
        new JsonFactory().createParser(json.startsWith("{") ? json : "{" + json)) {
      while (parser.nextToken() != null) {
        if (parser.hasToken(JsonToken.VALUE_STRING) && name.equals(parser.currentName())) {
          return parser.getText();
        }
      }
      return "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
