package org.splicesig.gateway.internal.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.Verdict;
import org.splicesig.gateway.internal.config.Names;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.gateway.internal.federation.Forwarder;
import org.splicesig.gateway.internal.federation.Roster;
import org.splicesig.gateway.internal.http.Application;
import org.splicesig.gateway.internal.http.Body;
import org.splicesig.gateway.internal.http.Call;
import org.splicesig.gateway.internal.http.Problem;
import org.splicesig.gateway.internal.http.Reply;
import org.splicesig.gateway.internal.protocol.Bundles;
import org.splicesig.gateway.internal.server.Federation;
import org.splicesig.gateway.internal.store.Cursor;
import org.splicesig.json.JsonObjects;
import org.splicesig.json.JsonStrings;
import org.splicesig.json.MessageWriter;

/** {@code POST /v1/forward}. Only what is valid is passed on, and with its evidence. */
final class ForwardRoute {
  private static final int RESULT_BYTES = 200;

  /** The results of the longest history, at their longest. */
  private static final int HISTORY_BYTES = Forwarder.MAX_HISTORY * 32;

  private final MessagesBody bodies;
  private final Verifying verifying;
  private final Federation federation;

  ForwardRoute(MessagesBody bodies, Verifying verifying, Federation federation) {
    this.bodies = bodies;
    this.verifying = verifying;
    this.federation = federation;
  }

  Application.Handler admit(Token token) {
    federation.services.requireDisk();
    return call ->
        call.read(body -> read(call, token, body), request -> forward(call, token, request));
  }

  private final class Request implements JsonObjects.Members {
    @Nullable List<String> to;
    @Nullable String conversation;
    Optional<Cursor> after = Optional.empty();
    Optional<List<Verifying.Element>> messages = Optional.empty();

    @Override
    public boolean take(String name, JsonParser json) throws IOException, MalformedException {
      switch (name) {
        case "to" -> to = Destinations.read(json, federation.services.host.roster().origin());
        case "conversation" ->
            conversation = JsonStrings.string(name, json, Names.MAX_CONTEXT_BYTES);
        case "after" -> after = Optional.of(Query.cursor(JsonStrings.string(name, json, 64)));
        default -> {
          return MessagesBody.refusing("to, messages, conversation, after").take(name, json);
        }
      }
      return true;
    }
  }

  private Request read(Call call, Token token, Body body) {
    var request = new Request();
    request.messages = bodies.read(body, (json, index) -> read(call, token, json, index), request);
    return request;
  }

  private Verifying.Element read(Call call, Token token, JsonParser json, int index)
      throws IOException, MalformedException {
    return verifying.read(
        call,
        token,
        json,
        index,
        bodies.maxCarriedBytes(),
        signed -> {
          if (!Bundles.hasBytes(signed.message())) {
            throw new MalformedException(MessagesBody.NO_DIGEST);
          }
          MessagesBody.requireUnreserved(signed.message());
          call.reserve(Bundles.weight(signed.message()));
          return signed;
        });
  }

  private CompletionStage<Reply> forward(Call call, Token token, Request request) {
    List<String> to = request.to;
    String conversation = request.conversation;
    if (to == null || to.isEmpty()) {
      throw new Problem(400, "\"to\" must name one or more peers");
    }
    if (request.messages.isPresent() == (conversation != null)) {
      throw new Problem(400, "give either \"messages\" or \"conversation\"");
    }
    if (conversation == null && request.after.isPresent()) {
      throw new Problem(400, "\"after\" goes with \"conversation\", not with \"messages\"");
    }
    Roster roster = federation.services.host.roster();
    Destinations.require(roster, to, Optional.ofNullable(conversation), "");
    if (conversation != null) {
      Access.requireReach(token, conversation, "");
      return CompletableFuture.supplyAsync(
          () -> history(call, conversation, request.after, to), federation.histories);
    }
    List<Verifying.Element> elements = request.messages.orElseThrow();
    for (int i = 0; i < elements.size(); i++) {
      if (elements.get(i) instanceof Verifying.Parsed parsed) {
        Destinations.require(
            roster, to, Optional.of(parsed.message().message().context()), MessagesBody.at(i));
      }
    }
    return verifying
        .verify(elements)
        .thenApplyAsync(verdicts -> messages(call, verdicts, to), federation.readers);
  }

  private Reply messages(Call call, List<Verdict> verdicts, List<String> to) {
    federation.forwarder.forward(
        verdicts.stream()
            .filter(Verdict::isValid)
            .map(valid -> ((Verdict.Valid) valid).splitEvidence().get(0))
            .toList(),
        to);
    return call.reply(
        RESULT_BYTES * (verdicts.size() + 1L),
        out -> Verifying.write(verdicts, /* evidence= */ false, out));
  }

  private Reply history(Call call, String conversation, Optional<Cursor> after, List<String> to) {
    call.reserve(HISTORY_BYTES);
    Forwarder.History history = federation.forwarder.history(conversation, after, to);
    return call.reply(RESULT_BYTES, out -> write(history, out));
  }

  private static void write(Forwarder.History history, OutputStream out) throws IOException {
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.writeStartObject();
      json.writeArrayFieldStart("results");
      for (Forwarder.Stretch stretch : history.results()) {
        for (int i = 0; i < stretch.messages(); i++) {
          json.writeStartObject();
          json.writeStringField("verdict", stretch.verdict());
          json.writeEndObject();
        }
      }
      json.writeEndArray();
      json.writeStringField("next", history.next().toString());
      json.writeBooleanField("more", history.more());
      json.writeEndObject();
    }
  }
}
