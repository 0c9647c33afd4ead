package org.splicesig.internal.keys;

import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.ProviderException;
import java.security.PublicKey;
import java.security.Signature;
import java.util.concurrent.CompletableFuture;
import org.splicesig.RootSigner;
import org.splicesig.VerifyingKey;

/** Root signatures through any JCA provider. */
public final class ProviderKeys {
  private ProviderKeys() {}

  /** Returns a signer that blocks its caller while {@code provider} signs. */
  public static RootSigner signer(PrivateKey key, VerifyingKey verifyingKey, Provider provider) {
    Scheme scheme = PublicKeys.of(verifyingKey.encoded()).scheme();
    Operation signing = new Operation(scheme, provider, signature -> signature.initSign(key));
    signing.tryOut();
    return checkpoint -> {
      try {
        return CompletableFuture.completedFuture(signing.start(checkpoint).sign());
      } catch (GeneralSecurityException | RuntimeException e) {
        return CompletableFuture.failedFuture(e);
      }
    };
  }

  /** Implements {@link VerifyingKey#of(PublicKey)}. */
  public static VerifyingKey verifyingKey(PublicKey key) {
    return checked(key);
  }

  /** Implements {@link VerifyingKey#of(PublicKey, Provider)}. */
  public static VerifyingKey verifyingKey(PublicKey key, Provider provider) {
    CheckedPublicKey builtIn = checked(key);
    Operation verifying =
        new Operation(builtIn.scheme(), provider, signature -> signature.initVerify(key));
    verifying.tryOut();
    return builtIn.verifyingWith(
        (data, signature) -> {
          try {
            return verifying.start(data).verify(signature);
          } catch (GeneralSecurityException | RuntimeException e) {
            // Providers throw alike for a signature that they cannot decode and for a token that
            // is gone. Only the first is a verdict.
            if (builtIn.verify(data, signature)) {
              throw new ProviderException(provider.getName() + " failed to verify", e);
            }
            return false;
          }
        });
  }

  private static CheckedPublicKey checked(PublicKey key) {
    byte[] encoded = key.getEncoded();
    if (encoded == null) {
      throw new BadKeyException("the public key has no encoding");
    }
    return PublicKeys.of(encoded);
  }

  private interface Initializer {
    void init(Signature signature) throws InvalidKeyException;
  }

  /** Each call gets a new {@link Signature}, as one is neither thread-safe nor fit for a retry. */
  private record Operation(Scheme scheme, Provider provider, Initializer initializer) {
    Signature start(byte[] data) throws GeneralSecurityException {
      Signature signature = initialized();
      signature.update(data);
      return signature;
    }

    void tryOut() {
      try {
        initialized();
      } catch (NoSuchAlgorithmException e) {
        throw new BadKeyException(
            "provider %s does not offer %s".formatted(provider.getName(), scheme.jcaName()), e);
      } catch (InvalidKeyException e) {
        throw new BadKeyException(
            "provider %s cannot use this key for %s"
                .formatted(provider.getName(), scheme.jcaName()),
            e);
      }
    }

    private Signature initialized() throws NoSuchAlgorithmException, InvalidKeyException {
      Signature signature = Signature.getInstance(scheme.jcaName(), provider);
      initializer.init(signature);
      return signature;
    }
  }
}
