package org.splicesig.internal.keys;

import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.ProviderException;
import java.security.PublicKey;
import java.util.concurrent.CompletableFuture;
import org.splicesig.RootSigner;
import org.splicesig.VerifyingKey;

/** Root signatures through any JCA provider. */
public final class ProviderKeys {
  private ProviderKeys() {}

  /** Returns a signer that blocks its caller while {@code provider} signs. */
  public static RootSigner signer(PrivateKey key, VerifyingKey verifyingKey, Provider provider) {
    SignatureScheme scheme = PublicKeys.of(verifyingKey.encoded()).scheme();
    var signing = JcaOperation.signing(scheme, key, provider);
    signing.tryOut();
    return checkpoint -> {
      try {
        return CompletableFuture.completedFuture(signing.sign(checkpoint));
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
    var verifying = JcaOperation.verifying(builtIn.scheme(), key, provider);
    verifying.tryOut();
    return builtIn.verifyingWith(new ProviderCheck(builtIn, verifying));
  }

  private static CheckedPublicKey checked(PublicKey key) {
    byte[] encoded = key.getEncoded();
    if (encoded == null) {
      throw new BadKeyException("the public key has no encoding");
    }
    return PublicKeys.of(encoded);
  }

  private record ProviderCheck(CheckedPublicKey key, JcaOperation verifying)
      implements SignatureCheck {
    @Override
    public boolean verify(byte[] data, byte[] signature) {
      try {
        return verifying.verify(data, signature);
      } catch (GeneralSecurityException | RuntimeException e) {
        // Providers throw alike for a signature that they cannot decode and for a token that is
        // gone. Only the first is a verdict.
        if (key.verifyOnBouncyCastle(data, signature)) {
          throw new ProviderException(provider() + " failed to verify", e);
        }
        return false;
      }
    }

    @Override
    public String provider() {
      return verifying.provider().getName();
    }
  }
}
