package org.splicesig.gateway.internal.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Set;
import org.splicesig.federation.model.Contexts;

/**
 * A bearer token, without its secret. A secret is 256 random bits, so a slow or salted hash would
 * add nothing.
 *
 * @param sha256 of the secret, in hex
 * @param prefix what its contexts must start with; empty for any
 */
public record Token(String name, String sha256, Set<Scope> scopes, String prefix) {
  public Token {
    if (!name.matches("[A-Za-z0-9][A-Za-z0-9._@-]{0,63}")) {
      throw new IllegalArgumentException(
          "a token's name must be a letter or digit, and up to 63 more of those or . _ @ -");
    }
    if (!sha256.matches("[0-9a-f]{64}")) {
      throw new IllegalArgumentException("a token's hash must be 64 hex digits");
    }
    if (scopes.isEmpty()) {
      throw new IllegalArgumentException("a token needs at least one scope");
    }
    scopes = Sets.immutableEnumSet(scopes);
    prefix = Contexts.conversation(prefix);
  }

  static Token of(String name, String secret, Set<Scope> scopes, String prefix) {
    return new Token(name, hash(secret), scopes, prefix);
  }

  /** The label lets a scanner for leaked secrets tell what it has found. */
  static String newSecret() {
    byte[] random = new byte[32];
    new SecureRandom().nextBytes(random);
    return "splicesig_" + Base64.getUrlEncoder().withoutPadding().encodeToString(random);
  }

  static String hash(String secret) {
    return Hashing.sha256().hashString(secret, UTF_8).toString();
  }

  boolean isNamed(String other) {
    return Ascii.equalsIgnoreCase(name, other);
  }

  /** Returns whether the token reaches {@code context}. */
  public boolean reaches(String context) {
    return context.startsWith(prefix);
  }
}
