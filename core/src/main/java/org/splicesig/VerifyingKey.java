package org.splicesig;

import java.nio.file.Path;
import java.security.Provider;
import java.security.PublicKey;
import org.splicesig.internal.keys.KeyContents;
import org.splicesig.internal.keys.KeyFiles;
import org.splicesig.internal.keys.KeyLibraries;
import org.splicesig.internal.keys.Pem;
import org.splicesig.internal.keys.ProviderKeys;
import org.splicesig.internal.keys.PublicKeys;

/**
 * A public key that checks root signatures. Implementations are immutable and safe for any thread.
 *
 * <p>The static methods here take only sound keys of the types and sizes that format 1 allows.
 * Whichever form a key came in, they give it one canonical {@link #encoded encoding}, and so one
 * {@link #id}; the keys that they return are equal when their encodings are. Unless they are given
 * a provider, the verdict of such a key is BouncyCastle's, also where the native provider (see
 * {@link SigningKey}) does the work.
 *
 * <p>An application may implement this interface, for an algorithm or a device of its own. A method
 * that a later version adds will have a default.
 */
public interface VerifyingKey {
  /**
   * Reads a public key: SubjectPublicKeyInfo, PKCS #1 or an X.509 certificate, in PEM, DER or bare
   * base64; an OpenSSH line; a JWK, or a JWK set or JKS store with one key; or the 32 raw bytes of
   * an Ed25519 key. Text is UTF-8 or UTF-16. Of a chain the first certificate counts. A certificate
   * only carries the key: its dates, names and signature are not checked.
   *
   * @throws KeyFileException unless the file holds exactly one usable public key
   */
  static VerifyingKey read(Path file) throws KeyFileException {
    KeyLibraries.require();
    return KeyFiles.readPublic(file);
  }

  /**
   * Reads the text of a key file.
   *
   * @throws IllegalArgumentException where {@link #read} would refuse the file
   */
  static VerifyingKey parse(String pem) {
    KeyLibraries.require();
    return KeyContents.of(pem).publicKey();
  }

  /**
   * Returns the key with this DER SubjectPublicKeyInfo.
   *
   * @throws IllegalArgumentException if it is damaged, or of a type or size that is not allowed
   */
  static VerifyingKey decode(byte[] subjectPublicKeyInfo) {
    KeyLibraries.require();
    return PublicKeys.decode(subjectPublicKeyInfo);
  }

  /**
   * Returns what {@link #decode} does for the encoding of a JCA key.
   *
   * @throws IllegalArgumentException where {@link #decode} would refuse its encoding
   */
  static VerifyingKey of(PublicKey key) {
    KeyLibraries.require();
    return ProviderKeys.verifyingKey(key);
  }

  /**
   * Returns a key that {@code provider}, which need not be registered, verifies with. Its verdict
   * counts, and may differ from BouncyCastle's on a signature that the key's holder has crafted. If
   * the provider itself fails on a sound signature, {@link #verify} throws {@link
   * java.security.ProviderException} rather than call the signature bad.
   *
   * @throws IllegalArgumentException where {@link #decode} would refuse the key's encoding, or if
   *     the provider lacks the algorithm or refuses the key
   */
  static VerifyingKey of(PublicKey key, Provider provider) {
    KeyLibraries.require();
    return ProviderKeys.verifyingKey(key, provider);
  }

  /** Returns {@code KeyId.ofEncodedKey(encoded())}, without computing it again. */
  KeyId id();

  /**
   * Returns the algorithm's name as {@link Algorithm#toString} spells it, such as {@code
   * ml-dsa-65}. It is not an {@link Algorithm}, because keys can be read that cannot be generated,
   * such as {@code rsa-8192}.
   */
  String algorithm();

  /**
   * Returns what checks this key's signatures, for people to read, as {@link SigningKey#provider}
   * does. Like the first check, this call may load the native provider.
   */
  default String provider() {
    return "custom";
  }

  /** Returns a copy of the DER SubjectPublicKeyInfo. */
  byte[] encoded();

  /**
   * Returns whether the holder of the private key signed exactly {@code data}. A signature that
   * cannot be decoded gives false, not an exception. Neither array is changed or kept.
   */
  boolean verify(byte[] data, byte[] signature);

  /** Returns the key as a {@code PUBLIC KEY} PEM block, each line ending in LF. */
  default String toPem() {
    return Pem.encode("PUBLIC KEY", encoded());
  }

  /**
   * Writes {@link #toPem} to a new file, and syncs the file.
   *
   * @throws KeyFileException if the file exists or cannot be written
   */
  default void write(Path file) throws KeyFileException {
    KeyFiles.writePublic(file, this);
  }
}
