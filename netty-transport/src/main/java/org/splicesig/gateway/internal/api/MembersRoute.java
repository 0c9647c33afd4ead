package org.splicesig.gateway.internal.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.federation.Conversation;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.model.History;
import org.splicesig.federation.model.MemberChange;
import org.splicesig.federation.model.Members;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.json.JsonObjects;
import org.splicesig.json.JsonStrings;
import org.splicesig.json.MessageWriter;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.Call;
import org.splicesig.netty.internal.http.Problem;
import org.splicesig.netty.internal.http.Reply;

/** {@code GET} and {@code POST /v1/members}. */
record MembersRoute(MessagesBody bodies, Node node) {
  private static final int REPLY_BYTES = 1 << 10;
  private static final int ORIGIN_BYTES = 100;
  private static final int MAX_ORIGIN_BYTES = 255;

  Application.Handler get(Token token, HttpRequest head) {
    Conversation conversation = Access.conversation(node, token, new Query(head).conversation());
    return call -> reply(call, conversation, conversation.members());
  }

  Application.Handler change(Token token) {
    return call ->
        call.read(
            body -> {
              var request = new Request();
              bodies.readObject(body, request);
              return request;
            },
            request -> {
              MemberChange change = request.change();
              Conversation conversation =
                  Access.conversation(node, token, request.conversation.required());
              call.reserve(ORIGIN_BYTES * request.origins());
              return reply(call, conversation, conversation.change(change));
            });
  }

  /** The body of a {@code POST}. */
  private static final class Request implements JsonObjects.Members {
    final ConversationMember conversation =
        new ConversationMember("conversation, add, remove, history, relay, via");
    @Nullable List<String> add;
    List<String> remove = List.of();
    boolean history;
    @Nullable Boolean relay;
    @Nullable String via;

    @Override
    public boolean take(String name, JsonParser json) throws IOException, MalformedException {
      try {
        switch (name) {
          case "add" -> add = MessagesBody.origins(json);
          case "remove" -> remove = MessagesBody.origins(json);
          case "history" -> history = flag(name, json);
          case "relay" -> relay = flag(name, json);
          case "via" ->
              via =
                  json.hasToken(JsonToken.VALUE_NULL)
                      ? ""
                      : Contexts.origin(JsonStrings.string(name, json, MAX_ORIGIN_BYTES));
          default -> {
            return conversation.take(name, json);
          }
        }
      } catch (IllegalArgumentException e) {
        throw new MalformedException("in \"" + name + "\", " + e.getMessage());
      }
      return true;
    }

    private static boolean flag(String name, JsonParser json) throws MalformedException {
      if (!json.currentToken().isBoolean()) {
        throw new MalformedException('"' + name + "\" must be true or false");
      }
      return json.hasToken(JsonToken.VALUE_TRUE);
    }

    long origins() {
      return remove.size() + (add == null ? 0L : add.size());
    }

    MemberChange change() {
      if (history && add == null) {
        throw new Problem(400, "\"history\" is for those in \"add\", which is missing");
      }
      try {
        return new MemberChange(add, history ? History.ALL : History.NONE, remove, relay, via);
      } catch (IllegalArgumentException e) {
        throw new Problem(400, String.valueOf(e.getMessage()));
      }
    }
  }

  private static CompletionStage<Reply> reply(
      Call call, Conversation conversation, CompletionStage<Members> members) {
    return members.thenApplyAsync(
        found -> call.reply(REPLY_BYTES, out -> write(conversation.name(), found, out)),
        call.inPlace());
  }

  private static void write(String conversation, Members members, OutputStream out)
      throws IOException {
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.writeStartObject();
      json.writeStringField("conversation", conversation);
      json.writeArrayFieldStart("members");
      for (String origin : members.origins()) {
        json.writeString(origin);
      }
      json.writeEndArray();
      json.writeBooleanField("listed", members.listed());
      json.writeBooleanField("relay", members.relay());
      json.writeStringField("via", members.via().orElse(null));
      json.writeEndObject();
    }
  }
}
