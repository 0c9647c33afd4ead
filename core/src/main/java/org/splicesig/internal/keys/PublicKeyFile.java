package org.splicesig.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;
import org.splicesig.KeyDocument;
import org.splicesig.KeyFileException;
import org.splicesig.MalformedException;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyingKey;

/** What a user gives as the keys of an origin: one public key, or a key document. */
public sealed interface PublicKeyFile {
  /** Reads the file once, so it may be a pipe. */
  static PublicKeyFile read(Path file) throws KeyFileException {
    byte[] bytes = KeyFiles.readStart(file, KeyDocument.MAX_BYTES + 1);
    try {
      String text = KeyContents.text(bytes);
      if (!KeyDocumentReader.resembles(text)) {
        return new Single(KeyContents.of(bytes).publicKey());
      }
      byte[] json = bytes.length > KeyDocument.MAX_BYTES ? bytes : text.getBytes(UTF_8);
      return new Document(file, KeyDocument.parse(json));
    } catch (BadKeyException | MalformedException e) {
      throw new KeyFileException(file, String.valueOf(e.getMessage()), e);
    }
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
