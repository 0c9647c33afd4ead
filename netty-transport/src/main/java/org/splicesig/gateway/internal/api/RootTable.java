package org.splicesig.gateway.internal.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.splicesig.Bundle;
import org.splicesig.SignatureParts;
import org.splicesig.json.MessageWriter;

/** The {@code roots} of a reply in bundles: each root signature once. */
final class RootTable {
  private final Map<ByteBuffer, Integer> indexes = new LinkedHashMap<>();

  RootTable(Iterable<Bundle> bundles) {
    for (Bundle bundle : bundles) {
      indexes.putIfAbsent(SignatureParts.of(bundle).rootSignature(), indexes.size());
    }
  }

  void write(JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("roots");
    for (ByteBuffer root : indexes.keySet()) {
      byte[] bytes = new byte[root.remaining()];
      root.get(0, bytes);
      json.writeBinary(bytes);
    }
    json.writeEndArray();
  }

  /** Writes the members that give one of the bundles its origin and its signature. */
  void writeSignature(Bundle bundle, JsonGenerator json) throws IOException {
    SignatureParts parts = SignatureParts.of(bundle);
    json.writeStringField("origin", bundle.origin());
    json.writeNumberField("root", requireNonNull(indexes.get(parts.rootSignature())));
    MessageWriter.writeBase64("proof", parts.proof(), json);
  }
}
