package org.splicesig.internal.value;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.MessageId;
import org.splicesig.SignedMessage;
import org.splicesig.internal.format.Stencil;

/**
 * The one implementation of {@link SignedMessage}. One from a signer may hold a stencil in place of
 * its proof, which is then written by whoever asks for it, instead of being copied for them.
 */
public final class SignedMessageValue extends SignedValue implements SignedMessage {
  private final MessageValue message;
  private final @Nullable Stencil stencil;
  private final int place;

  public SignedMessageValue(String origin, Message message, byte[] signature) {
    this(Ascii.toLowerCase(origin), message, signature, NONE);
  }

  /** Takes an origin that is in lower case, and a signature in parts. */
  public SignedMessageValue(String origin, Message message, byte[] proof, byte[] rootSignature) {
    super(origin, proof, rootSignature);
    this.message = MessageValue.of(requireNonNull(message));
    stencil = null;
    place = 0;
  }

  /** Takes an origin that is in lower case. */
  public SignedMessageValue(String origin, Message message, Stencil stencil, int place) {
    super(origin, NONE, stencil.rootSignature());
    this.message = MessageValue.of(message);
    this.stencil = stencil;
    this.place = place;
  }

  @Override
  public Message message() {
    return message;
  }

  @Override
  public List<Message> messages() {
    return List.of(message);
  }

  @Override
  public int count() {
    return 1;
  }

  @Override
  MessageValue message(int index) {
    return message;
  }

  @Override
  public byte[] proof() {
    return stencil == null ? super.proof() : stencil.writeProof(place);
  }

  @Override
  public byte[] rawSignature() {
    return stencil == null ? super.rawSignature() : stencil.write(place);
  }

  @Override
  public int signatureLength() {
    return stencil == null ? super.signatureLength() : stencil.length();
  }

  @Override
  public MessageId id() {
    try {
      return SingleLeaf.of(this).id();
    } catch (MalformedException e) {
      throw new IllegalStateException("a malformed message has no id: " + e.reason(), e);
    }
  }
}
