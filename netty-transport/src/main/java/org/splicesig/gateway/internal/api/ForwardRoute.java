package org.splicesig.gateway.internal.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.federation.Conversation;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.ForwardProgress;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.json.JsonObjects;
import org.splicesig.json.JsonStrings;
import org.splicesig.json.MessageWriter;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.Body;
import org.splicesig.netty.internal.http.Call;
import org.splicesig.netty.internal.http.Problem;
import org.splicesig.netty.internal.http.Reply;

/** {@code POST /v1/forward}. Only what is valid is passed on, and with its evidence. */
record ForwardRoute(MessagesBody bodies, Node node) {
  private static final int RESULT_BYTES = 200;

  /** The results of the longest history, at their longest. */
  private static final int HISTORY_BYTES = ForwardProgress.MAX_MESSAGES * 32;

  Application.Handler admit(Token token) {
    Optional<String> trouble = node.health().store();
    if (trouble.isPresent()) {
      throw new FederationException(FederationException.Reason.STORE_FAILING, trouble.get());
    }
    return call -> {
      var request = new Request(call, token);
      return call.read(request::read, request::forward);
    };
  }

  private final class Request implements JsonObjects.Members {
    final Call call;
    final Token token;
    final SignedElements elements;
    List<String> to = List.of();
    @Nullable String conversation;
    @Nullable Cursor after;

    Request(Call call, Token token) {
      this.call = call;
      this.token = token;
      elements =
          new SignedElements(
              call,
              token,
              bodies.maxCarriedBytes(),
              signed -> {
                call.reserve(MessagesBody.sendable(signed.message()));
                return signed;
              });
    }

    /** Returns whether the body has {@code messages}. */
    boolean read(Body body) {
      return bodies.read(body, elements::read, this).isPresent();
    }

    @Override
    public boolean take(String name, JsonParser json) throws IOException, MalformedException {
      switch (name) {
        case "to" -> to = MessagesBody.origins(json);
        case "conversation" -> conversation = JsonStrings.string(name, json, Contexts.MAX_BYTES);
        case "after" -> after = Query.cursor(JsonStrings.string(name, json, 64));
        default -> {
          return MessagesBody.refusing("to, messages, conversation, after").take(name, json);
        }
      }
      return true;
    }

    CompletionStage<Reply> forward(boolean hasMessages) {
      if (to.stream().allMatch(node.origin()::equals)) {
        throw new Problem(400, "\"to\" must name one or more peers");
      }
      if (hasMessages == (conversation != null)) {
        throw new Problem(400, "give either \"messages\" or \"conversation\"");
      }
      if (conversation != null) {
        Conversation past = Access.conversation(node, token, conversation);
        call.reserve(HISTORY_BYTES);
        return past.forward(after == null ? ReadFrom.oldest() : ReadFrom.after(after), to)
            .thenApplyAsync(
                progress -> call.reply(RESULT_BYTES, out -> write(progress, out)), call.inPlace());
      }
      if (after != null) {
        throw new Problem(400, "\"after\" goes with \"conversation\", not with \"messages\"");
      }
      long expected = RESULT_BYTES * (elements.size() + 1L);
      return node.forClient(token.name())
          .forward(elements.readable(), to)
          .thenApplyAsync(
              verdicts ->
                  call.reply(expected, out -> elements.write(verdicts, /* evidence= */ false, out)),
              call.inPlace());
    }
  }

  private static void write(ForwardProgress progress, OutputStream out) throws IOException {
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.writeStartObject();
      json.writeArrayFieldStart("results");
      for (String verdict : progress.verdicts()) {
        json.writeStartObject();
        json.writeStringField("verdict", verdict);
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeStringField("next", progress.next().toString());
      json.writeBooleanField("more", progress.more());
      json.writeEndObject();
    }
  }
}
