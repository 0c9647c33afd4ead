package org.splicesig.internal.keys;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.ProviderException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.RootSigner;
import org.splicesig.SigningException;
import org.splicesig.VerifyingKey;

/**
 * Root signatures from a PKCS #11 token, through SunPKCS11.
 *
 * <p>When a signature fails, the same call logs in and finds the key again, which mends a logout or
 * a stale handle. SunPKCS11 keeps a dead session in its pool for ever, so if that fails too, the
 * call releases the provider and starts over with a new one.
 */
public final class TokenKey implements RootSigner {
  private static final Set<SignatureScheme> SCHEMES =
      EnumSet.of(SignatureScheme.ECDSA_P256, SignatureScheme.ECDSA_P384, SignatureScheme.RSA);

  private final TokenSlot slot;
  private final String label;
  private final char @Nullable [] pin;
  private final VerifyingKey verifyingKey;

  // Signing takes no lock, so that a call which hangs in the token does not hold up the next.
  private volatile @Nullable RootSigner connected;

  // One login at a time, or two calls could each spend a try on the same wrong PIN.
  private final ReentrantLock connecting = new ReentrantLock();
  private @Nullable TokenProvider provider;
  private @Nullable String pinRefusal;
  // Whether the last search for the key reached the token, so that new sessions would not help.
  private boolean answered;
  private long openedAt;
  private volatile long reopenAfterNanos;

  /** Implements {@code SigningKey.pkcs11}. */
  public TokenKey(
      Path library,
      OptionalInt slot,
      String label,
      Supplier<char @Nullable []> pin,
      VerifyingKey verifyingKey) {
    if (!SCHEMES.contains(PublicKeys.of(verifyingKey.encoded()).scheme())) {
      throw new BadKeyException(
          "a key in a PKCS #11 token signs with ECDSA and RSA, not with "
              + verifyingKey.algorithm()
              + "; reach such a key through a command");
    }
    this.slot = new TokenSlot(library, slot);
    this.label = label;
    this.verifyingKey = verifyingKey;
    char[] given = pin.get();
    this.pin = given == null ? null : given.clone();
  }

  @Override
  public CompletionStage<byte[]> sign(byte[] checkpoint) {
    RootSigner signer = connected;
    try {
      CompletableFuture<byte[]> signature =
          signer == null ? null : signer.sign(checkpoint).toCompletableFuture();
      if (signature == null || signature.isCompletedExceptionally()) {
        signature = connect().sign(checkpoint).toCompletableFuture();
      }
      return signature.handle(this::outcome);
    } catch (SigningException e) {
      return CompletableFuture.failedFuture(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return CompletableFuture.failedFuture(e);
    }
  }

  private byte[] outcome(byte[] signature, @Nullable Throwable failure) {
    if (failure != null) {
      throw failed(failure);
    }
    reopenAfterNanos = 0;
    return signature;
  }

  private RootSigner connect() throws InterruptedException {
    connecting.lockInterruptibly();
    try {
      connected = null;
      RootSigner signer = reconnect();
      connected = signer;
      return signer;
    } finally {
      connecting.unlock();
    }
  }

  private RootSigner reconnect() {
    if (provider != null && pinRefusal == null) {
      try {
        return findKey(provider.jca());
      } catch (SigningException e) {
        if (answered || System.nanoTime() - openedAt < reopenAfterNanos) {
          throw e;
        }
      }
      // First, while the handles of the dead sessions cannot be those of new ones.
      provider.release();
      provider = null;
    }
    if (pinRefusal != null) {
      throw new SigningException(pinRefusal, null);
    }
    provider = slot.open();
    // A token that needs no login keeps released sessions, so retries come ever more rarely.
    openedAt = System.nanoTime();
    reopenAfterNanos =
        Math.min(Math.max(SECONDS.toNanos(1), 2 * reopenAfterNanos), HOURS.toNanos(1));
    return findKey(provider.jca());
  }

  private RootSigner findKey(Provider token) {
    answered = false;
    // The provider of a removable token has no services while the token is out.
    if (token.getService("KeyStore", "PKCS11") == null) {
      throw new SigningException(slot.noToken(), null);
    }
    try {
      KeyStore store = KeyStore.getInstance("PKCS11", token);
      store.load(null, pin);
      Key found = store.getKey(label, null);
      answered = true;
      if (found instanceof PrivateKey key) {
        return ProviderKeys.signer(key, verifyingKey, token);
      }
      throw noKey(Collections.list(store.aliases()));
    } catch (BadKeyException e) {
      throw new SigningException(
          FailureText.oneLine(
              "the key '%s' in %s does not match the public key, or cannot sign as %s (%s)"
                  .formatted(label, slot, verifyingKey.algorithm(), FailureText.root(e))),
          e);
    } catch (GeneralSecurityException | IOException | ProviderException e) {
      String cause = FailureText.root(e);
      if (cause.startsWith("CKR_PIN_")) {
        answered = true;
        pinRefusal =
            "the token in %s refused the PIN (%s); it is not tried again, as that could lock the token"
                .formatted(slot, cause);
        throw new SigningException(pinRefusal, e);
      }
      if (pin == null && cause.startsWith("no password provided")) {
        answered = true;
        throw new SigningException("the token in " + slot + " needs a PIN", e);
      }
      throw failed(e);
    }
  }

  // SunPKCS11 hides a key that has no certificate, so the two causes look alike.
  private SigningException noKey(List<String> labels) {
    Collections.sort(labels);
    String found =
        labels.isEmpty() ? "none" : Ascii.truncate(String.join(", ", labels), 200, "...");
    return new SigningException(
        FailureText.oneLine(
            "the token in %s has no key '%s', or no certificate with that label and the key's id; found: %s"
                .formatted(slot, label, found)),
        null);
  }

  private SigningException failed(Throwable failure) {
    return new SigningException(
        "the token in " + slot + " failed (" + FailureText.root(failure) + ")", failure);
  }
}
