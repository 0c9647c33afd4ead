package org.splicesig.federation.internal.link.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Ascii;
import com.google.protobuf.ByteString;
import java.util.HexFormat;
import java.util.List;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.Verdict;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.model.Contexts;

/**
 * What both sides sign. The two nonces stop a replay, the role a reflection, and the two origins
 * the use of a proof at another node than the one that it was made for.
 */
record Handshake(String dialler, String dialled, ByteString diallerNonce, ByteString dialledNonce) {
  enum Role {
    DIALLER,
    DIALLED
  }

  Message message(Role role) {
    HexFormat hex = HexFormat.of();
    String lines =
        String.join(
            "\n",
            Ascii.toLowerCase(role.name()),
            dialler,
            dialled,
            hex.formatHex(diallerNonce.toByteArray()),
            hex.formatHex(dialledNonce.toByteArray()));
    return Message.of((lines + "\n").getBytes(US_ASCII), Contexts.RESERVED + "link");
  }

  Frame.Proof prove(Role role, Credentials own, ByteString lastId, List<KeyId> trusted)
      throws LinkException {
    ByteString signature = own.sign(message(role));
    // Asked for second, so that it holds the key that signed even if that has just changed.
    return new Frame.Proof(
        signature, own.document(own.origin()), lastId, trusted, /* knowsSeals= */ true);
  }

  /**
   * Returns the key with which the other side, in {@code role}, has proved its origin. It may be
   * retired.
   */
  KeyId check(Role role, Credentials own, Frame.Proof proof) throws LinkException {
    String origin = role == Role.DIALLER ? dialler : dialled;
    if (!proof.keys().origin().equals(origin)) {
      throw new LinkException("the key document is not that of " + origin);
    }
    try {
      own.learn(proof.keys());
    } catch (MalformedException e) {
      throw new LinkException("the key document of " + origin + " is refused: " + e.reason());
    }
    Verdict verdict =
        own.verify(SignedMessage.of(origin, message(role), proof.signature().toByteArray()));
    if (!(verdict instanceof Verdict.Valid valid)) {
      throw new LinkException(origin + " is not proven: " + verdict.reason());
    }
    return valid.keyId();
  }
}
