package org.splicesig.gateway;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.SpliceHint;

/**
 * Signs and verifies through a gateway, without blocking. Safe for any thread.
 *
 * <p>Only digests and contexts are sent, so a message can have any size and the gateway never sees
 * it. Each call is one request, and is never repeated. Its stage completes on a thread of the
 * {@link HttpClient}, and fails with {@link GatewayException} if the gateway refuses, or with
 * another {@link IOException} if it cannot be reached or has not begun to answer in time.
 */
public final class GatewayClient {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

  private final String base;
  private final String authorization;
  private final HttpClient http;
  private final Duration timeout;

  private GatewayClient(URI gateway, String token, HttpClient http, Duration timeout) {
    if (gateway.getHost() == null || !gateway.toString().matches("(?i)https?://[^?#]+")) {
      throw new IllegalArgumentException("a gateway's URL is like https://host:8470");
    }
    // Checked here because the JDK would quote a bad header in its exception.
    if (!token.strip().matches("[!-~]+")) {
      throw new IllegalArgumentException("a token is one word of printable ASCII");
    }
    if (timeout.isNegative() || timeout.isZero()) {
      throw new IllegalArgumentException("the timeout must be positive");
    }
    base = CharMatcher.is('/').trimTrailingFrom(gateway.toString());
    authorization = "Bearer " + token.strip();
    this.http = requireNonNull(http);
    this.timeout = timeout;
  }

  /** Returns a client with connections of its own, which waits 60 s for an answer. */
  public static GatewayClient of(URI gateway, String token) {
    return of(gateway, token, HttpClient.newHttpClient(), DEFAULT_TIMEOUT);
  }

  /** Returns a client that goes through {@code http}, where TLS, proxies and threads are set. */
  public static GatewayClient of(URI gateway, String token, HttpClient http, Duration timeout) {
    return new GatewayClient(gateway, token, http, timeout);
  }

  /** Signs one message, as {@link #signAll} does. */
  public CompletionStage<SignedMessage> sign(Message message, SpliceHint... hints) {
    return signAll(List.of(Outgoing.of(message, hints))).thenApply(signed -> signed.get(0));
  }

  /**
   * Signs all the messages or none, and gives them back in order. A hint travels as its key's
   * {@code toString}.
   *
   * @throws IllegalArgumentException if a context holds half a surrogate pair
   */
  public CompletionStage<List<SignedMessage>> signAll(List<Outgoing> messages) {
    List<Outgoing> sent = List.copyOf(messages);
    return post("/v1/sign", ClientJson.signRequest(sent), json -> ClientJson.signed(sent, json));
  }

  /** Verifies one message, as {@link #verifyAll} does. */
  public CompletionStage<Verification> verify(SignedMessage message) {
    return verifyAll(List.of(message)).thenApply(results -> results.get(0));
  }

  /**
   * Gives a verdict for each message, in order.
   *
   * @throws IllegalArgumentException if a context holds half a surrogate pair
   */
  public CompletionStage<List<Verification>> verifyAll(List<SignedMessage> messages) {
    List<SignedMessage> sent = List.copyOf(messages);
    return post(
        "/v1/verify", ClientJson.verifyRequest(sent), json -> ClientJson.results(sent, json));
  }

  private <T> CompletionStage<T> post(String path, byte[] body, Function<JsonNode, T> reader) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(base + path))
            .version(HttpClient.Version.HTTP_1_1)
            .timeout(timeout)
            .header("Authorization", authorization)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body))
            .build();
    return http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray())
        .thenCompose(response -> read(response, reader));
  }

  private static <T> CompletionStage<T> read(
      HttpResponse<byte[]> response, Function<JsonNode, T> reader) {
    JsonNode json = ClientJson.parse(response.body());
    String detail = json.path("detail").asText("the answer is not a gateway's");
    if (response.statusCode() == 200) {
      try {
        return CompletableFuture.completedFuture(reader.apply(json));
      } catch (IllegalArgumentException e) {
        detail = "the answer is not a gateway's: " + e.getMessage();
      }
    }
    Duration retryAfter =
        response
            .headers()
            .firstValue("Retry-After")
            .filter(seconds -> seconds.matches("[0-9]{1,9}"))
            .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
            .orElse(null);
    return CompletableFuture.failedFuture(
        new GatewayException(response.statusCode(), detail, retryAfter));
  }
}
