package org.splicesig.schemes.internal.key;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.function.Function;
import org.splicesig.KeyFileException;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.spi.KeyFileIo;

/** Moves research keys to and from files. {@code schemes} finds a scheme by its name. */
public final class ResearchFiles {
  /** The largest key is a lattice's matrix, of 44 MB as text. */
  private static final int MAX_BYTES = 64 << 20;

  /** A block that begins later than this is in a file too large for any other kind of key. */
  private static final int PEEK_BYTES = 1 << 20;

  private ResearchFiles() {}

  public static SigningKey readPrivate(
      Path file, Function<String, Scheme> schemes, SecureRandom random) throws KeyFileException {
    return read(file, schemes, text -> text.privateKey(random));
  }

  public static VerifyingKey readPublic(
      Path file, Function<String, Scheme> schemes, SecureRandom random) throws KeyFileException {
    return read(file, schemes, text -> text.publicKey(random));
  }

  /** Implements {@code ResearchKeys.isKeyFile}. */
  public static boolean claimsKey(Path file) {
    try {
      return Files.isRegularFile(file) && KeyText.claimsKey(start(file, PEEK_BYTES));
    } catch (KeyFileException e) {
      return false; // Whichever reader is tried next names the cause.
    }
  }

  public static void writePrivate(Path file, ResearchSigner key) throws KeyFileException {
    byte[] der = new KeyEncoding(key.scheme(), key.secret().encoded()).toPrivateDer();
    KeyFileIo.writePrivate(file, KeyText.privateBlock(der));
  }

  private static <K> K read(Path file, Function<String, Scheme> schemes, Function<KeyText, K> pick)
      throws KeyFileException {
    byte[] bytes = KeyFileIo.readStart(file, MAX_BYTES + 1);
    try {
      checkArgument(
          bytes.length <= MAX_BYTES,
          "too large for a research key: the limit is %s MiB",
          MAX_BYTES >> 20);
      return pick.apply(new KeyText(KeyFileIo.text(bytes), schemes));
    } catch (IllegalArgumentException e) {
      throw new KeyFileException(file, String.valueOf(e.getMessage()), e);
    }
  }

  private static String start(Path file, int length) throws KeyFileException {
    return KeyFileIo.text(KeyFileIo.readStart(file, length));
  }
}
