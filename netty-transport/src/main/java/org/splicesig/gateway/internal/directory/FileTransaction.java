package org.splicesig.gateway.internal.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * Replaces several files of a directory, all or none, while no other transaction runs.
 *
 * <p>New files are written and synced in {@code .staged}. Renaming that to {@code .committed}
 * decides the change, and the files are then moved into place. After a crash, the next transaction
 * deletes the first folder or empties the second. So one file can be read at any time, and several
 * agree with each other when they are read inside a transaction. Where a file is a symbolic link,
 * the link stays, and what it leads to is replaced.
 */
final class FileTransaction implements Closeable {
  private static final String STAGED = ".staged";
  private static final String COMMITTED = ".committed";

  private final Path directory;
  private final Closeable lock;

  private FileTransaction(Path directory, Closeable lock) {
    this.directory = directory;
    this.lock = lock;
  }

  static FileTransaction begin(Path directory) throws IOException {
    var transaction = new FileTransaction(directory, Locks.lock(directory.resolve(".edit.lock")));
    try {
      transaction.discardStaged();
      transaction.installCommitted();
    } catch (IOException | RuntimeException e) {
      transaction.lock.close();
      throw e;
    }
    return transaction;
  }

  static void recover(Path directory) throws IOException {
    if (Files.exists(directory.resolve(COMMITTED))) {
      begin(directory).close();
    }
  }

  /** Returns where the caller must write, and sync, the next version of a file. */
  Path stage(String name) throws IOException {
    Path staged = directory.resolve(STAGED);
    PrivateFiles.createDirectories(staged);
    PrivateFiles.adopt(staged);
    return staged.resolve(name);
  }

  void write(String name, String text) throws IOException {
    try (FileChannel channel = PrivateFiles.open(stage(name))) {
      Channels.newOutputStream(channel).write(text.getBytes(UTF_8));
      channel.force(true);
    }
  }

  void commit() throws IOException {
    Path staged = directory.resolve(STAGED);
    if (Files.notExists(staged, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    for (Path file : MoreFiles.listFiles(staged)) {
      PrivateFiles.adopt(file);
      Path place = directory.resolve(file.getFileName());
      if (Files.isSymbolicLink(place)) {
        // A link that cannot be written through is refused while the change can still be dropped.
        var unused = new LinkedFile(place);
      }
    }
    PrivateFiles.sync(staged);
    Files.move(staged, directory.resolve(COMMITTED), StandardCopyOption.ATOMIC_MOVE);
    PrivateFiles.sync(directory);
    installCommitted();
  }

  private void installCommitted() throws IOException {
    Path committed = directory.resolve(COMMITTED);
    if (Files.isDirectory(committed, LinkOption.NOFOLLOW_LINKS)) {
      for (Path file : MoreFiles.listFiles(committed)) {
        Path place = directory.resolve(file.getFileName());
        if (Files.isSymbolicLink(place)) {
          new LinkedFile(place).replaceWith(file);
          Files.delete(file);
        } else {
          Files.move(file, place, StandardCopyOption.ATOMIC_MOVE);
        }
      }
      PrivateFiles.sync(directory);
      Files.delete(committed);
    }
  }

  private void discardStaged() throws IOException {
    Path staged = directory.resolve(STAGED);
    if (Files.exists(staged, LinkOption.NOFOLLOW_LINKS)) {
      MoreFiles.deleteRecursively(staged, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      discardStaged();
    }
  }
}
