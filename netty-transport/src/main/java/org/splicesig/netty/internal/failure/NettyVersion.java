package org.splicesig.netty.internal.failure;

import io.netty.handler.ssl.SslContextBuilder;
import org.splicesig.spi.LeastVersion;

/** Refuses a Netty that is too old for links and the gateway. */
public final class NettyVersion {
  private NettyVersion() {}

  public static void require() {
    LeastVersion.require(
        "Netty",
        "4.1.112",
        () -> SslContextBuilder.forClient().endpointIdentificationAlgorithm("HTTPS"));
  }
}
