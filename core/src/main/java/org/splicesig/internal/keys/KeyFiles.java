package org.splicesig.internal.keys;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyDocument;
import org.splicesig.KeyFileException;
import org.splicesig.MalformedException;
import org.splicesig.PublicKeyFile;
import org.splicesig.VerifyingKey;

/** Moves keys to and from files, and words each failure as one line. */
public final class KeyFiles {
  private KeyFiles() {}

  /** Implements {@code SigningKey.read}. */
  public static InMemoryKey readPrivate(Path file, Supplier<char @Nullable []> password)
      throws KeyFileException {
    return read(file, contents -> contents.privateKey(password));
  }

  /** Implements {@link VerifyingKey#read}. */
  public static VerifyingKey readPublic(Path file) throws KeyFileException {
    return read(file, KeyContents::publicKey);
  }

  /** Implements {@link PublicKeyFile#read}. */
  public static PublicKeyFile readPublicKeys(Path file) throws KeyFileException {
    byte[] bytes = readStart(file, KeyDocument.MAX_BYTES + 1);
    try {
      String text = KeyContents.text(bytes);
      if (KeyContents.isRawKey(bytes) || !KeyDocumentReader.resembles(text)) {
        return new PublicKeyFile.Single(KeyContents.of(bytes).publicKey());
      }
      byte[] json = bytes.length > KeyDocument.MAX_BYTES ? bytes : text.getBytes(UTF_8);
      return new PublicKeyFile.Document(file, KeyDocument.parse(json));
    } catch (BadKeyException | MalformedException e) {
      throw new KeyFileException(file, String.valueOf(e.getMessage()), e);
    }
  }

  /** Writes the text of a private key, with the promises of {@code SigningKey.write}. */
  public static void writePrivate(Path file, String pem) throws KeyFileException {
    try {
      create(file, pem, ownerOnly(file));
    } catch (IOException e) {
      throw failure(file, e);
    }
  }

  /** Implements {@link VerifyingKey#write}. */
  public static void writePublic(Path file, VerifyingKey key) throws KeyFileException {
    try {
      create(file, key.toPem());
    } catch (IOException e) {
      throw failure(file, e);
    }
  }

  /** Returns at most {@code length} bytes. The size is not asked for: a key may be in a pipe. */
  public static byte[] readStart(Path file, int length) throws KeyFileException {
    if (Files.isDirectory(file)) {
      throw new KeyFileException(file, "this is a directory, not a key file", null);
    }
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(length);
    } catch (IOException e) {
      throw failure(file, e);
    }
  }

  private static <K> K read(Path file, Function<KeyContents, K> pick) throws KeyFileException {
    try {
      return pick.apply(KeyContents.of(readStart(file, KeyContents.MAX_BYTES + 1)));
    } catch (BadKeyException e) {
      throw failure(file, e);
    }
  }

  private static void create(Path file, String pem, FileAttribute<?>... attributes)
      throws IOException {
    FileChannel channel = FileChannel.open(file, Set.of(CREATE_NEW, WRITE), attributes);
    try (channel) {
      Channels.newOutputStream(channel).write(pem.getBytes(US_ASCII));
      channel.force(true);
    } catch (IOException e) {
      // Half a key would stand in the way of the next try.
      Files.deleteIfExists(file);
      throw e;
    }
  }

  private static FileAttribute<?>[] ownerOnly(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
        }
        : new FileAttribute<?>[0];
  }

  private static KeyFileException failure(Path file, Exception e) {
    return new KeyFileException(file, requireNonNullElse(reason(e), e.toString()), e);
  }

  private static @Nullable String reason(Exception e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or directory";
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof FileAlreadyExistsException) {
      return "already exists, and a key file is never overwritten";
    }
    return e instanceof FileSystemException failure ? failure.getReason() : e.getMessage();
  }
}
