package org.splicesig.gateway.internal.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.splicesig.MalformedException;
import org.splicesig.SignedMessage;
import org.splicesig.Verdict;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.json.MessageReader;
import org.splicesig.json.MessageWriter;
import org.splicesig.netty.internal.http.Call;

/**
 * The signed messages of one request. One that cannot be read gets the verdict {@code malformed},
 * and spoils no other.
 */
final class SignedElements {
  /** What the lazy verifier holds for a message, and for each byte of its signature. */
  private static final int MESSAGE_BYTES = 2_000;

  private static final int COPIES = 3;

  /** Returns as much of a message as a route needs, or refuses it. */
  interface Filter {
    SignedMessage keep(SignedMessage signed) throws MalformedException;
  }

  private final Call call;
  private final Token token;
  private final int maxBytes;
  private final Filter filter;
  private final List<SignedMessage> readable = new ArrayList<>();

  /** By index in the request. */
  private final Map<Integer, Verdict> unreadable = new HashMap<>();

  SignedElements(Call call, Token token, int maxBytes, Filter filter) {
    this.call = call;
    this.token = token;
    this.maxBytes = maxBytes;
    this.filter = filter;
  }

  /** Takes the next element, and returns whether it could be read. */
  boolean read(JsonParser json, int index) throws IOException, MalformedException {
    call.reserve(MESSAGE_BYTES);
    try {
      SignedMessage signed = MessageReader.signed(json, maxBytes);
      Access.requireReach(token, signed.message(), index);
      call.reserve((long) COPIES * signed.signatureLength());
      return readable.add(filter.keep(signed));
    } catch (MalformedException e) {
      if (e.tooLarge()) {
        throw e;
      }
      unreadable.put(index, new Verdict.Malformed(e.reason()));
      return false;
    }
  }

  List<SignedMessage> readable() {
    return readable;
  }

  int size() {
    return readable.size() + unreadable.size();
  }

  /** Writes a result for every element, given the verdicts of the {@link #readable} ones. */
  void write(List<Verdict> verdicts, boolean evidence, OutputStream out) throws IOException {
    Iterator<Verdict> rest = verdicts.iterator();
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.writeStartObject();
      json.writeArrayFieldStart("results");
      for (int i = 0; i < size(); i++) {
        Verdict verdict = unreadable.containsKey(i) ? unreadable.get(i) : rest.next();
        json.writeStartObject();
        json.writeStringField("verdict", verdict.name());
        if (!(verdict instanceof Verdict.Valid valid)) {
          json.writeStringField("reason", verdict.reason());
        } else if (evidence) {
          json.writeStringField("key_id", valid.keyId().toString());
          MessageWriter.writeBase64("evidence", valid.evidence().signature(), json);
        }
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeEndObject();
    }
  }
}
