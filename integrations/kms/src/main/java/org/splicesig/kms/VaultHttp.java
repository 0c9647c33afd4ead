package org.splicesig.kms;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.splicesig.kms.ServiceCalls.REQUEST_TIMEOUT;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.kms.ServiceFault.Remedy;
import org.splicesig.spi.KeyFileIo;

/** Makes single requests of Vault's HTTP API, and says what its failures mean. */
final class VaultHttp {
  private static final int MAX_TRUST_BYTES = 4 << 20;

  private final HttpClient http;
  private final String url;
  private final @Nullable String namespace;
  private final VaultToken token;

  VaultHttp(HttpClient http, URI url, @Nullable String namespace, VaultToken token) {
    this.http = http;
    this.url = url.toString().replaceFirst("/+$", "");
    this.namespace = namespace;
    this.token = token;
  }

  /** Returns a client that trusts the authorities in a file, or else the system's. */
  static HttpClient client(@Nullable Path trust) throws IOException {
    // With HTTP/2 a connection that has gone silent would be used again after a timeout.
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(REQUEST_TIMEOUT);
    return (trust == null ? builder : builder.sslContext(trusting(trust))).build();
  }

  private static SSLContext trusting(Path file) throws IOException {
    var pem = new ByteArrayInputStream(KeyFileIo.readStart(file, MAX_TRUST_BYTES));
    try {
      KeyStore authorities = KeyStore.getInstance(KeyStore.getDefaultType());
      authorities.load(null, null);
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        authorities.setCertificateEntry("authority " + authorities.size(), each);
      }
      if (authorities.size() == 0) {
        throw new IOException(file + ": holds no certificate");
      }
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(authorities);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IOException(file + ": is not a file of PEM certificates", e);
    }
  }

  VaultAnswer get(String path) throws ServiceFault, InterruptedException {
    return exchange(path, HttpRequest.newBuilder());
  }

  VaultAnswer post(String path, String json) throws ServiceFault, InterruptedException {
    return exchange(
        path,
        HttpRequest.newBuilder()
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(json)));
  }

  private VaultAnswer exchange(String path, HttpRequest.Builder request)
      throws ServiceFault, InterruptedException {
    String secret = token.get();
    request
        .uri(URI.create(url + "/v1/" + path))
        .header("X-Vault-Token", secret)
        // An agent or proxy can be set to refuse requests without this.
        .header("X-Vault-Request", "true");
    if (namespace != null) {
      request.header("X-Vault-Namespace", namespace);
    }
    HttpResponse<byte[]> response = send(request.build());
    if (response.statusCode() != 200) {
      throw refused(path, response, secret);
    }
    try {
      return VaultAnswer.read(response.body());
    } catch (MalformedException e) {
      throw new ServiceFault(
          Remedy.NONE, "the answer of " + url + " is not Vault's: " + e.getMessage());
    }
  }

  /** A request's own timeout ends with the head of its answer, so this keeps the time. */
  private HttpResponse<byte[]> send(HttpRequest request) throws ServiceFault, InterruptedException {
    Future<HttpResponse<byte[]>> response =
        http.sendAsync(request, head -> new BoundedAnswer(VaultAnswer.MAX_BYTES));
    try {
      return response.get(REQUEST_TIMEOUT.toNanos(), NANOSECONDS);
    } catch (TimeoutException e) {
      throw new ServiceFault(
          Remedy.WAIT,
          "Vault at %s gave no answer within %d s".formatted(url, REQUEST_TIMEOUT.toSeconds()));
    } catch (ExecutionException e) {
      Throwable cause = requireNonNullElse(e.getCause(), e);
      throw new ServiceFault(
          cause instanceof SSLHandshakeException ? Remedy.NONE : Remedy.WAIT,
          "Vault at " + url + " could not be reached: " + cause,
          Duration.ZERO,
          cause);
    } finally {
      response.cancel(true);
    }
  }

  private ServiceFault refused(String path, HttpResponse<byte[]> response, String secret) {
    int status = response.statusCode();
    // 412 is from a node that has not yet caught up with the others.
    Remedy remedy = status == 412 || status == 429 || status >= 500 ? Remedy.WAIT : Remedy.NONE;
    if (status == 401 || status == 403) {
      token.drop();
      remedy = Remedy.NEW_CREDENTIAL;
    }
    String retryAfter = response.headers().firstValue("Retry-After").orElse("");
    return new ServiceFault(
        remedy,
        "Vault at %s answered %d for %s: %s"
            .formatted(url, status, path, reason(response).replace(secret, "[the token]")),
        Duration.ofSeconds(retryAfter.matches("[0-9]{1,9}") ? Long.parseLong(retryAfter) : 0),
        null);
  }

  private static String reason(HttpResponse<byte[]> response) {
    if (response.statusCode() / 100 == 3) {
      return "a redirect is not followed, as the token would go with it; give the active node's URL";
    }
    try {
      String errors = String.join("; ", VaultAnswer.read(response.body()).errors);
      return errors.isEmpty() && response.statusCode() == 404 ? "there is no such key" : errors;
    } catch (MalformedException e) {
      return "the answer is not Vault's, so a proxy may have given it";
    }
  }
}
