package org.splicesig.gateway.internal.config;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.net.InetAddresses;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.splicesig.spi.NodeUrl;

/** A web page's origin: its scheme, host and port. */
final class WebOrigin {
  private static final Pattern SHAPE =
      Pattern.compile(
          "(?i)([a-z][a-z0-9+.-]*)://([^\\s:/?#@*\\[\\]]+|\\[[0-9a-f:.]+])(?::([1-9][0-9]{0,4}))?/?");

  private WebOrigin() {}

  /** Returns an origin as a browser spells it in the header {@code Origin}. */
  static String parse(String text) {
    Matcher parts = SHAPE.matcher(text);
    checkArgument(
        parts.matches(), "each has a scheme, a host and perhaps a port, and no * or path");
    String scheme = Ascii.toLowerCase(parts.group(1));
    String host = parts.group(2);
    String port = parts.group(3);
    boolean usual = port == null || Set.of("http:80", "https:443").contains(scheme + ":" + port);
    return scheme
        + "://"
        + (host.startsWith("[")
            ? InetAddresses.toUriString(InetAddresses.forUriString(host))
            : NodeUrl.asciiHost(host))
        + (usual ? "" : ":" + port);
  }
}
