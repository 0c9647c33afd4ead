package org.splicesig.gateway.internal.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.splicesig.Bundle;
import org.splicesig.MessageId;
import org.splicesig.SignedMessage;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.Members;
import org.splicesig.json.MessageWriter;
import org.splicesig.splice.SigningMode;

/** The reply to a send: its size, before anything is signed, and its JSON. */
record SendReplies(String origin, SigningMode mode) {
  /** For {@code "leaf":"…",} and the braces around it. */
  private static final int LEAF_BYTES = 56;

  /** What a message adds to a bundle's proof, in base64: its salt and its index. */
  private static final int PROOF_BYTES = 28;

  /** The messages of one bundle, so that merging them takes little memory at a time. */
  private static final int MAX_BUNDLE = 1024;

  private static final int BUNDLE_BYTES = 64;

  /** Returns the most bytes for a reply, unless repeats bring it earlier signatures. */
  long maxBytes(List<Draft> drafts, Format format, VerifyingKey key) {
    int rootBytes = SignatureSizes.maxRootSignature(key);
    long bytes = 32;
    if (format == Format.BUNDLES && mode == SigningMode.SIMPLE) {
      return bytes
          + drafts.size()
              * ((long) BUNDLE_BYTES
                  + LEAF_BYTES
                  + origin.length()
                  + SignatureSizes.maxInJson(rootBytes, 0));
    }
    if (format == Format.BUNDLES) {
      // Only neighbours in one conversation are sure to follow each other in the tree. The proof of
      // such a stretch has a path for each of its two ends.
      long bundles = drafts.size() / MAX_BUNDLE + 1L;
      for (int i = 1; i < drafts.size(); i++) {
        bundles +=
            drafts.get(i).message().context().equals(drafts.get(i - 1).message().context()) ? 0 : 1;
      }
      return bytes
          + SignatureSizes.maxInJson(rootBytes, 0)
          + bundles * (BUNDLE_BYTES + origin.length() + SignatureSizes.maxInJson(0, 0))
          + (long) drafts.size() * (LEAF_BYTES + PROOF_BYTES);
    }
    Set<String> hinted = new HashSet<>();
    for (Draft draft : drafts) {
      // A conversation's members are the splice hints of only the first message that goes to them.
      int hints =
          draft.to() != null
              ? draft.to().size()
              : hinted.add(draft.message().context()) ? Members.MAX : 0;
      bytes +=
          SignatureSizes.maxInJson(rootBytes, hints)
              + SignatureSizes.maxInJson(draft.message())
              + origin.length()
              + LEAF_BYTES;
    }
    return bytes;
  }

  static void write(List<SignedMessage> sent, Format format, OutputStream out) throws IOException {
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.writeStartObject();
      if (format == Format.BUNDLES) {
        writeBundles(sent, json);
      } else {
        writeMessages(sent, json);
      }
      json.writeEndObject();
    }
  }

  private static void writeMessages(List<SignedMessage> sent, JsonGenerator json)
      throws IOException {
    json.writeArrayFieldStart("messages");
    var encoder = new SignatureEncoder();
    for (SignedMessage message : sent) {
      json.writeStartObject();
      MessageWriter.writeMembers(message, json, encoder);
      MessageWriter.writeBase64("leaf", message.id().leafHash(), json);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void writeBundles(List<SignedMessage> sent, JsonGenerator json)
      throws IOException {
    List<Bundle> bundles = new ArrayList<>();
    List<MessageId> ids = new ArrayList<>(sent.size());
    for (List<SignedMessage> some : Lists.partition(sent, MAX_BUNDLE)) {
      List<SignedMessage> cut =
          List.copyOf(some); // The node cuts one out each time that it is asked.
      cut.forEach(message -> ids.add(message.id()));
      bundles.addAll(Bundle.merge(cut, MAX_BUNDLE));
    }
    Iterator<MessageId> leaves = ids.iterator();
    var roots = new RootTable(bundles);
    roots.write(json);
    json.writeArrayFieldStart("bundles");
    for (Bundle bundle : bundles) {

      json.writeStartObject();
      roots.writeSignature(bundle, json);
      json.writeArrayFieldStart("messages");
      for (int i = 0; i < bundle.messages().size(); i++) {
        json.writeStartObject();
        MessageWriter.writeBase64("leaf", leaves.next().leafHash(), json);
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
