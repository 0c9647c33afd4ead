package org.splicesig.internal.value;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Objects;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignedMessage;

/** The one implementation of {@link Bundle}. */
public final class BundleValue extends SignedValue implements Bundle {
  private final List<Message> messages;

  public BundleValue(String origin, List<Message> messages, byte[] signature) {
    this(Ascii.toLowerCase(origin), messages, signature, NONE);
  }

  /** Takes an origin that is in lower case, and a signature in parts. */
  public BundleValue(String origin, List<Message> messages, byte[] proof, byte[] rootSignature) {
    super(origin, proof, rootSignature);
    this.messages = List.copyOf(messages);
  }

  @Override
  public List<Message> messages() {
    return messages;
  }

  @Override
  public int count() {
    return messages.size();
  }

  @Override
  MessageValue message(int index) {
    return MessageValue.of(messages.get(index));
  }

  @Override
  public SignedMessage cut(int index) throws MalformedException {
    Objects.checkIndex(index, messages.size());
    return Cutter.of(this).cut(index);
  }

  @Override
  public List<SignedMessage> split() throws MalformedException {
    return Cutter.of(this).split();
  }
}
