package org.splicesig.internal.keys;

import com.google.common.base.Suppliers;
import java.security.GeneralSecurityException;
import java.util.function.Supplier;
import org.splicesig.internal.keys.NativeKeys.Handover;

/**
 * Gives BouncyCastle's verdict, sooner where it can. A native provider accepts only what
 * BouncyCastle does, but refuses a little more, so its yes stands and its no is checked again.
 *
 * <p>A forgery would thus cost two checks. So after one, BouncyCastle alone is asked until a
 * signature passes, and a flood of forgeries costs what it would with no native provider.
 */
final class NativeCheck implements SignatureCheck {
  private final SignatureCheck bouncyCastle;
  private final Supplier<Handover> handover;

  // Either value gives the same verdict, so a race costs only time.
  private volatile boolean lastWasForged;

  NativeCheck(SignatureCheck bouncyCastle, Supplier<Handover> handover) {
    this.bouncyCastle = bouncyCastle;
    this.handover = Suppliers.memoize(handover::get);
  }

  @Override
  public boolean verify(byte[] data, byte[] signature) {
    if (!lastWasForged && passesNatively(data, signature)) {
      return true;
    }
    boolean valid = bouncyCastle.verify(data, signature);
    lastWasForged = !valid;
    return valid;
  }

  private boolean passesNatively(byte[] data, byte[] signature) {
    NativeOperation operation = handover.get().operation();
    try {
      return operation != null && operation.verify(data, signature);
    } catch (GeneralSecurityException | RuntimeException undecided) {
      return false;
    }
  }

  @Override
  public String provider() {
    return handover.get().provider();
  }
}
