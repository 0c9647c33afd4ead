package org.splicesig.internal.value;

import com.google.common.base.Ascii;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.splicesig.Inspection;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.Signed;

/** What a signed message and a bundle have in common. */
public abstract sealed class SignedValue permits SignedMessageValue, BundleValue {
  private final String origin;
  private final byte[] signature;

  SignedValue(String origin, byte[] signature) {
    this.origin = Ascii.toLowerCase(origin);
    this.signature = signature;
  }

  public static SignedValue of(Signed signed) {
    return (SignedValue) signed;
  }

  public abstract List<Message> messages();

  public final String origin() {
    return origin;
  }

  public final byte[] signature() {
    return signature.clone();
  }

  /** Returns the signature itself. */
  public final byte[] rawSignature() {
    return signature;
  }

  public final int signatureLength() {
    return signature.length;
  }

  public final Inspection inspect() throws MalformedException {
    return Proof.of(this);
  }

  /** Returns about how much memory this holds. */
  public final long weight() {
    long weight = 96 + 2L * origin.length() + signature.length;
    List<Message> messages = messages();
    for (int i = 0; i < messages.size(); i++) {
      weight += MessageValue.of(messages.get(i)).weight();
    }
    return weight;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof SignedValue that
        && getClass() == that.getClass()
        && origin.equals(that.origin)
        && Arrays.equals(signature, that.signature)
        && messages().equals(that.messages());
  }

  @Override
  public final int hashCode() {
    return Objects.hash(origin, Arrays.hashCode(signature), messages());
  }

  @Override
  public final String toString() {
    return "Signed["
        + messages().size()
        + " messages, "
        + signature.length
        + " bytes of signature]";
  }
}
