package org.splicesig.gateway.internal.config;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A gateway's URL. {@link URI} alone finds no host in a name with an underscore, or one that is not
 * ASCII.
 *
 * @param host in ASCII; an IPv6 address is in brackets
 * @param port -1 if it is left out
 * @param path with no last slash
 */
public record GatewayUrl(boolean secure, String host, int port, String path) {
  private static final String RULE =
      "a gateway's URL must be like https://host:port, with no user, query or fragment";
  private static final Pattern AUTHORITY = Pattern.compile("([^:]+)(?::([0-9]{1,5}))?");

  /** Throws IllegalArgumentException, with the cause, for a URL that could never be dialled. */
  public static GatewayUrl parse(String url) {
    URI uri;
    try {
      uri = new URI(url);
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(RULE, e);
    }
    if (!url.matches("(?i)https?://[^@?#/][^@?#]*")) {
      throw new IllegalArgumentException(RULE);
    }
    boolean secure = Ascii.equalsIgnoreCase(uri.getScheme(), "https");
    String path = CharMatcher.is('/').trimTrailingFrom(uri.getRawPath());
    if (uri.getHost() != null) {
      return new GatewayUrl(secure, uri.getHost(), uri.getPort(), path);
    }
    Matcher parts = AUTHORITY.matcher(uri.getAuthority());
    if (!parts.matches()) {
      throw new IllegalArgumentException(RULE);
    }
    String host = Names.host(parts.group(1));
    if (secure && host.contains("_")) {
      throw new IllegalArgumentException(
          "Java's TLS accepts no certificate for a host name with an underscore; in an https URL, give another name or the address");
    }
    String port = parts.group(2);
    return new GatewayUrl(secure, host, port == null ? -1 : Integer.parseInt(port), path);
  }

  /** Returns the host, and the port if there is one, as a {@code Host} header has them. */
  public String authority() {
    return port < 0 ? host : host + ":" + port;
  }

  @Override
  public String toString() {
    return (secure ? "https://" : "http://") + authority() + path;
  }
}
