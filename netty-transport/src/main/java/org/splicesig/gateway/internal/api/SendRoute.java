package org.splicesig.gateway.internal.api;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.model.Draft;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.json.JsonObjects;
import org.splicesig.json.JsonStrings;
import org.splicesig.json.MessageMembers;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.Call;
import org.splicesig.netty.internal.http.Problem;
import org.splicesig.netty.internal.http.Reply;
import org.splicesig.splice.SigningMode;

/** {@code POST /v1/messages}. The reply's memory is taken before anything is signed. */
final class SendRoute {
  private static final int DRAFT_BYTES = 400;
  private static final int DESTINATION_BYTES = 100;
  private static final int MAX_ID_BYTES = 255;
  private static final JsonObjects.Members UNKNOWN =
      MessagesBody.refusing("conversation, to, text, data, id");

  private final MessagesBody bodies;
  private final Node node;
  private final SendReplies replies;

  SendRoute(MessagesBody bodies, Node node, SigningMode mode) {
    replies = new SendReplies(node.origin(), mode);
    this.bodies = bodies;
    this.node = node;
  }

  Application.Handler admit(Token token, Format format) {
    Node client = node.forClient(token.name());
    client.requireRoomToSend();
    return call ->
        call.read(
            body -> bodies.read(body, (json, index) -> read(call, token, json, index)),
            drafts -> send(call, client, drafts, format));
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
    if (members.conversation == null) {
      throw new MalformedException("\"conversation\" is missing");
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
    long destinations = members.to == null ? 0 : members.to.size();
    call.reserve(DRAFT_BYTES + bytes + DESTINATION_BYTES * destinations);
    // An id belongs to its token. Stores have ids in this form, so it must not change.
    return new Draft(
        message, members.to, members.id == null ? null : token.sha256() + " " + members.id);
  }

  private CompletionStage<Reply> send(Call call, Node client, List<Draft> drafts, Format format) {
    long expected = replies.maxBytes(drafts, format, client.keys().signing());
    call.reserve(expected);
    return client
        .send(drafts)
        .thenApplyAsync(
            sent -> reply(call, expected, out -> SendReplies.write(sent, format, out)),
            call.writer(expected));
  }

  /**
   * Repeats bring the signatures of earlier keys, which may be larger than was reserved. A 413
   * would then tell the client that nothing was sent.
   */
  private static Reply reply(Call call, long expected, Call.Writer writer) {
    try {
      return call.reply(expected, writer);
    } catch (Problem e) {
      throw e.status() == 413
          ? new Problem(
              500,
              "the messages were sent, but their signatures do not fit in memory_bytes; repeat them in smaller requests")
          : e;
    }
  }
}
