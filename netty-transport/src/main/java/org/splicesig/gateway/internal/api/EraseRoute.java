package org.splicesig.gateway.internal.api;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.MessageId;
import org.splicesig.federation.Conversation;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.Contexts;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.json.JsonObjects;
import org.splicesig.json.JsonStrings;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.Problem;
import org.splicesig.netty.internal.http.Reply;

/** {@code POST /v1/erase}. */
record EraseRoute(MessagesBody bodies, Node node) {
  private static final int MAX_ORIGIN_BYTES = 255;
  private static final int LEAF_BYTES = 32;

  Application.Handler admit(Token token) {
    return call -> {
      var conversation = new ConversationMember("conversation, messages");
      return call.read(
          body -> bodies.read(body, EraseRoute::readId, conversation).orElse(List.of()),
          named -> {
            if (named.isEmpty()) {
              throw new Problem(400, "\"messages\" must name what to erase, by origin and leaf");
            }
            List<MessageId> ids = named.stream().distinct().toList();
            byte[] done = ("{\"erased\":" + ids.size() + "}").getBytes(US_ASCII);
            return Access.conversation(node, token, conversation.required())
                .erase(ids)
                .thenApply(unused -> Reply.of(200, Reply.JSON, done));
          });
    };
  }

  /** Passes over other members, so that a message can be named as a page gave it. */
  private static MessageId readId(JsonParser parser, int index)
      throws IOException, MalformedException {
    if (index == Conversation.MAX_ERASED) {
      throw new Problem(413, "one request erases at most " + index + " messages");
    }
    var id = new Id();
    JsonObjects.read(parser, id);
    if (id.origin == null || id.leaf == null) {
      throw new MalformedException('"' + (id.origin == null ? "origin" : "leaf") + "\" is missing");
    }
    try {
      return MessageId.of(Contexts.origin(id.origin), id.leaf);
    } catch (IllegalArgumentException e) {
      throw new MalformedException(String.valueOf(e.getMessage()));
    }
  }

  private static final class Id implements JsonObjects.Members {
    @Nullable String origin;
    byte @Nullable [] leaf;

    @Override
    public boolean take(String name, JsonParser json) throws IOException, MalformedException {
      switch (name) {
        case "origin" -> origin = JsonStrings.string(name, json, MAX_ORIGIN_BYTES);
        case "leaf" -> leaf = JsonStrings.base64(name, json, LEAF_BYTES);
        default -> {
          return false;
        }
      }
      return true;
    }
  }
}
