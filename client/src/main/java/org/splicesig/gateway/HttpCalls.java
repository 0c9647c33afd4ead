package org.splicesig.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.CharMatcher;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.splicesig.spi.NodeUrl;

/** Makes single requests of one gateway, with one token. To cancel a result ends its request. */
final class HttpCalls {
  private final String base;
  private final String authorization;
  private final HttpClient http;
  private final Duration timeout;

  HttpCalls(URI gateway, String token, HttpClient http, Duration timeout) {
    if (!gateway.toString().matches("(?i)https?://[^?#]+")) {
      throw new IllegalArgumentException("a gateway's URL is like https://host:8470");
    }
    URI url =
        gateway.getHost() == null
            ? URI.create(NodeUrl.parse(gateway.toString()).toString())
            : gateway;
    if (url.getHost() == null) {
      throw new IllegalArgumentException(
          "Java's HttpClient takes no host name with an underscore, or a hyphen at the end of a label; give another name or the address");
    }
    // Checked here because the JDK would quote a bad header in its exception.
    if (!token.strip().matches("[!-~]+")) {
      throw new IllegalArgumentException("a token is one word of printable ASCII");
    }
    if (timeout.isNegative() || timeout.isZero()) {
      throw new IllegalArgumentException("the timeout must be positive");
    }
    base = CharMatcher.is('/').trimTrailingFrom(url.toString());
    authorization = "Bearer " + token.strip();
    this.http = requireNonNull(http);
    this.timeout = timeout;
  }

  /** The time for which the gateway is asked to hold its answer does not count as lateness. */
  <T> CompletableFuture<T> get(String target, Duration wait, Function<JsonValue, T> reader) {
    return exchange(request(target), wait, reader);
  }

  <T> CompletableFuture<T> post(String target, byte[] body, Function<JsonValue, T> reader) {
    return exchange(
        request(target)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body)),
        Duration.ZERO,
        reader);
  }

  /** Writes an answer of this type to a stream as it comes, on one of {@code threads}. */
  @SuppressWarnings("FutureReturnValueIgnored") // Each outcome goes to the result.
  CompletableFuture<Void> download(
      String target, Duration wait, String type, OutputStream out, Executor threads) {
    CompletableFuture<HttpResponse<Flow.Publisher<List<ByteBuffer>>>> sent =
        http.sendAsync(
            request(target).timeout(timeout.plus(wait)).build(),
            HttpResponse.BodyHandlers.ofPublisher());
    var download = new Download();
    CompletableFuture<Void> result =
        sent.thenAcceptAsync(
            response -> {
              try {
                if (response.statusCode() == 200
                    && response.headers().firstValue("Content-Type").orElse("").startsWith(type)) {
                  download.copy(response.body(), out, timeout);
                } else {
                  var problem = new ByteArrayOutputStream();
                  download.copy(response.body(), problem, timeout);
                  throw refusal(response, detail(JsonValue.parse(problem.toByteArray())));
                }
              } catch (IOException e) {
                throw new CompletionException(e);
              }
            },
            threads);
    result.whenComplete(
        (value, failure) -> {
          if (failure != null) {
            download.onError(failure);
            sent.cancel(true);
          }
        });
    return result;
  }

  private HttpRequest.Builder request(String target) {
    return HttpRequest.newBuilder(URI.create(base + target))
        .version(HttpClient.Version.HTTP_1_1)
        .header("Authorization", authorization);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Cancelling cannot fail.
  private <T> CompletableFuture<T> exchange(
      HttpRequest.Builder request, Duration wait, Function<JsonValue, T> reader) {
    Duration toBegin = timeout.plus(wait);
    CompletableFuture<HttpResponse<byte[]>> sent =
        http.sendAsync(request.timeout(toBegin).build(), HttpResponse.BodyHandlers.ofByteArray());
    // The JDK's timeout ends with the answer's head, and would wait for ever for its body.
    CompletableFuture<T> result =
        sent.copy()
            .orTimeout(MILLISECONDS.convert(toBegin.plus(timeout)), MILLISECONDS)
            .exceptionallyComposeAsync(
                failure ->
                    CompletableFuture.failedFuture(
                        failure instanceof TimeoutException
                            ? new HttpTimeoutException("the answer did not end in time")
                            : failure))
            .thenCompose(response -> decode(response, reader));
    result.whenComplete((value, failure) -> sent.cancel(true));
    return result;
  }

  private static <T> CompletionStage<T> decode(
      HttpResponse<byte[]> response, Function<JsonValue, T> reader) {
    JsonValue json = JsonValue.parse(response.body());
    String detail = detail(json);
    if (response.statusCode() == 200) {
      if (isOnlyPadding(response.body())) {
        return CompletableFuture.failedFuture(
            new IOException("the answer was cut short; ask again to learn the cause"));
      }
      try {
        return CompletableFuture.completedFuture(reader.apply(json));
      } catch (IllegalArgumentException e) {
        detail = "the answer is not a gateway's: " + e.getMessage();
      }
    }
    return CompletableFuture.failedFuture(refusal(response, detail));
  }

  /** A long poll that fails late has sent only spaces, which a proxy may pass on as if whole. */
  private static boolean isOnlyPadding(byte[] body) {
    return body.length > 0 && IntStream.range(0, body.length).allMatch(at -> body[at] == ' ');
  }

  private static String detail(JsonValue problem) {
    return problem.get("detail").textOr("the answer is not a gateway's");
  }

  private static GatewayException refusal(HttpResponse<?> response, String detail) {
    Duration retryAfter =
        response
            .headers()
            .firstValue("Retry-After")
            .filter(seconds -> seconds.matches("[0-9]{1,9}"))
            .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
            .orElse(null);
    return new GatewayException(response.statusCode(), detail, retryAfter);
  }
}
