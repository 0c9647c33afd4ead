package org.splicesig.netty.internal.http;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The names by which a listener may be reached over loopback without TLS.
 *
 * <p>In DNS rebinding, a web page points its own host name at 127.0.0.1, and the browser then lets
 * it read this server's replies. Its requests still carry that name as their {@code Host}. No page
 * can do so with an address or with {@code localhost}, and under TLS the certificate stops it.
 */
public final class ServedHosts {
  private final Set<String> names = new HashSet<>(Set.of("localhost"));

  public ServedHosts(String listensOn, List<String> others) {
    names.add(normal(listensOn));
    others.forEach(name -> names.add(normal(name)));
  }

  /** Throws a 421 for any other name. A request with no {@code Host} is not a browser's. */
  void require(HttpRequest head) {
    for (String value : head.headers().getAll(HttpHeaderNames.HOST)) {
      // The port is not judged, since a tunnel changes it.
      int colon = value.lastIndexOf(':');
      String host = normal(colon > value.lastIndexOf(']') ? value.substring(0, colon) : value);
      if (!names.contains(host)
          && !host.endsWith(".localhost")
          && !InetAddresses.isUriInetAddress(host)) {
        throw new Problem(
            421,
            "the Host %s is not this gateway's; if it should be, as behind a proxy, list it under hosts in splicesig.toml"
                .formatted(Problem.quote(host)));
      }
    }
  }

  private static String normal(String name) {
    return Ascii.toLowerCase(CharMatcher.is('.').trimTrailingFrom(name));
  }
}
