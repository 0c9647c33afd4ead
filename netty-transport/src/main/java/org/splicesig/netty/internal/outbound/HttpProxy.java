package org.splicesig.netty.internal.outbound;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.Optional;
import org.splicesig.spi.NodeUrl;

/**
 * An outbound HTTP proxy. Neither its text nor any refusal shows its user or password.
 *
 * @param authorization the header {@code Proxy-Authorization}, if its URL had a user
 */
public record HttpProxy(NodeUrl url, Optional<String> authorization) {
  public static final String RULE = "a URL like http://host:port or http://user:password@host:port";

  /** Reads a URL, whose {@code http://} may be left out, or throws IllegalArgumentException. */
  public static HttpProxy parse(String text) {
    String rest = text.strip().replaceFirst("^(?i)http://", "");
    int at = rest.lastIndexOf('@');
    try {
      NodeUrl url = NodeUrl.parse("http://" + rest.substring(at + 1));
      checkArgument(!rest.contains("://") && url.path().isEmpty() && url.port() <= 65_535);
      return new HttpProxy(
          url, at < 0 ? Optional.empty() : Optional.of(basic(rest.substring(0, at))));
    } catch (IllegalArgumentException mayQuoteIt) {
      throw new IllegalArgumentException("a proxy must be " + RULE);
    }
  }

  /** Returns the header for basic authentication with a URL's {@code user:password}. */
  static String basic(String rawUserInfo) {
    String pair = URLDecoder.decode(rawUserInfo.replace("+", "%2B"), UTF_8);
    return "Basic "
        + Base64.getEncoder()
            .encodeToString((pair.contains(":") ? pair : pair + ":").getBytes(UTF_8));
  }

  void authorize(HttpHeaders request) {
    authorization.ifPresent(value -> request.set(HttpHeaderNames.PROXY_AUTHORIZATION, value));
  }

  @Override
  public String toString() {
    return "the proxy " + url.authority();
  }
}
