package org.splicesig.netty.internal.outbound;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.splicesig.spi.NodeUrl;

/**
 * Says which proxy leads to a URL: the one that is named, or else that of the usual variables.
 *
 * @param except the hosts that are reached directly in either case, as loopback always is
 */
public record ProxyRules(Optional<HttpProxy> named, List<HostPattern> except) {
  /** Leaves it all to the variables. */
  public static final ProxyRules USUAL = new ProxyRules(Optional.empty(), List.of());

  /** Returns the rules that send all but some hosts through one proxy. */
  public static ProxyRules through(URI proxy, String... except) {
    return new ProxyRules(
        Optional.of(HttpProxy.parse(proxy.toString())),
        Stream.of(except).map(HostPattern::parse).toList());
  }

  /**
   * Other programs read the variables too, and may understand more. So one that cannot be used
   * fails only the requests that would need it.
   */
  Optional<HttpProxy> to(NodeUrl url, Map<String, String> environment) throws IOException {
    if (HostPattern.isLoopback(url) || except.stream().anyMatch(it -> it.fits(url))) {
      return Optional.empty();
    }
    if (named.isPresent()) {
      return named;
    }
    String variable = url.secure() ? "HTTPS_PROXY" : "HTTP_PROXY";
    String value = value(variable, environment);
    if (value.isEmpty()
        || Splitter.onPattern("[,\\s]")
            .omitEmptyStrings()
            .splitToStream(value("NO_PROXY", environment))
            .anyMatch(entry -> fits(entry, url))) {
      return Optional.empty();
    }
    try {
      return Optional.of(HttpProxy.parse(value));
    } catch (IllegalArgumentException e) {
      throw new IOException("the variable " + variable + " must be " + HttpProxy.RULE);
    }
  }

  private static String value(String variable, Map<String, String> environment) {
    String lower = environment.getOrDefault(Ascii.toLowerCase(variable), "");
    return lower.isEmpty() ? environment.getOrDefault(variable, "") : lower;
  }

  private static boolean fits(String entry, NodeUrl url) {
    try {
      return HostPattern.parse(entry).fits(url);
    } catch (IllegalArgumentException forAnotherProgram) {
      return false;
    }
  }
}
