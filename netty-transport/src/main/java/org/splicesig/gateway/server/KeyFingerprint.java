package org.splicesig.gateway.server;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import org.splicesig.VerifyingKey;

/**
 * SHA-256 of a key's DER SubjectPublicKeyInfo. Unlike a key's id, which is its first quarter, it is
 * long enough to vouch for the key.
 *
 * @param hex 64 lower-case hex digits
 */
public record KeyFingerprint(String hex) {
  /** Takes either letter case, with any colons and spaces, and with {@code sha256:} before it. */
  public KeyFingerprint {
    hex = Ascii.toLowerCase(hex).replaceAll("[\\h\\v:]", "").replaceFirst("^sha-?256", "");
    checkArgument(
        hex.matches("[0-9a-f]{64}"),
        "a fingerprint is 64 hex digits, as 'splicesig key list' prints it%s",
        hex.matches("[0-9a-f]{16}") ? "; a key's id is too short to vouch for it" : "");
  }

  /** Returns a key's. */
  public static KeyFingerprint of(VerifyingKey key) {
    return new KeyFingerprint(Hashing.sha256().hashBytes(key.encoded()).toString());
  }

  @Override
  public String toString() {
    return hex;
  }
}
