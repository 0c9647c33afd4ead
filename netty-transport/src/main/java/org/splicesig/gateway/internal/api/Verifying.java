package org.splicesig.gateway.internal.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.splicesig.Group;
import org.splicesig.MalformedException;
import org.splicesig.Pending;
import org.splicesig.SignedMessage;
import org.splicesig.Verdict;
import org.splicesig.VerifyQueue;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.gateway.internal.http.Call;
import org.splicesig.gateway.internal.http.Problem;
import org.splicesig.json.MessageReader;
import org.splicesig.json.MessageWriter;

/**
 * Verifies the signed messages of a request. All are submitted before any is forced, so a run of
 * spliced messages costs one root check. A malformed one gets that verdict, and spoils no other.
 */
final class Verifying {
  /** What the lazy verifier holds for a message, and for each byte of its signature. */
  private static final int MESSAGE_BYTES = 2_000;

  private static final int COPIES = 3;

  /** A message to verify, or why the element is not one. */
  sealed interface Element {}

  record Parsed(SignedMessage message) implements Element {}

  private record Unreadable(Verdict verdict) implements Element {}

  /** Returns as much of a message as a route needs, or refuses it. */
  interface Keeper {
    SignedMessage keep(SignedMessage signed) throws MalformedException;
  }

  private final VerifyQueue verifier;

  Verifying(VerifyQueue verifier) {
    this.verifier = verifier;
  }

  Element read(Call call, Token token, JsonParser json, int index, int maxBytes, Keeper keeper)
      throws IOException, MalformedException {
    call.reserve(MESSAGE_BYTES);
    try {
      SignedMessage signed = MessageReader.signed(json, maxBytes);
      Access.requireReach(token, signed.message(), index);
      call.reserve((long) COPIES * signed.signatureLength());
      return new Parsed(keeper.keep(signed));
    } catch (MalformedException e) {
      if (e.tooLarge()) {
        throw e;
      }
      return new Unreadable(new Verdict.Malformed(e.reason()));
    }
  }

  CompletionStage<List<Verdict>> verify(List<Element> elements) {
    Group group = Group.of(new Object());
    List<CompletableFuture<Verdict>> verdicts = new ArrayList<>(elements.size());
    for (Element element : elements) {
      if (element instanceof Parsed parsed) {
        Pending pending =
            verifier
                .trySubmit(parsed.message(), group)
                .orElseThrow(() -> Problem.unavailable("the verifying queue is full"));
        verdicts.add(pending.verdict().toCompletableFuture());
      } else if (element instanceof Unreadable unreadable) {
        verdicts.add(CompletableFuture.completedFuture(unreadable.verdict()));
      }
    }
    return verifier
        .force(group)
        .thenCompose(
            unused -> CompletableFuture.allOf(verdicts.toArray(CompletableFuture<?>[]::new)))
        .thenApply(unused -> Lists.transform(verdicts, CompletableFuture::join));
  }

  static void write(List<Verdict> verdicts, boolean evidence, OutputStream out) throws IOException {
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.writeStartObject();
      json.writeArrayFieldStart("results");
      for (Verdict verdict : verdicts) {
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
