package org.splicesig.cli.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import com.sun.net.httpserver.HttpContext;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.splicesig.kafka.Worker;

/** Serves {@code /metrics} and {@code /healthz}. */
final class MetricsServer implements AutoCloseable {
  private final HttpServer server;
  private final HttpContext starting;
  private final String host;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  /** Takes the port, and answers 503 until there is a worker to {@link #serve}. */
  MetricsServer(HostAndPort address) throws IOException {
    // These bound the threads too, so a client that stalls keeps no other waiting.
    System.getProperties().putIfAbsent("jdk.httpserver.maxConnections", "64");
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
    System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "10");
    host = address.getHost();
    try {
      server = HttpServer.create(new InetSocketAddress(host, address.getPort()), 0);
    } catch (IOException e) {
      throw new IOException("cannot serve metrics on " + address + ": " + e.getMessage(), e);
    }
    server.setExecutor(threads);
    starting = server.createContext("/", MetricsServer::notYet);
    server.start();
  }

  void serve(Worker worker, long bufferBytes) {
    var metrics = new WorkerMetrics(worker, bufferBytes);
    server.removeContext(starting);
    server.createContext("/", exchange -> answer(exchange, metrics));
  }

  String url() {
    return "http://" + HostAndPort.fromParts(host, server.getAddress().getPort()) + "/metrics";
  }

  private static void notYet(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(503, -1);
    }
  }

  private static void answer(HttpExchange exchange, WorkerMetrics metrics) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      if (!exchange.getRequestMethod().equals("GET")) {
        exchange.getResponseHeaders().set("Allow", "GET");
        exchange.sendResponseHeaders(405, -1);
      } else if (path.equals("/metrics")) {
        byte[] text = metrics.scrape().getBytes(UTF_8);
        exchange
            .getResponseHeaders()
            .set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
        exchange.sendResponseHeaders(200, text.length);
        exchange.getResponseBody().write(text);
      } else if (path.equals("/healthz")) {
        exchange.sendResponseHeaders(metrics.isHealthy() ? 200 : 503, -1);
      } else {
        exchange.sendResponseHeaders(404, -1);
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
  }
}
