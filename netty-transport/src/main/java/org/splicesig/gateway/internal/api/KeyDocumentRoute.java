package org.splicesig.gateway.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.splicesig.federation.Node;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.netty.internal.http.Reply;
import org.splicesig.netty.internal.outbound.KeysRequest;

/**
 * The gateway's public keys, for anybody. Endorsements and revocations are signed messages, so they
 * can be believed whoever passes them on; the rest is only as good as the connection.
 */
final class KeyDocumentRoute {
  static final String PATH = KeysRequest.PATH;

  private static final Map<String, String> HEADERS =
      Map.of(
          "access-control-allow-origin", "*",
          "access-control-allow-methods", "GET, HEAD",
          "access-control-allow-headers", "*",
          "cache-control", "no-cache");

  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  private record Written(KeyRing ring, byte[] json) {}

  private final Node node;
  private volatile @Nullable Written written;

  KeyDocumentRoute(Node node) {
    this.node = node;
  }

  @SuppressWarnings("ReferenceEquality") // A change makes a new ring; comparing keys costs more.
  Reply get() {
    KeyRing ring = node.keys().list();
    Written current = written;
    if (current == null || current.ring() != ring) {
      current = new Written(ring, ring.toDocument(node.origin()).getBytes(UTF_8));
      written = current;
    }
    return Reply.of(200, Reply.JSON, current.json()).with(HEADERS);
  }

  static Reply preflight() {
    return Reply.of(200, "text/plain", new byte[0]).with(HEADERS);
  }
}
