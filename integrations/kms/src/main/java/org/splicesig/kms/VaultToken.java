package org.splicesig.kms;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.splicesig.kms.ServiceFault.Remedy;
import org.splicesig.spi.KeyFileIo;

/** Keeps a token until it is refused. */
final class VaultToken {
  private static final int MAX_LENGTH = 8192;

  interface Fetcher {
    @Nullable String fetch() throws IOException;
  }

  private final Fetcher fetcher;

  @GuardedBy("this")
  private @Nullable String kept;

  VaultToken(Fetcher fetcher) {
    this.fetcher = fetcher;
  }

  static String read(Path file) throws IOException {
    return KeyFileIo.text(KeyFileIo.readStart(file, 4 * MAX_LENGTH));
  }

  synchronized String get() throws ServiceFault {
    if (kept == null) {
      String fetched;
      try {
        fetched = fetcher.fetch();
      } catch (IOException e) {
        throw new ServiceFault(Remedy.NONE, "Vault's token cannot be read: " + e.getMessage());
      }
      String token = fetched == null ? "" : fetched.strip();
      // Java's own refusal of a header would quote it.
      if (token.length() > MAX_LENGTH || !token.matches("[!-~]+")) {
        throw new ServiceFault(
            Remedy.NONE,
            "Vault's token must be one word of 1 to " + MAX_LENGTH + " ASCII characters");
      }
      kept = token;
    }
    return kept;
  }

  synchronized void drop() {
    kept = null;
  }
}
