package org.splicesig.gateway.internal.api;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.federation.model.Contexts;
import org.splicesig.json.JsonObjects;
import org.splicesig.json.JsonStrings;
import org.splicesig.netty.internal.http.Problem;

/** Takes the {@code "conversation"} of a body, and refuses any other member that reaches it. */
final class ConversationMember implements JsonObjects.Members {
  private final String allowed;
  private @Nullable String name;

  /** Takes the names of all the body's members, for an error to list. */
  ConversationMember(String allowed) {
    this.allowed = allowed;
  }

  @Override
  public boolean take(String member, JsonParser json) throws IOException, MalformedException {
    if (!member.equals("conversation")) {
      return MessagesBody.refusing(allowed).take(member, json);
    }
    try {
      name = Contexts.conversation(JsonStrings.string(member, json, Contexts.MAX_BYTES));
    } catch (IllegalArgumentException e) {
      throw new MalformedException("in \"conversation\", " + e.getMessage());
    }
    return true;
  }

  Optional<String> name() {
    return Optional.ofNullable(name);
  }

  String required() {
    return name().orElseThrow(() -> new Problem(400, "\"conversation\" is missing"));
  }
}
