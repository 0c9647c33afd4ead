package org.splicesig.sim;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.InetAddresses;
import java.net.URI;
import java.util.List;

/**
 * A running gateway that a trace is written to.
 *
 * @param to the peers that are sent each message; with none, only the gateway has it
 */
public record GatewayTarget(URI url, String token, List<String> to) {
  public GatewayTarget {
    to = List.copyOf(to);
    // No message quotes a URL before it is known to hold no secret.
    checkArgument(
        url.toString().matches("(?i)https?://[^?#@]+") && url.getHost() != null,
        "--gateway must be like https://host:8470, with no user, password or query");
    checkArgument(
        url.getScheme().equalsIgnoreCase("https") || isLoopback(url.getHost()),
        "the token would travel to %s in the clear; use https",
        url);
  }

  private static boolean isLoopback(String host) {
    return InetAddresses.isUriInetAddress(host)
        ? InetAddresses.forUriString(host).isLoopbackAddress()
        : host.equalsIgnoreCase("localhost");
  }

  /** Leaves out the token. */
  @Override
  public String toString() {
    return url.toString();
  }
}
