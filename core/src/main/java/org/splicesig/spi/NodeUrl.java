package org.splicesig.spi;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.net.IDN;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A node's URL. {@link URI} alone finds no host in a name with an underscore, or one that is not
 * ASCII.
 *
 * @param host in ASCII; an IPv6 address is in brackets
 * @param port -1 if it is left out
 * @param path with no last slash
 */
public record NodeUrl(boolean secure, String host, int port, String path) {
  private static final String HOST_RULE =
      "a host name must be labels of 1 to 63 letters, digits, - or _, with dots between";
  private static final String RULE =
      "a node's URL must be like https://host:port, with no user, query or fragment";
  private static final Pattern AUTHORITY = Pattern.compile("([^:]+)(?::([0-9]{1,5}))?");

  /** Throws IllegalArgumentException, with the cause, for a URL that could never be dialled. */
  public static NodeUrl parse(String url) {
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
      return new NodeUrl(secure, uri.getHost(), uri.getPort(), path);
    }
    Matcher parts = AUTHORITY.matcher(uri.getAuthority());
    if (!parts.matches()) {
      throw new IllegalArgumentException(RULE);
    }
    String host = asciiHost(parts.group(1));
    if (secure && host.contains("_")) {
      throw new IllegalArgumentException(
          "Java's TLS accepts no certificate for a host name with an underscore; in an https URL, give another name or the address");
    }
    String port = parts.group(2);
    return new NodeUrl(secure, host, port == null ? -1 : Integer.parseInt(port), path);
  }

  /** Returns the host, and the port if there is one, as a {@code Host} header has them. */
  public String authority() {
    return port < 0 ? host : host + ":" + port;
  }

  @Override
  public String toString() {
    return (secure ? "https://" : "http://") + authority() + path;
  }

  /** Returns a host's name as DNS and HTTP carry it: in ASCII and lower case. */
  public static String asciiHost(String name) {
    // Java follows IDNA 2003, which turns these into the name of another host than IDNA 2008 does.
    if (CharMatcher.anyOf("ßẞς\u200C\u200D").matchesAnyOf(name)) {
      throw new IllegalArgumentException(
          "a host name with ß, ς or a joiner has two spellings in ASCII; give the one that you mean, such as its xn-- form");
    }
    String ascii;
    try {
      ascii = Ascii.toLowerCase(IDN.toASCII(name, IDN.ALLOW_UNASSIGNED));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(HOST_RULE, e);
    }
    if (!ascii.matches("[a-z0-9._-]+")) {
      throw new IllegalArgumentException(HOST_RULE);
    }
    return ascii;
  }
}
