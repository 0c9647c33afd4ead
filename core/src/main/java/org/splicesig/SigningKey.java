package org.splicesig;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.SecureRandom;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.internal.keys.CommandKey;
import org.splicesig.internal.keys.InMemoryKey;
import org.splicesig.internal.keys.KeyContents;
import org.splicesig.internal.keys.KeyFiles;
import org.splicesig.internal.keys.KeyGenerator;
import org.splicesig.internal.keys.KeyLibraries;
import org.splicesig.internal.keys.ProviderKeys;
import org.splicesig.internal.keys.RawEcdsa;
import org.splicesig.internal.keys.TokenKey;

/**
 * A private key, wherever it is kept, with the public key that belongs to it. Safe for any thread,
 * if the {@link RootSigner} or provider that it was made with is.
 *
 * <p>A key that was generated, read or parsed signs on BouncyCastle, or on the native provider if
 * {@code splicesig-native} is on the class path or module path, loads, and is faster for that key.
 * The system property {@code splicesig.native=false} keeps every key on BouncyCastle.
 */
public final class SigningKey {
  private final RootSigner signer;
  private final VerifyingKey verifyingKey;
  private final Supplier<String> provider;
  private final @Nullable InMemoryKey held;

  private SigningKey(RootSigner signer, VerifyingKey verifyingKey, String provider) {
    this.signer = RawEcdsa.acceptedFrom(requireNonNull(signer), verifyingKey);
    this.verifyingKey = requireNonNull(verifyingKey);
    this.provider = () -> provider;
    this.held = null;
  }

  private SigningKey(InMemoryKey key) {
    this.signer = key;
    this.verifyingKey = key.verifyingKey();
    this.provider = key::provider;
    this.held = key;
  }

  /** Returns a new key. */
  public static SigningKey generate(Algorithm algorithm) {
    KeyLibraries.require();
    return new SigningKey(KeyGenerator.generate(algorithm, new SecureRandom()));
  }

  /**
   * Returns a new key that takes all its randomness, for signing too, from {@code random}. A seeded
   * source therefore repeats the key and its signatures, which suits tests and nothing else. Both
   * halves of such a key stay on BouncyCastle, since a native provider has randomness of its own.
   */
  public static SigningKey generate(Algorithm algorithm, SecureRandom random) {
    KeyLibraries.require();
    return new SigningKey(
        KeyGenerator.generate(algorithm, requireNonNull(random)).onBouncyCastle());
  }

  /**
   * Reads a private key that is not encrypted, as {@link #read(Path, Supplier)} does.
   *
   * @throws KeyFileException unless the file holds exactly one usable key, unencrypted
   */
  public static SigningKey read(Path file) throws KeyFileException {
    return read(file, () -> null);
  }

  /**
   * Reads a private key: PKCS #8, PKCS #1, SEC 1 or traditional DSA, in PEM, DER or bare base64;
   * OpenSSH; a JWK, or a JWK set or JKS store with one key; or an Ed25519 seed followed by its
   * public key. A seed alone is refused, since it looks like a public key. Text is UTF-8 or UTF-16.
   * The file may also hold text, curve parameters, and the key's own public key or certificates.
   *
   * @param password asked once, and only if the key is encrypted; null means that there is none.
   *     The array is neither changed nor kept.
   * @throws KeyFileException unless the file holds exactly one usable key, and the password opens
   *     it
   */
  public static SigningKey read(Path file, Supplier<char @Nullable []> password)
      throws KeyFileException {
    KeyLibraries.require();
    return new SigningKey(KeyFiles.readPrivate(file, requireNonNull(password)));
  }

  /**
   * Reads the text of a key file that is not encrypted.
   *
   * @throws IllegalArgumentException where {@link #read(Path)} would refuse the file
   */
  public static SigningKey parse(String pem) {
    return parse(pem, () -> null);
  }

  /**
   * Reads the text of a key file.
   *
   * @throws IllegalArgumentException where {@link #read(Path, Supplier)} would refuse the file
   */
  public static SigningKey parse(String pem, Supplier<char @Nullable []> password) {
    KeyLibraries.require();
    return new SigningKey(KeyContents.of(pem).privateKey(requireNonNull(password)));
  }

  /**
   * Returns a key that is kept elsewhere, such as in a cloud KMS, and reached by {@code signer}.
   * Nothing is signed here. A queue checks a test signature when it starts, and each later one.
   */
  public static SigningKey of(RootSigner signer, VerifyingKey verifyingKey) {
    return new SigningKey(signer, verifyingKey, "custom");
  }

  /** Does the same, for a key whose {@link #provider} is to say where it is kept. */
  public static SigningKey of(RootSigner signer, VerifyingKey verifyingKey, String provider) {
    return new SigningKey(signer, verifyingKey, requireNonNull(provider));
  }

