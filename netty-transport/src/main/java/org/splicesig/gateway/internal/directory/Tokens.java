package org.splicesig.gateway.internal.directory;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.collect.Sets;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** {@code tokens.json}. */
public record Tokens(List<Token> tokens) {
  public Tokens {
    tokens = List.copyOf(tokens);
  }

  /** Compares the secret's hash with every token's, in a time that depends on none of them. */
  public Optional<Token> find(String secret) {
    byte[] hash = Token.hash(secret).getBytes(US_ASCII);
    Token found = null;
    for (Token token : tokens) {
      if (MessageDigest.isEqual(hash, token.sha256().getBytes(US_ASCII))) {
        found = token;
      }
    }
    return Optional.ofNullable(found);
  }

  /**
   * Gives {@code manage}, which format 1 did not have, to the token that {@code init} made. Tokens
   * are added at the end, so that one is the first, unless it has been removed.
   */
  Tokens fromFormat1() {
    var scopesOfInit = Set.of(Scope.SIGN, Scope.VERIFY, Scope.SEND, Scope.READ, Scope.MONITOR);
    if (tokens.isEmpty()) {
      return this;
    }
    Token first = tokens.get(0);
    if (!first.equals(new Token("admin", first.sha256(), scopesOfInit, ""))) {
      return this;
    }
    var admin =
        new Token("admin", first.sha256(), Sets.union(scopesOfInit, Set.of(Scope.MANAGE)), "");
    return new Tokens(Stream.concat(Stream.of(admin), tokens.stream().skip(1)).toList());
  }

  Tokens with(Token token) {
    if (tokens.stream().anyMatch(other -> other.isNamed(token.name()))) {
      throw new IllegalArgumentException("there is already a token named " + token.name());
    }
    return new Tokens(Stream.concat(tokens.stream(), Stream.of(token)).toList());
  }

  Tokens without(String name) {
    if (tokens.stream().noneMatch(token -> token.isNamed(name))) {
      throw new IllegalArgumentException("there is no token named " + name);
    }
    return new Tokens(tokens.stream().filter(token -> !token.isNamed(name)).toList());
  }
}
