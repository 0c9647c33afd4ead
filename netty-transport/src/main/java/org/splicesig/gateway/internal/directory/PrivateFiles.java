package org.splicesig.gateway.internal.directory;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Files that only the directory's owner can read, even when it is root that writes them. */
final class PrivateFiles {
  private PrivateFiles() {}

  static void createDirectories(Path directory) throws IOException {
    if (Files.isDirectory(directory)) {
      return;
    }
    Files.createDirectories(directory.toAbsolutePath().resolveSibling(""));
    Files.createDirectory(directory, permissions(directory, "rwx------"));
  }

  /** Opens a file for writing, and creates it if need be. */
  static FileChannel open(Path file) throws IOException {
    if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
      FileChannel.open(
              file,
              Set.of(
                  StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS),
              permissions(file, "rw-------"))
          .close();
      adopt(file);
    }
    return FileChannel.open(file, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
  }

  /** Gives a file to the owner of the directory that holds it, as whom the server runs. */
  static void adopt(Path file) throws IOException {
    PosixFileAttributeView view =
        Files.getFileAttributeView(file, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
    if (view != null && view.getOwner().getName().equals("root")) {
      view.setOwner(Files.getOwner(file.toAbsolutePath().resolveSibling("")));
    }
  }

  /**
   * Returns whether root is at work in a directory that a lesser user owns. That user chooses where
   * its links lead, and must not reach through root what it could not reach itself.
   */
  static boolean isRootForAnother(Path directory) throws IOException {
    return "root".equals(System.getProperty("user.name"))
        && isPosix(directory)
        && !Files.getOwner(directory).getName().equals("root");
  }

  /** Makes a directory's entries durable, where the system can. */
  static void sync(Path directory) throws IOException {
    if (isPosix(directory)) {
      try (FileChannel channel = FileChannel.open(directory.toAbsolutePath())) {
        channel.force(true);
      }
    }
  }

  private static FileAttribute<?>[] permissions(Path path, String mode) {
    return isPosix(path)
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
        }
        : new FileAttribute<?>[0];
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
