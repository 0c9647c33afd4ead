package org.splicesig.internal.value;

import java.util.List;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignedMessage;

/** The one implementation of {@link SignedMessage}. */
public final class SignedMessageValue extends SignedValue implements SignedMessage {
  private final List<Message> messages;

  public SignedMessageValue(String origin, Message message, byte[] signature) {
    super(origin, signature);
    messages = List.of(message);
  }

  @Override
  public Message message() {
    return messages.get(0);
  }

  @Override
  public List<Message> messages() {
    return messages;
  }

  @Override
  public byte[] leafHash() throws MalformedException {
    return Proof.of(this).leafHashes();
  }
}
