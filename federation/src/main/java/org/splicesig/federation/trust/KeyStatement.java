package org.splicesig.federation.trust;

import static java.util.Objects.requireNonNull;

import java.util.Base64;
import org.splicesig.KeyId;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.VerifyingKey;

/**
 * An endorsement or revocation that came from a peer, and was checked.
 *
 * @param publicKey the key that it is about
 * @param by the key that signed it
 * @param signature in base64
 */
public record KeyStatement(VerifyingKey publicKey, KeyId by, String signature) {
  public KeyStatement {
    requireNonNull(publicKey);
    requireNonNull(by);
    if (Base64.getDecoder().decode(signature).length == 0) {
      throw new IllegalArgumentException("the signature is empty");
    }
  }

  public SignedMessage signed(String origin, String context) {
    return SignedMessage.of(
        origin, Message.of(publicKey.encoded(), context), Base64.getDecoder().decode(signature));
  }
}
