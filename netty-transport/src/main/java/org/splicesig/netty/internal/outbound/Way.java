package org.splicesig.netty.internal.outbound;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import java.io.IOException;
import java.net.ConnectException;
import java.util.Optional;
import org.splicesig.spi.NodeUrl;

/**
 * The way to one server, and the words for what goes wrong on it. They quote nothing that was
 * received, since a proxy's error page may repeat the request, password and all.
 *
 * @param server what to call it, such as "the peer"
 */
public record Way(String server, NodeUrl url, Optional<HttpProxy> proxy) {
  static int port(NodeUrl url) {
    return url.port() >= 0 ? url.port() : url.secure() ? 443 : 80;
  }

  /** Returns where the socket leads. With a proxy, only that looks the server's name up. */
  public NodeUrl firstHop() {
    return proxy.map(HttpProxy::url).orElse(url);
  }

  /** Returns the failure to find or reach {@link #firstHop}. */
  public IOException unreachable(Throwable cause) {
    return new ConnectException(
        proxy.map(HttpProxy::toString).orElse(server)
            + " cannot be reached: "
            + Throwables.getRootCause(cause).getMessage());
  }

  IOException closed() {
    return new IOException(
        "the connection" + proxy.map(it -> " through " + it).orElse("") + " was closed");
  }

  /** Returns whether an answer is a node's own refusal, all of which are problem documents. */
  public static boolean isProblem(HttpResponse head) {
    return hasType(head, "application/problem+json");
  }

  /** Returns the failure for a node's own refusal. */
  public static IOException refused(int status, String hint) {
    return new IOException(
        "the answer was HTTP "
            + status
            + (status == 421
                ? "; the peer must list this URL's host under hosts in its settings"
                : hint));
  }

  static boolean isPage(HttpResponse head) {
    return hasType(head, "text/html");
  }

  private static boolean hasType(HttpResponse head, String type) {
    return Ascii.toLowerCase(head.headers().get(HttpHeaderNames.CONTENT_TYPE, "")).startsWith(type);
  }

  /** Returns the failure for an answer that is not the server's, but that of anybody on the way. */
  public IOException answeredByAnother(HttpResponse head) {
    return answeredBy(
        proxy.isPresent() && !url.secure()
            ? proxy.get() + ", or a server behind it,"
            : "a proxy or another server",
        head);
  }

  IOException answeredBy(String who, HttpResponse head) {
    int status = head.status().code();
    String hint =
        switch (status) {
          case 301, 302, 303, 307, 308 -> "; no redirect is followed";
          case 403 -> "; it does not allow " + url.authority();
          case 407 ->
              proxy.flatMap(HttpProxy::authorization).isPresent()
                  ? "; it refuses the user and password, which go as basic authentication"
                  : "; it wants a user and password in the proxy's URL";
          case 502, 503, 504 -> "; it cannot reach " + url.authority();
          default -> "";
        };
    return new IOException(
        "%s answered in %s's place, with HTTP %s%s%s"
            .formatted(who, server, status, isPage(head) ? " and an HTML page" : "", hint));
  }

  /** Returns the failure for bytes that are not of the protocol that was spoken. */
  IOException notSpoken(String protocol) {
    return new IOException(
        "the answer is not %s: the URL's scheme or port is wrong, or %s answered in %s's place"
            .formatted(protocol, proxy.map(HttpProxy::toString).orElse("a proxy"), server));
  }
}