  /**
   * Returns a key that a JCA provider signs with, such as SunPKCS11 for a key in an HSM. The
   * private key is never asked for its encoding, and the provider need not be registered. Nothing
   * is signed here, so nothing shows yet that the two keys are a pair.
   *
   * @throws IllegalArgumentException if the provider lacks the algorithm that {@code verifyingKey}
   *     calls for, or refuses the private key
   */
  public static SigningKey of(PrivateKey privateKey, VerifyingKey verifyingKey, Provider provider) {
    return new SigningKey(
        ProviderKeys.signer(privateKey, verifyingKey, provider), verifyingKey, provider.getName());
  }

  /**
   * Returns an ECDSA or RSA key in a PKCS #11 token, such as an HSM or a smart card.
   *
   * <p>The token is first reached by a queue's test signature, within that queue's deadline. So it
   * is {@link SignQueue.Builder#start} that names a missing token or key, a wrong PIN, or a key
   * that does not match. Later, a signature that fails logs in again and is tried once more, so the
   * key outlives a lost session, and works again when a token that went away is back. <b>Once the
   * token has refused the PIN, this key never sends it again</b>, and so never signs again.
   *
   * @param library the vendor's PKCS #11 module, which is loaded into this process
   * @param slot the id of the token's slot; empty for the library's first slot. Java cannot choose
   *     a token by its label.
   * @param keyLabel the label of the key's certificate. Java sees a private key only if the token
   *     also holds a certificate with the same {@code CKA_ID}.
   * @param pin asked once, by this call; null means that the token needs none, or has its own PIN
   *     pad. The array is not changed, and a copy is kept for logging in again.
   * @throws IllegalArgumentException if there is no such library, or the key is of another type
   */
  public static SigningKey pkcs11(
      Path library,
      OptionalInt slot,
      String keyLabel,
      Supplier<char @Nullable []> pin,
      VerifyingKey verifyingKey) {
    return new SigningKey(
        new TokenKey(library, slot, requireNonNull(keyLabel), pin, verifyingKey),
        verifyingKey,
        "PKCS #11");
  }

  /**
   * Returns a key behind a program, such as the client of a cloud KMS, which is run once for each
   * root signature. It finds the bytes to sign on standard input, which is a temporary file, writes
   * the bare signature to standard output, and ends with status 0. Any other status fails the
   * batch, with the start of standard error as the cause. When a queue gives up on a call, the
   * program and its descendants are killed.
   *
   * <p>Nothing is run here: {@link SignQueue.Builder#start} names a program that is missing, fails
   * or signs with another key.
   *
   * @param command the program and its arguments, which no shell sees. It inherits this process's
   *     environment and working directory.
   * @throws IllegalArgumentException if it is empty
   */
  public static SigningKey command(List<String> command, VerifyingKey verifyingKey) {
    return new SigningKey(new CommandKey(command), verifyingKey, "command");
  }

  /**
   * Returns the operation that signs with this key, for wrapping it: to count or delay its calls,
   * say. It signs whatever bytes it is given, so whoever holds it can forge a checkpoint.
   */
  public RootSigner signer() {
    return signer;
  }

  /** Returns the public key. */
  public VerifyingKey verifyingKey() {
    return verifyingKey;
  }

  /**
   * Returns what signs with this key, for people to read: {@code BouncyCastle}, {@code Conscrypt},
   * a JCA provider's name, {@code PKCS #11}, {@code command}, a service's name or {@code custom}.
   * Where the native provider should have had the key, the reason follows in parentheses. The
   * wording may change. Like the first signature, this call may load the native provider and make a
   * test signature.
   */
  public String provider() {
    return provider.get();
  }

  /**
   * Returns whether the library itself holds the private key, so that signing can neither hang nor
   * answer with another key. It holds those that it generated, read or parsed.
   */
  public boolean inMemory() {
    return held != null;
  }

  /**
   * Returns the private key as an <b>unencrypted</b> PKCS #8 PEM block, each line ending in LF,
   * which {@link #parse(String)} reads.
   *
   * @throws IllegalStateException unless the key is {@link #inMemory}
   */
  public String toPem() {
    if (held == null) {
      throw new IllegalStateException("the private key is kept elsewhere and cannot be written");
    }
    return held.toPem();
  }

  /**
   * Writes {@link #toPem} to a new file, and syncs the file. Where the file system has POSIX
   * permissions, the file has mode 0600 from its creation.
   *
   * @throws KeyFileException if the file exists or cannot be written
   * @throws IllegalStateException unless the key is {@link #inMemory}
   */
  public void write(Path file) throws KeyFileException {
    KeyFiles.writePrivate(file, toPem());
  }

  /** Names the public key, and shows nothing of the private one. */
  @Override
  public String toString() {
    return "SigningKey[" + verifyingKey.algorithm() + " " + verifyingKey.id() + "]";
  }
}
