package org.splicesig.gateway.internal.directory;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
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
