package org.splicesig.netty.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A refusal, which becomes an RFC 9457 document. It has no stack trace, so that it is cheap. */
public final class Problem extends RuntimeException {
  private static final Logger LOG = LoggerFactory.getLogger(Problem.class);

  private final int status;
  private final Map<String, String> headers;

  public Problem(int status, String detail) {
    this(status, detail, Map.of());
  }

  public Problem(int status, String detail, Map<String, String> headers) {
    super(detail, null, false, false);
    this.status = status;
    this.headers = headers;
  }

  /** Returns a 503: nothing was promised, and the same request may be sent again. */
  public static Problem unavailable(String detail) {
    return new Problem(503, detail, Map.of("retry-after", "1"));
  }

  /** Returns a client's text in quotes, cut short and on one line, to stand in a detail. */
  public static String quote(String text) {
    return '"' + Ascii.truncate(text, 100, "...").replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?") + '"';
  }

  static Problem of(Throwable failure, Application application) {
    Throwable cause =
        failure instanceof CompletionException && failure.getCause() != null
            ? failure.getCause()
            : failure;
    if (cause instanceof Problem problem) {
      return problem;
    }
    Optional<Problem> refusal = application.refusal(cause);
    if (refusal.isPresent()) {
      return refusal.get();
    }
    if (cause instanceof RejectedExecutionException) {
      return unavailable("the gateway is shutting down");
    }
    // The exception's own message might quote a request.
    LOG.error("a request failed: {} at {}", cause.getClass().getName(), cause.getStackTrace());
    return cause instanceof OutOfMemoryError
        ? unavailable("the gateway is out of memory")
        : new Problem(500, "the gateway failed; its log says where");
  }

  public int status() {
    return status;
  }

  public Reply reply() {
    ObjectNode document =
        JsonNodeFactory.instance
            .objectNode()
            .put("type", "about:blank")
            .put("title", HttpResponseStatus.valueOf(status).reasonPhrase())
            .put("status", status)
            .put("detail", getMessage());
    return Reply.of(status, "application/problem+json", document.toString().getBytes(UTF_8))
        .with(headers);
  }
}
