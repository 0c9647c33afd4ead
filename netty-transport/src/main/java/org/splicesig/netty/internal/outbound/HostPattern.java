package org.splicesig.netty.internal.outbound;

import com.google.common.base.Ascii;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Stream;
import org.splicesig.spi.NodeUrl;

/**
 * One entry of a list such as {@code NO_PROXY}: a name and all under it, an address, a range of
 * addresses, or {@code *}. No name is looked up, so a range fits only a URL that has an address.
 *
 * @param port -1 for any
 */
public record HostPattern(String host, int port) {
  private static final List<HostPattern> LOOPBACK =
      Stream.of("localhost", "127.0.0.0/8", "::1").map(HostPattern::parse).toList();

  /** Reads an entry, or throws IllegalArgumentException. */
  public static HostPattern parse(String text) {
    try {
      if (text.equals("*")) {
        return new HostPattern(text, -1);
      }
      if (text.contains("/")) {
        var unused = range(text);
        return new HostPattern(text, -1);
      }
      HostAndPort parts = HostAndPort.fromString(text.replaceFirst("^\\*?\\.", ""));
      String host = parts.getHost();
      return new HostPattern(
          InetAddresses.isInetAddress(host)
              ? host + "/" + 8 * InetAddresses.forString(host).getAddress().length
              : NodeUrl.asciiHost(host),
          parts.getPortOrDefault(-1));
    } catch (IllegalArgumentException mayQuoteIt) {
      throw new IllegalArgumentException(
          "each host is a name, an address, a range such as 10.0.0.0/8, or *");
    }
  }

  private static IpSubnetFilterRule range(String text) {
    int slash = text.indexOf('/');
    return new IpSubnetFilterRule(
        InetAddresses.forString(text.substring(0, slash)),
        Integer.parseInt(text.substring(slash + 1)),
        IpFilterRuleType.ACCEPT);
  }

  /** Returns whether a URL names this machine, as far as that shows without a lookup. */
  static boolean isLoopback(NodeUrl url) {
    return LOOPBACK.stream().anyMatch(it -> it.fits(url));
  }

  boolean fits(NodeUrl url) {
    if (port >= 0 && port != Way.port(url)) {
      return false;
    }
    if (host.equals("*")) {
      return true;
    }
    if (InetAddresses.isUriInetAddress(url.host())) {
      return host.contains("/") && holds(InetAddresses.forUriString(url.host()));
    }
    String name = Ascii.toLowerCase(url.host());
    return name.equals(host) || name.endsWith("." + host);
  }

  private boolean holds(InetAddress address) {
    return host.contains(":") == (address instanceof Inet6Address)
        && range(host).matches(new InetSocketAddress(address, 0));
  }
}
