package org.splicesig.schemes;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import org.splicesig.KeyFileException;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.schemes.internal.catalog.SchemeCatalog;
import org.splicesig.schemes.internal.key.ResearchFiles;
import org.splicesig.schemes.internal.key.ResearchSigner;
import org.splicesig.schemes.internal.key.Scheme;

/**
 * Makes, reads and writes the keys of research schemes, <b>which are not fit to protect
 * anything</b>. This class is the only way to such a key: {@link SigningKey#read} and {@link
 * VerifyingKey}'s factories refuse their files and their encodings.
 *
 * <p>The keys are safe for any thread. A private key is not {@link SigningKey#inMemory}, so a queue
 * checks each root signature before it uses it, unless told not to.
 */
public final class ResearchKeys {
  private ResearchKeys() {}

  /** Returns the schemes' names, as {@link VerifyingKey#algorithm} spells them. */
  public static List<String> names() {
    return SchemeCatalog.names();
  }

  /** Returns the one of {@link #names} that this is, in any case and with {@code _} for -. */
  public static Optional<String> lookUp(String name) {
    return SchemeCatalog.find(name).map(Scheme::name);
  }

  /**
   * Returns a new key. Some schemes take many seconds, and may use every core.
   *
   * @throws IllegalArgumentException unless {@link #lookUp} knows the name; it lists the choices
   */
  public static SigningKey generate(String name) {
    return generate(name, new SecureRandom());
  }

  /**
   * Returns a new key that takes all its randomness, for signing and checking too, from {@code
   * random}. A seeded source therefore repeats the key and its signatures.
   *
   * @throws IllegalArgumentException unless {@link #lookUp} knows the name; it lists the choices
   */
  public static SigningKey generate(String name, SecureRandom random) {
    return ResearchSigner.generate(SchemeCatalog.named(name), requireNonNull(random));
  }

  /**
   * Reads what {@link #write} wrote. The file may also hold text, and the key's own public key.
   *
   * @throws KeyFileException unless the file holds exactly one research key, with its private half
   */
  public static SigningKey readSigningKey(Path file) throws KeyFileException {
    return ResearchFiles.readPrivate(file, SchemeCatalog::named, new SecureRandom());
  }

  /**
   * Reads what {@link VerifyingKey#write} wrote for a research key.
   *
   * @throws KeyFileException unless the file holds exactly one research key, with its public half
   */
  public static VerifyingKey readVerifyingKey(Path file) throws KeyFileException {
    return ResearchFiles.readPublic(file, SchemeCatalog::named, new SecureRandom());
  }

  /**
   * Writes a private key to a new file, unencrypted, and syncs the file. Where the file system has
   * POSIX permissions, the file has mode 0600 from its creation. The public key is written by its
   * own {@link VerifyingKey#write}.
   *
   * @throws KeyFileException if the file exists or cannot be written
   * @throws IllegalArgumentException unless the key came from this class
   */
  public static void write(SigningKey key, Path file) throws KeyFileException {
    ResearchFiles.writePrivate(file, ResearchSigner.of(key));
  }

  /**
   * Returns whether this is a readable, regular file that claims to hold a research key. A pipe is
   * not looked into, since that would use it up.
   */
  public static boolean isKeyFile(Path file) {
    return ResearchFiles.claimsKey(file);
  }
}
