package org.splicesig.gateway.internal.config;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.netty.internal.files.TextFiles;

/** Where the private key is kept. */
public sealed interface KeySource
    permits KeySource.InFile, KeySource.InToken, KeySource.BehindCommand, InAwsKms, InVault {
  /** Returns the {@code type} setting. */
  String type();

  /**
   * Returns the key that belongs to {@code publicKey}. For one in a token or behind a command, only
   * its first signature will show that it does.
   */
  SigningKey open(VerifyingKey publicKey, Map<String, String> environment) throws IOException;

  /** A key file. */
  record InFile(Path file, Optional<Path> passwordFile) implements KeySource {
    @Override
    public String type() {
      return "file";
    }

    @Override
    public SigningKey open(VerifyingKey publicKey, Map<String, String> environment)
        throws IOException {
      char[] password = secret(passwordFile, environment.get("SPLICESIG_KEY_PASSWORD"));
      SigningKey key = SigningKey.read(file, () -> password);
      if (!key.verifyingKey().equals(publicKey)) {
        throw new IOException(
            "%s does not match signing.pub: it holds key %s, not %s"
                .formatted(file, key.verifyingKey().id(), publicKey.id()));
      }
      return key;
    }
  }

  /** A PKCS #11 token. */
  record InToken(Path library, OptionalInt slot, String label, Optional<Path> pinFile)
      implements KeySource {
    @Override
    public String type() {
      return "pkcs11";
    }

    @Override
    public SigningKey open(VerifyingKey publicKey, Map<String, String> environment)
        throws IOException {
      char[] pin = secret(pinFile, environment.get("SPLICESIG_KEY_PIN"));
      try {
        return SigningKey.pkcs11(library, slot, label, () -> pin, publicKey);
      } catch (IllegalArgumentException e) {
        throw new IOException("the PKCS #11 key cannot be used: " + e.getMessage(), e);
      }
    }
  }

  /** A program that signs. */
  record BehindCommand(List<String> command) implements KeySource {
    @Override
    public String type() {
      return "command";
    }

    @Override
    public SigningKey open(VerifyingKey publicKey, Map<String, String> environment) {
      return SigningKey.command(command, publicKey);
    }
  }

  /** Returns the first line of the file if there is one, or else the variable. */
  private static char @Nullable [] secret(Optional<Path> file, @Nullable String variable)
      throws IOException {
    if (file.isPresent()) {
      return TextFiles.read(file.get()).lines().findFirst().orElse("").toCharArray();
    }
    return variable == null ? null : variable.toCharArray();
  }
}
