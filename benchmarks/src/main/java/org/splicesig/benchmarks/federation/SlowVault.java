package org.splicesig.benchmarks.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.concurrent.atomic.LongAdder;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;

/** An Ed25519 key behind Vault Transit's two routes, which takes a set time for each signature. */
final class SlowVault implements Closeable {
  static {
    // Otherwise an answer's body waits 40 ms for the acknowledgement of its head.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  final SigningKey key = SigningKey.generate(Algorithm.ED25519);
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final LongAdder signatures = new LongAdder();
  private final Duration each;

  SlowVault(Duration each) throws IOException {
    this.each = each;
    server.createContext("/v1/transit/keys/key", this::describe);
    server.createContext("/v1/transit/sign/key", this::sign);
    server.start();
  }

  /** Returns a gateway's settings for this key, and writes the token's file in {@code folder}. */
  String settings(int callsPerSecond, Path folder) throws IOException {
    return """
        [key]
        type = 'vault'
        url = 'http://127.0.0.1:%s'
        name = 'key'
        token_file = '%s'
        max_signatures_per_second = %s
        """
        .formatted(
            server.getAddress().getPort(),
            Files.writeString(folder.resolve("vault-token"), "unchecked"),
            callsPerSecond);
  }

  long signatures() {
    return signatures.sum();
  }

  private void describe(HttpExchange exchange) throws IOException {
    byte[] encoded = key.verifyingKey().encoded();
    byte[] raw = Arrays.copyOfRange(encoded, encoded.length - 32, encoded.length);
    answer(
        exchange, "\"type\":\"ed25519\",\"keys\":{\"1\":{\"public_key\":\"" + base64(raw) + "\"}}");
  }

  private void sign(HttpExchange exchange) throws IOException {
    long due = System.nanoTime() + each.toNanos();
    String request = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    byte[] input = Base64.getDecoder().decode(JsonText.first(request, "input"));
    byte[] signature = key.signer().sign(input).toCompletableFuture().join();
    signatures.increment();
    Uninterruptibles.sleepUninterruptibly(due - System.nanoTime(), NANOSECONDS);
    answer(exchange, "\"signature\":\"vault:v1:" + base64(signature) + "\"");
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static void answer(HttpExchange exchange, String members) throws IOException {
    byte[] body = ("{\"data\":{" + members + "}}").getBytes(UTF_8);
    try (exchange) {
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
