package org.splicesig.gateway.internal.config;

import com.google.common.net.HostAndPort;
import org.splicesig.spi.NodeUrl;

/** The address that a setting says to listen on. */
final class ListenAddress {
  static final String DEFAULT = "127.0.0.1:8470";
  static final String RULE = "a host and port, such as \"127.0.0.1:8470\" or \"[::]:8470\"";

  private ListenAddress() {}

  static HostAndPort parse(String address) {
    if (!address.matches("([^\\s:/\\[\\]]+|\\[[0-9A-Fa-f:.]*:[0-9A-Fa-f:.]*]):[0-9]{1,5}")) {
      throw new IllegalArgumentException("the address to listen on must be " + RULE);
    }
    HostAndPort parts = HostAndPort.fromString(address);
    return address.startsWith("[")
        ? parts
        : HostAndPort.fromParts(NodeUrl.asciiHost(parts.getHost()), parts.getPort());
  }
}
