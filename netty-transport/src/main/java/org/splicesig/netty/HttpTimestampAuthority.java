package org.splicesig.netty;

import java.io.IOException;
import java.net.URI;
import java.util.Map;
import org.splicesig.federation.transport.TimestampAuthority;
import org.splicesig.netty.internal.outbound.ProxyRules;
import org.splicesig.netty.internal.outbound.StampRequest;

/**
 * An RFC 3161 authority at a URL, for {@code NodeBuilder.timestamps}. It is sent only a hash. Only
 * an audit checks who signed its answer, so over plain {@code http} someone on the path can pass
 * off a worthless one. Redirects are not followed.
 */
public final class HttpTimestampAuthority implements TimestampAuthority {
  private final TimestampAuthority authority;

  /**
   * Takes an http or https URL. A {@code user:password@} in it is sent as basic authentication. It
   * follows the variables {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}.
   */
  public HttpTimestampAuthority(URI url) {
    authority = StampRequest.authorityAt(url, ProxyRules.USUAL, System.getenv());
  }

  /** Does the same through a proxy, whose URL is as for {@link NettyLinks#dialThrough}. */
  public HttpTimestampAuthority(URI url, URI proxy) {
    authority = StampRequest.authorityAt(url, ProxyRules.through(proxy), Map.of());
  }

  @Override
  public byte[] stamp(byte[] query) throws IOException {
    return authority.stamp(query);
  }
}
