package org.splicesig;

import java.nio.file.Path;
import java.util.List;
import org.splicesig.internal.keys.KeyFiles;
import org.splicesig.internal.keys.KeyLibraries;

/** What a user gives as the keys of an origin: one public key, or a key document. */
public sealed interface PublicKeyFile {
  /**
   * Reads what {@link VerifyingKey#read} or {@link KeyDocument#parse} does. The file is read once,
   * so it may be a pipe.
   */
  static PublicKeyFile read(Path file) throws KeyFileException {
    KeyLibraries.require();
    return KeyFiles.readPublicKeys(file);
  }

  /** Returns the keys that the file names, revoked ones too. */
  List<VerifyingKey> keys();

  /**
   * Trusts the file's keys for {@code origin}, and revokes those that it calls revoked.
   *
   * @throws KeyFileException if it is the key document of another origin
   */
  void addTo(TrustedKeys trusted, String origin) throws KeyFileException;

  /** One key, which says nothing of its origin. */
  record Single(VerifyingKey key) implements PublicKeyFile {
    @Override
    public List<VerifyingKey> keys() {
      return List.of(key);
    }

    @Override
    public void addTo(TrustedKeys trusted, String origin) {
      trusted.add(origin, key);
    }
  }

  /** A key document. */
  record Document(Path file, KeyDocument document) implements PublicKeyFile {
    @Override
    public List<VerifyingKey> keys() {
      return document.keys().stream().map(KeyDocument.ListedKey::key).toList();
    }

    @Override
    public void addTo(TrustedKeys trusted, String origin) throws KeyFileException {
      try {
        document.addTo(trusted, origin);
      } catch (IllegalArgumentException e) {
        throw new KeyFileException(file, String.valueOf(e.getMessage()), e);
      }
    }
  }
}
