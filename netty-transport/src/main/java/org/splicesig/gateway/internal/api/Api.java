package org.splicesig.gateway.internal.api;

import static java.util.stream.Collectors.joining;

import com.google.common.io.Resources;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.splicesig.VerifyQueue;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.directory.Scope;
import org.splicesig.gateway.internal.http.Application;
import org.splicesig.gateway.internal.http.Memory;
import org.splicesig.gateway.internal.http.Problem;
import org.splicesig.gateway.internal.http.Reply;
import org.splicesig.gateway.internal.server.Contents;
import org.splicesig.gateway.internal.server.Faults;
import org.splicesig.gateway.internal.server.Signer;

/** The table of routes, with the scope of each. */
public final class Api implements Application {
  private final List<Route> routes;
  private final Metrics metrics;

  public Api(
      Config config,
      Contents contents,
      Signer signer,
      VerifyQueue verifier,
      Memory memory,
      Faults warnings,
      Metrics metrics)
      throws IOException {
    this.metrics = metrics;
    var access = new Access(contents::tokens);
    var bodies = new MessagesBody(config.limits());
    var sign = new SignRoute(config.origin(), bodies, signer);
    var verify = new VerifyRoute(bodies, verifier);
    var status = new StatusRoutes(config, contents, signer, verifier, memory, warnings);
    var keys = new KeyDocument(config.origin(), contents::ring);
    byte[] description = Resources.toByteArray(Resources.getResource(Api.class, "openapi.yaml"));
    routes =
        List.of(
            post("/v1/sign", head -> sign.admit(access.require(head, Scope.SIGN))),
            post("/v1/verify", head -> verify.admit(access.require(head, Scope.VERIFY))),
            monitor("/v1/status", access, status::status),
            monitor("/metrics", access, metrics::scrape),
            open(HttpMethod.GET, "/healthz", status::health),
            open(HttpMethod.GET, KeyDocument.PATH, keys::get),
            open(HttpMethod.OPTIONS, KeyDocument.PATH, KeyDocument::preflight),
            open(
                HttpMethod.GET,
                "/openapi.yaml",
                () -> Reply.of(200, "application/yaml", description)));
  }

  private static Route post(String path, Function<HttpRequest, Handler> admission) {
    return new Route(HttpMethod.POST, path, admission);
  }

  private static Route monitor(String path, Access access, Supplier<Reply> reply) {
    return new Route(
        HttpMethod.GET,
        path,
        head -> {
          access.require(head, Scope.MONITOR);
          return call -> CompletableFuture.supplyAsync(reply, call.worker());
        });
  }

  /** These are answered on the event loop, so they work however far behind the workers are. */
  private static Route open(HttpMethod method, String path, Supplier<Reply> reply) {
    return new Route(
        method,
        path,
        head -> {
          // Anybody may ask, so no body is kept for them.
          if (HttpUtil.isTransferEncodingChunked(head) || HttpUtil.getContentLength(head, 0L) > 0) {
            throw new Problem(400, path + " takes no body");
          }
          return call -> CompletableFuture.completedFuture(reply.get());
        });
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

  private String paths() {
    return routes.stream().map(Route::path).distinct().collect(joining(", "));
  }

  private static String path(HttpRequest head) {
    String target = head.uri();
    if (!target.startsWith("/")) {
      target = target.replaceFirst("^(?i)https?://[^/]*", "");
    }
    int query = target.indexOf('?');
    return query < 0 ? target : target.substring(0, query);
  }
}
