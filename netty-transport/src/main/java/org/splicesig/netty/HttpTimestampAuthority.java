package org.splicesig.netty;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.splicesig.federation.transport.TimestampAuthority;

/**
 * An RFC 3161 authority at a URL, for {@code NodeBuilder.timestamps}. It is sent only a hash. Only
 * an audit checks who signed its answer, so over plain {@code http} someone on the path can pass
 * off a worthless one. Redirects are not followed.
 */
public final class HttpTimestampAuthority implements TimestampAuthority {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  /** Far above a token with a whole chain of certificates. */
  private static final int MAX_REPLY_BYTES = 256 << 10;

  private final HttpRequest.Builder request;
  private final Supplier<HttpClient> client = Suppliers.memoize(HttpClient::newHttpClient);

  /** Takes an http or https URL. A {@code user:password@} in it is sent as basic authentication. */
  public HttpTimestampAuthority(URI url) {
    request =
        HttpRequest.newBuilder(url)
            .version(HttpClient.Version.HTTP_1_1)
            .header("Content-Type", "application/timestamp-query");
    if (url.getUserInfo() != null) {
      String secret = Base64.getEncoder().encodeToString(url.getUserInfo().getBytes(UTF_8));
      request.header("Authorization", "Basic " + secret);
    }
  }

  @Override
  public byte[] stamp(byte[] query) throws IOException {
    var reply = new ByteArrayOutputStream();
    CompletableFuture<HttpResponse<Void>> exchange =
        client
            .get()
            .sendAsync(
                request.copy().POST(HttpRequest.BodyPublishers.ofByteArray(query)).build(),
                HttpResponse.BodyHandlers.ofByteArrayConsumer(
                    part -> part.ifPresent(bytes -> append(bytes, reply))));
    try {
      int status = exchange.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).statusCode();
      if (status != 200) {
        throw new IOException("it answered with the HTTP status " + status);
      }
      return reply.toByteArray();
    } catch (ExecutionException e) {
      Throwable cause = e.getCause();
      throw new IOException(
          cause instanceof ConnectException ? "it cannot be reached" : String.valueOf(cause), e);
    } catch (TimeoutException e) {
      throw new IOException("it has not answered in " + TIMEOUT.toSeconds() + " s", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the node is closing");
    } finally {
      exchange.cancel(true);
    }
  }

  private static void append(byte[] bytes, ByteArrayOutputStream reply) {
    checkState(
        reply.size() + bytes.length <= MAX_REPLY_BYTES,
        "its answer is over %s bytes",
        MAX_REPLY_BYTES);
    reply.writeBytes(bytes);
  }
}
