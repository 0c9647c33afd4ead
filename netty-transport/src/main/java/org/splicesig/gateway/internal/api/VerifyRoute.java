package org.splicesig.gateway.internal.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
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
import org.splicesig.gateway.internal.http.Application;
import org.splicesig.gateway.internal.http.Call;
import org.splicesig.gateway.internal.http.Problem;
import org.splicesig.gateway.internal.http.Reply;
import org.splicesig.internal.json.MessageReader;
import org.splicesig.internal.json.MessageWriter;

/**
 * {@code POST /v1/verify}. A request's messages are all submitted before any is forced, so a run of
 * spliced messages costs one root check. A malformed message gets that verdict, and spoils no
 * other.
 */
final class VerifyRoute {
  /** What the lazy verifier holds for a message, and for each byte of its signature. */
  private static final int MESSAGE_BYTES = 2_000;

  private static final int COPIES = 3;
  private static final int RESULT_BYTES = 200;

  /** A message to verify, or why the element is not one. */
  private sealed interface Element {}

  private record Parsed(SignedMessage message) implements Element {}

  private record Unreadable(Verdict verdict) implements Element {}

  private final MessagesBody bodies;
  private final VerifyQueue verifier;

  VerifyRoute(MessagesBody bodies, VerifyQueue verifier) {
    this.bodies = bodies;
    this.verifier = verifier;
  }

  Application.Handler admit(Token token) {
    return call ->
        call.read(
            body -> bodies.read(body, (json, index) -> read(call, token, json, index)),
            elements -> verify(call, elements));
  }

  private Element read(Call call, Token token, JsonParser json, int index)
      throws IOException, MalformedException {
    call.reserve(MESSAGE_BYTES);
    SignedMessage signed;
    try {
      signed = MessageReader.signed(json, bodies.maxMessageBytes());
    } catch (MalformedException e) {
      if (MessagesBody.isTooLarge(e)) {
        throw e;
      }
      return new Unreadable(new Verdict.Malformed(e.reason()));
    }
    Access.requireReach(token, signed.message(), index);
    call.reserve((long) COPIES * signed.signatureLength());
    return new Parsed(
        SignedMessage.of(signed.origin(), signed.message().withoutBytes(), signed.signature()));
  }

  private CompletionStage<Reply> verify(Call call, List<Element> elements) {
    Group group = Group.of(new Object());
    List<CompletableFuture<Verdict>> verdicts = new ArrayList<>(elements.size());
    long bytes = RESULT_BYTES;
    for (Element element : elements) {
      bytes += RESULT_BYTES;
      if (element instanceof Parsed parsed) {
        bytes += parsed.message().signatureLength() * 4L / 3;
        Pending pending =
            verifier
                .trySubmit(parsed.message(), group)
                .orElseThrow(() -> Problem.unavailable("the verifying queue is full"));
        verdicts.add(pending.verdict().toCompletableFuture());
      } else if (element instanceof Unreadable unreadable) {
        verdicts.add(CompletableFuture.completedFuture(unreadable.verdict()));
      }
    }
    long expected = bytes;
    return verifier
        .force(group)
        .thenCompose(
            unused -> CompletableFuture.allOf(verdicts.toArray(CompletableFuture<?>[]::new)))
        .thenApplyAsync(
            unused -> call.reply(expected, out -> write(verdicts, out)), call.writer(expected));
  }

  private static void write(List<CompletableFuture<Verdict>> verdicts, OutputStream out)
      throws IOException {
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.writeStartObject();
      json.writeArrayFieldStart("results");
      for (CompletableFuture<Verdict> settled : verdicts) {
        Verdict verdict = settled.join();
        json.writeStartObject();
        json.writeStringField("verdict", verdict.name());
        if (verdict instanceof Verdict.Valid valid) {
          json.writeStringField("key_id", valid.keyId().toString());
          MessageWriter.writeBase64("evidence", valid.evidence().signature(), json);
        } else {
          json.writeStringField("reason", verdict.reason());
        }
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeEndObject();
    }
  }
}
