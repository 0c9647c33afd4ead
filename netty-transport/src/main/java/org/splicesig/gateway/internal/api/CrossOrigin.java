package org.splicesig.gateway.internal.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.HttpHeads;
import org.splicesig.netty.internal.http.Problem;
import org.splicesig.netty.internal.http.Reply;

/**
 * CORS: lets the pages of some origins call an application. A token travels in a header that a page
 * sets itself, so cookies are never allowed.
 */
record CrossOrigin(List<String> origins, Application application) implements Application {
  private static final Map<String, String> PREFLIGHT =
      Map.of(
          "access-control-allow-methods", "GET, HEAD, POST",
          // The star does not cover Authorization.
          "access-control-allow-headers", "authorization, content-type, last-event-id, *",
          "access-control-max-age", "600");

  /** A preflight for a route that does not exist passes too, so that the page can read the 404. */
  @Override
  public Handler admit(HttpRequest head) {
    String origin = head.headers().get(HttpHeaderNames.ORIGIN);
    if (origin == null
        || !head.method().equals(HttpMethod.OPTIONS)
        || !head.headers().contains(HttpHeaderNames.ACCESS_CONTROL_REQUEST_METHOD)
        || isForAnyPage(head)) {
      return application.admit(head);
    }
    if (!origins.contains(origin)) {
      throw new Problem(403, "the origin " + Problem.quote(origin) + " is not in cors.origins");
    }
    HttpHeads.requireNoBody(head, "a preflight");
    return call -> completedFuture(Reply.of(200, "text/plain", new byte[0]).with(PREFLIGHT));
  }

  @Override
  public Map<String, String> headers(HttpRequest head) {
    if (origins.isEmpty() || isForAnyPage(head)) {
      return Map.of();
    }
    String origin = head.headers().get(HttpHeaderNames.ORIGIN, "");
    return origins.contains(origin)
        ? Map.of(
            "vary", "origin",
            "access-control-allow-origin", origin,
            "access-control-expose-headers", "retry-after, www-authenticate, allow")
        : Map.of("vary", "origin");
  }

  private static boolean isForAnyPage(HttpRequest head) {
    return Router.path(head).equals(KeyDocumentRoute.PATH);
  }

  @Override
  public String client(HttpRequest head) {
    return application.client(head);
  }

  @Override
  public void answered(HttpRequest head, int status, long nanos) {
    application.answered(head, status, nanos);
  }

  @Override
  public Optional<Problem> refusal(Throwable failure) {
    return application.refusal(failure);
  }
}
