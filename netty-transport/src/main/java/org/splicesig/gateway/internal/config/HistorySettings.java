package org.splicesig.gateway.internal.config;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.splicesig.federation.NodeBuilder;
import org.splicesig.netty.internal.outbound.ProxyRules;
import org.splicesig.netty.internal.outbound.StampRequest;

/**
 * How history is sealed, erased and timestamped.
 *
 * @param sealAfter how long a conversation's news may stay unsealed
 * @param keepErased whether a peer's erasures are left undone, as a legal hold
 */
public record HistorySettings(Duration sealAfter, boolean keepErased, Optional<URI> authority) {

  static HistorySettings read(Section federation, Section timestamps) throws IOException {
    timestamps.only("url");
    return new HistorySettings(
        federation.seconds("seal_after_seconds", 600, 0),
        federation.flag("keep_erased"),
        timestamps.optional(
            "url", "an http or https URL", url -> StampRequest.requireHttp(URI.create(url))));
  }

  /** Gives a node these settings. */
  public void applyTo(NodeBuilder node, ProxyRules proxies, Map<String, String> environment) {
    node.sealAfter(sealAfter);
    if (keepErased) {
      node.keepErased();
    }
    authority.ifPresent(
        url -> node.timestamps(StampRequest.authorityAt(url, proxies, environment)));
  }
}
