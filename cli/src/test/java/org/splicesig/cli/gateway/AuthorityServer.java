package org.splicesig.cli.gateway;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * A timestamp authority on loopback, which is {@code openssl ts}. It hangs on its first request
 * until it is told to fail that, and from then on works.
 */
final class AuthorityServer implements AutoCloseable {
  private static final String CONFIG =
      """
      [tsa]
      default_tsa = own
      [own]
      serial = serial
      signer_cert = tsa.pem
      signer_key = tsa.key
      signer_digest = sha256
      default_policy = 1.2.3.4
      digests = sha256
      ess_cert_id_alg = sha256
      """;

  final CompletableFuture<Void> asked = new CompletableFuture<>();
  private final CompletableFuture<Void> failure = new CompletableFuture<>();
  private final Path dir;
  private final HttpServer server;

  AuthorityServer(Path dir) throws IOException {
    this.dir = Files.createDirectories(dir);
    Files.writeString(dir.resolve("tsa.cnf"), CONFIG);
    Files.writeString(dir.resolve("serial"), "01\n");
    openssl(
        "req -x509 -subj /CN=tsa -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
            + " -addext extendedKeyUsage=critical,timeStamping -keyout tsa.key -out tsa.pem");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  private void openssl(String arguments) throws IOException {
    Tools.run(dir, Map.of(), "openssl", arguments);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      Files.write(dir.resolve("query"), exchange.getRequestBody().readAllBytes());
      if (asked.complete(null)) {
        failure.join();
        exchange.sendResponseHeaders(500, -1);
        return;
      }
      openssl("ts -reply -config tsa.cnf -queryfile query -out reply");
      exchange.sendResponseHeaders(200, 0);
      Files.copy(dir.resolve("reply"), exchange.getResponseBody());
    }
  }

  void failFirstRequest() {
    failure.complete(null);
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
  }

  Path certificate() {
    return dir.resolve("tsa.pem");
  }

  @Override
  public void close() {
    failFirstRequest();
    server.stop(0);
  }
}
