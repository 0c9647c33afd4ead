package org.splicesig.gateway.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.util.Base64;
import java.util.Map;
import java.util.function.Supplier;
import org.splicesig.MessageJson;
import org.splicesig.SignedMessage;
import org.splicesig.gateway.internal.directory.KeyRing;
import org.splicesig.gateway.internal.directory.OwnKey;
import org.splicesig.gateway.internal.http.Reply;

/**
 * The gateway's public keys, for anybody. Endorsements and revocations are signed messages, so they
 * can be believed whoever passes them on; the rest is only as good as the connection.
 */
final class KeyDocumentJson {
  static final String PATH = "/.well-known/splicesig/keys";

  private static final int FORMAT = 1;
  private static final Map<String, String> HEADERS =
      Map.of(
          "access-control-allow-origin", "*",
          "access-control-allow-methods", "GET, HEAD",
          "access-control-allow-headers", "*",
          "cache-control", "no-cache");

  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  private record Written(KeyRing ring, byte[] json) {}

  private final String origin;
  private final Supplier<KeyRing> rings;
  private volatile Written written;

  KeyDocumentJson(String origin, Supplier<KeyRing> rings) {
    this.origin = origin;
    this.rings = rings;
    written = write(origin, rings.get());
  }

  @SuppressWarnings("ReferenceEquality") // A reload makes a new ring; comparing keys costs more.
  Reply get() {
    KeyRing ring = rings.get();
    Written current = written;
    if (current.ring() != ring) {
      current = write(origin, ring);
      written = current;
    }
    return Reply.of(200, Reply.JSON, current.json()).with(HEADERS);
  }

  static Reply preflight() {
    return Reply.of(200, "text/plain", new byte[0]).with(HEADERS);
  }

  private static Written write(String origin, KeyRing ring) {
    ObjectNode document =
        JsonNodeFactory.instance.objectNode().put("format", FORMAT).put("origin", origin);
    ArrayNode keys = document.putArray("keys");
    ArrayNode endorsements = document.putArray("endorsements");
    ArrayNode revocations = document.putArray("revocations");
    for (OwnKey key : ring.keys()) {
      keys.addObject()
          .put("key_id", key.publicKey().id().toString())
          .put("algorithm", key.publicKey().algorithm())
          .put("public_key", Base64.getEncoder().encodeToString(key.publicKey().encoded()))
          .put("status", ring.status(key));
      key.signedEndorsement().ifPresent(signed -> endorsements.addRawValue(json(signed)));
      key.signedRevocation().ifPresent(signed -> revocations.addRawValue(json(signed)));
    }
    return new Written(ring, document.toString().getBytes(UTF_8));
  }

  private static RawValue json(SignedMessage signed) {
    return new RawValue(MessageJson.toJson(signed));
  }
}
