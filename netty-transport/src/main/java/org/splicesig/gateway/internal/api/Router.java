package org.splicesig.gateway.internal.api;

import static java.util.stream.Collectors.joining;

import io.netty.handler.codec.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.splicesig.federation.model.FederationException;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.Problem;

/** Finds the route for a request. */
record Router(List<Route> routes, Access access, Metrics metrics) implements Application {
  /**
   * Only the routes that do a token's work count against its share. So links, {@code /healthz} and
   * the routes that monitor are answered even for a token that has used up its own.
   */
  @Override
  public String client(HttpRequest head) {
    String path = path(head);
    return path.startsWith("/v1/") && !path.equals("/v1/status")
        ? access.find(head).map(Token::name).orElse(ANONYMOUS)
        : ANONYMOUS;
  }

  @Override
  public Handler admit(HttpRequest head) {
    String path = path(head);
    for (Route route : routes) {
      if (route.path().equals(path) && route.answers(head.method())) {
        return route.admission().apply(head);
      }
    }
    String allowed =
        routes.stream()
            .filter(route -> route.path().equals(path))
            .map(Route::allowed)
            .collect(joining(", "));
    throw allowed.isEmpty()
        ? new Problem(404, "there is no such route; the routes are " + paths())
        : new Problem(405, path + " takes " + allowed, Map.of("allow", allowed));
  }

  @Override
  public void answered(HttpRequest head, int status, long nanos) {
    String path = path(head);
    for (Route route : routes) {
      if (route.path().equals(path)) {
        metrics.record(route.path(), status, nanos);
        return;
      }
    }
    metrics.record("other", status, nanos);
  }

  @Override
  public Optional<Problem> refusal(Throwable failure) {
    return failure instanceof FederationException refusal
        ? Optional.of(Refusals.of(refusal))
        : Optional.empty();
  }

  private String paths() {
    return routes.stream()
        .map(Route::path)
        .filter(path -> !Pages.isPage(path))
        .distinct()
        .collect(joining(", "));
  }

  static String path(HttpRequest head) {
    String target = head.uri();
    if (!target.startsWith("/")) {
      target = target.replaceFirst("^(?i)https?://[^/]*", "");
    }
    int query = target.indexOf('?');
    return query < 0 ? target : target.substring(0, query);
  }
}
