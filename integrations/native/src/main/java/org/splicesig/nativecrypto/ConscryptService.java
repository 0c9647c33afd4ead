package org.splicesig.nativecrypto;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Provider;
import java.util.Optional;
import org.conscrypt.Conscrypt;
import org.splicesig.spi.NativeProvider;

/** Offers Conscrypt, which is BoringSSL, for the algorithms at which it beats BouncyCastle. */
public final class ConscryptService implements NativeProvider {
  /** For {@link java.util.ServiceLoader}. */
  public ConscryptService() {}

  @Override
  public String name() {
    return "Conscrypt";
  }

  // P-384 is slower there than on BouncyCastle. It has no DSA, and no other set of SLH-DSA.
  @Override
  public Optional<String> keyType(String algorithm) {
    return Optional.ofNullable(
        switch (algorithm) {
          case "ed25519" -> "EdDSA";
          case "ecdsa-p256" -> "EC";
          case "ml-dsa-44", "ml-dsa-65", "ml-dsa-87" -> "ML-DSA";
          case "slh-dsa-sha2-128s" -> "SLH-DSA-SHA2-128S";
          default -> algorithm.startsWith("rsa-") ? "RSA" : null;
        });
  }

  // It copies its library to the temporary directory, and deletes the copy whether or not it loads.
  @Override
  public Provider load() {
    // Conscrypt would make the directory, or print a warning and take /tmp instead.
    String temporary = System.getProperty("java.io.tmpdir");
    if (System.getProperty("org.conscrypt.native.workdir") == null
        && !Files.isDirectory(Path.of(temporary))) {
      throw new IllegalStateException("there is no temporary directory " + temporary);
    }
    return Conscrypt.newProvider();
  }
}
