package org.splicesig.gateway.internal.api;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.splicesig.Message;
import org.splicesig.federation.Conversation;
import org.splicesig.federation.Node;
import org.splicesig.gateway.internal.directory.Scope;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.gateway.internal.directory.Tokens;
import org.splicesig.netty.internal.http.Problem;

/** Bearer tokens, as RFC 6750 has them. */
final class Access {
  private static final String SCHEME = "Bearer ";

  private final Supplier<Tokens> tokens;

  Access(Supplier<Tokens> tokens) {
    this.tokens = tokens;
  }

  /** Returns the request's token, or throws a 401 or 403. */
  Token require(HttpRequest head, Scope scope) {
    Token token = require(head);
    if (!token.scopes().contains(scope)) {
      throw challenge(
          403, "the token lacks the scope " + scope, "Bearer error=\"insufficient_scope\"");
    }
    return token;
  }

  /** Returns the request's token, whatever its scopes, or throws a 401. */
  Token require(HttpRequest head) {
    String secret =
        secret(head)
            .orElseThrow(
                () ->
                    challenge(
                        401,
                        "this route needs the header Authorization: Bearer <token>",
                        "Bearer"));
    return tokens
        .get()
        .find(secret)
        .orElseThrow(
            () -> challenge(401, "the token is not known", "Bearer error=\"invalid_token\""));
  }

  /** Returns the request's token, if it has one that is known. */
  Optional<Token> find(HttpRequest head) {
    return secret(head).flatMap(tokens.get()::find);
  }

  private static Optional<String> secret(HttpRequest head) {
    String header = head.headers().get(HttpHeaderNames.AUTHORIZATION, "");
    return header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        ? Optional.of(header.substring(SCHEME.length()).strip())
        : Optional.empty();
  }

  /** Returns a conversation as {@code token}'s client uses it, or throws a 403. */
  static Conversation conversation(Node node, Token token, String name) {
    requireReach(token, name, "");
    return node.forClient(token.name()).conversation(name);
  }

  /** Throws a 403 unless {@code token} reaches the context of the message at {@code index}. */
  static void requireReach(Token token, Message message, int index) {
    if (!token.reaches(message.context())) {
      requireReach(token, message.context(), MessagesBody.at(index));
    }
  }

  static void requireReach(Token token, String context, String where) {
    if (!token.reaches(context)) {
      throw new Problem(
          403, where + "the token reaches only contexts that start with \"" + token.prefix() + '"');
    }
  }

  private static Problem challenge(int status, String detail, String challenge) {
    return new Problem(status, detail, Map.of("www-authenticate", challenge));
  }
}
