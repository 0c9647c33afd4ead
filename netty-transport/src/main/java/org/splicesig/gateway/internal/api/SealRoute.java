package org.splicesig.gateway.internal.api;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Optional;
import org.splicesig.federation.Node;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.Body;
import org.splicesig.netty.internal.http.Reply;

/** {@code POST /v1/seal}. */
record SealRoute(MessagesBody bodies, Node node) {
  private static final byte[] DONE = "{\"sealed\":true}".getBytes(US_ASCII);

  Application.Handler admit(Token token) {
    return call ->
        call.read(
            this::conversation,
            name ->
                name.map(it -> Access.conversation(node, token, it).seal())
                    .orElseGet(() -> node.forClient(token.name()).seal())
                    .thenApply(unused -> Reply.of(200, Reply.JSON, DONE)));
  }

  /** No body is the same as an empty object. */
  private Optional<String> conversation(Body body) {
    var member = new ConversationMember("conversation");
    if (body.length() > 0) {
      bodies.readObject(body, member);
    }
    return member.name();
  }
}
