package org.splicesig.gateway.internal.api;

import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import java.util.function.Function;
import org.splicesig.netty.internal.http.Application;

/**
 * A method and path.
 *
 * @param admission judges a request by its head, and returns its handler or throws a problem
 */
record Route(HttpMethod method, String path, Function<HttpRequest, Application.Handler> admission) {
  /** A route that answers GET also answers HEAD. */
  boolean answers(HttpMethod asked) {
    return asked.equals(method) || (asked.equals(HttpMethod.HEAD) && method.equals(HttpMethod.GET));
  }

  String allowed() {
    return method.equals(HttpMethod.GET) ? "GET, HEAD" : method.name();
  }
}
