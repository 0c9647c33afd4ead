package org.splicesig.federation.trust;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.util.Base64;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.model.Contexts;

/**
 * A key that this origin has or had, and what its other keys have signed about it.
 *
 * @param endorsement by the key before it; null unless it came by rotation
 * @param revocation by the key that was current then; null unless it is revoked
 */
public record OwnKey(
    VerifyingKey publicKey, @Nullable Signature endorsement, @Nullable Signature revocation) {
  /** A signature, in base64, whose message is the key's DER SubjectPublicKeyInfo. */
  public record Signature(String origin, String signature) {
    /** Checks both. */
    public Signature {
      origin = Contexts.origin(origin);
      checkArgument(Base64.getDecoder().decode(signature).length > 0, "the signature is empty");
    }

    static Signature of(SignedMessage signed) {
      return new Signature(signed.origin(), Base64.getEncoder().encodeToString(signed.signature()));
    }
  }

  /** Checks that there is a key. */
  public OwnKey {
    requireNonNull(publicKey);
  }

  Stream<SignedMessage> signed(@Nullable Signature statement, String context) {
    return Stream.ofNullable(statement)
        .map(
            it ->
                SignedMessage.of(
                    it.origin(),
                    Message.of(publicKey.encoded(), context),
                    Base64.getDecoder().decode(it.signature())));
  }
}
