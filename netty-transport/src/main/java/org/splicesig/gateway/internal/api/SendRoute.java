package org.splicesig.gateway.internal.api;

import org.splicesig.Outgoing;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.model.Draft;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.json.JsonObjects;
import org.splicesig.json.JsonStrings;
import org.splicesig.json.MessageMembers;
import org.splicesig.json.MessageWriter;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.Call;
import org.splicesig.netty.internal.http.Problem;
import org.splicesig.netty.internal.http.Reply;

/** {@code POST /v1/messages}. The reply's memory is taken before anything is signed. */
final class SendRoute {
  private static final int DRAFT_BYTES = 400;
  private static final int DESTINATION_BYTES = 100;
  private static final int MAX_ID_BYTES = 255;
  private static final JsonObjects.Members UNKNOWN =
      MessagesBody.refusing("conversation, to, text, data, id");

  private final MessagesBody bodies;
  private final Node node;

  SendRoute(MessagesBody bodies, Node node) {
    this.bodies = bodies;
    this.node = node;
  }

  Application.Handler admit(Token token) {
    node.requireRoomToSend();
    return call ->
        call.read(
            body -> bodies.read(body, (json, index) -> read(call, token, json, index)),
            drafts -> send(call, drafts));
  }

  private final class Members implements JsonObjects.Members {
    final MessageMembers content = new MessageMembers(bodies.maxCarriedBytes());
    @Nullable String conversation;
    @Nullable List<String> to;
    @Nullable String id;

    @Override
    public boolean take(String name, JsonParser json) throws IOException, MalformedException {
      switch (name) {
        case "conversation" -> conversation = JsonStrings.string(name, json, Contexts.MAX_BYTES);
        case "to" -> to = MessagesBody.origins(json);
        case "id" ->
            id =
                json.hasToken(JsonToken.VALUE_NULL)
                    ? null
                    : JsonStrings.string(name, json, MAX_ID_BYTES);
        case "digest" -> throw new MalformedException(MessagesBody.NO_DIGEST);
        default -> {
          return content.take(name, json) || UNKNOWN.take(name, json);
        }
      }
      return true;
    }
  }

  private Draft read(Call call, Token token, JsonParser json, int index)
      throws IOException, MalformedException {
    var members = new Members();
    JsonObjects.read(json, members);
    if (members.conversation == null || members.to == null) {
      throw new MalformedException(
          (members.conversation == null ? "\"conversation\"" : "\"to\"") + " is missing");
    }
    if (members.id != null && members.id.isEmpty()) {
      throw new MalformedException("\"id\" is empty; leave it out, or give each message its own");
    }
    Message message = members.content.message(members.conversation);
    if (!message.context().equals(members.conversation)) {
      throw new MalformedException("the conversation is the context; leave \"context\" out");
    }
    long bytes = MessagesBody.sendable(message);
    Access.requireReach(token, message, index);
    call.reserve(DRAFT_BYTES + bytes + (long) DESTINATION_BYTES * members.to.size());
    // An id belongs to its token. Stores have ids in this form, so it must not change.
    return new Draft(
        message, members.to, members.id == null ? null : token.sha256() + " " + members.id);
  }

  private CompletionStage<Reply> send(Call call, List<Draft> drafts) {
    int rootBytes = SignatureSizes.maxRootSignature(node.keys().signing());
    long bytes = 16;
    for (Draft draft : drafts) {
      bytes +=
          SignatureSizes.maxInJson(rootBytes, draft.to() == null ? Outgoing.MAX_HINTS : draft.to().size())
              + SignatureSizes.maxInJson(draft.message())
              + node.origin().length();
    }
    long expected = bytes;
    call.reserve(expected);
    return node.send(drafts)
        .thenApplyAsync(replies -> reply(call, expected, replies), call.writer(expected));
  }

  /**
   * Repeats bring the signatures of earlier keys, which may be larger than was reserved. A 413
   * would then tell the client that nothing was sent.
   */
  private static Reply reply(Call call, long expected, List<SignedMessage> replies) {
    try {
      return call.reply(expected, out -> write(replies, out));
    } catch (Problem e) {
      throw e.status() == 413
          ? new Problem(
              500,
              "the messages were sent, but their signatures do not fit in memory_bytes; repeat them in smaller requests")
          : e;
    }
  }

  private static void write(List<SignedMessage> replies, OutputStream out) throws IOException {
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.writeStartObject();
      json.writeArrayFieldStart("messages");
      var encoder = new SignatureEncoder();
      for (SignedMessage reply : replies) {
        json.writeStartObject();
        MessageWriter.writeMembers(reply, json, encoder);
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeEndObject();
    }
  }
}
