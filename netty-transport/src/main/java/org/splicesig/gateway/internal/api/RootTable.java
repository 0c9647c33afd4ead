package org.splicesig.gateway.internal.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.splicesig.Bundle;
import org.splicesig.SignatureParts;
import org.splicesig.json.MessageWriter;

/** The {@code roots} of a reply in bundles: each root signature once. */
final class RootTable {
  /** Sorted, since two signatures soon differ, and a hash would read all of each. */
  private final Map<ByteBuffer, Integer> indexes = new TreeMap<>();

  private final List<ByteBuffer> roots = new ArrayList<>();

  RootTable(Iterable<Bundle> bundles) {
    for (Bundle bundle : bundles) {
      ByteBuffer root = SignatureParts.of(bundle).rootSignature();
      if (indexes.putIfAbsent(root, roots.size()) == null) {
        roots.add(root);
      }
    }
  }

  void write(JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("roots");
    for (ByteBuffer root : roots) {
      byte[] bytes = new byte[root.remaining()];
      root.get(0, bytes);
      byte[] encoded = Base64.getEncoder().encode(bytes);
      json.writeRawUTF8String(encoded, 0, encoded.length);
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
