package org.splicesig.gateway.internal.directory;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.Set;

/**
 * A symbolic link in a gateway's directory, and the file that it leads to, which is replaced in one
 * step while the link stays.
 */
final class LinkedFile {
  private final Path link;
  private final Path directory;
  private final Path folder;
  private final Path name;
  private final Path nextName;

  /** Follows a link, and throws with the cause unless its file can be replaced. */
  LinkedFile(Path link) throws IOException {
    this.link = link;
    if (!Files.isRegularFile(link)) {
      throw new IOException(
          link + ": is a link to " + Files.readSymbolicLink(link) + ", which is not a file");
    }
    Path file = link.toRealPath();
    directory = link.toAbsolutePath().resolveSibling("");
    folder = file.resolveSibling("");
    name = file.getFileName();
    nextName = name.resolveSibling("." + name + ".splicesig-next");
    if (!Files.isWritable(folder)) {
      throw new IOException(link + ": is a link into " + folder + ", which cannot be written");
    }
    if (PrivateFiles.isRootForAnother(directory)) {
      openAsRoot().close();
    }
  }

  /** Gives the file the bytes of {@code source}, which is in a folder of the directory. */
  void replaceWith(Path source) throws IOException {
    if (PrivateFiles.isRootForAnother(directory)) {
      replaceAsRoot(source);
    } else {
      Path next = folder.resolve(nextName);
      Files.deleteIfExists(next);
      // For its owner and permissions.
      Files.copy(folder.resolve(name), next, StandardCopyOption.COPY_ATTRIBUTES);
      boolean readOnly = !Files.isWritable(next) && next.toFile().setWritable(true);
      try (InputStream in = Files.newInputStream(source);
          FileChannel out =
              FileChannel.open(
                  next, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
        write(in, out);
      }
      if (readOnly) {
        next.toFile().setReadOnly();
      }
      Files.move(next, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }
    PrivateFiles.sync(folder);
  }

  /**
   * Works in folders that are held open, since their owner could swap a path once it is checked.
   */
  private void replaceAsRoot(Path source) throws IOException {
    try (SecureDirectoryStream<Path> to = openAsRoot();
        SecureDirectoryStream<Path> gateway = open(directory);
        SecureDirectoryStream<Path> from =
            gateway.newDirectoryStream(
                source.resolveSibling("").getFileName(), LinkOption.NOFOLLOW_LINKS)) {
      PosixFileAttributes old = attributes(to, name).readAttributes();
      if (Files.exists(folder.resolve(nextName), LinkOption.NOFOLLOW_LINKS)) {
        to.deleteFile(nextName);
      }
      try (SeekableByteChannel in =
              from.newByteChannel(
                  source.getFileName(),
                  Set.of(StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS));
          SeekableByteChannel out =
              to.newByteChannel(
                  nextName,
                  Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                  PosixFilePermissions.asFileAttribute(
                      PosixFilePermissions.fromString("rw-------")))) {
        write(Channels.newInputStream(in), (FileChannel) out);
      }
      PosixFileAttributeView next = attributes(to, nextName);
      next.setGroup(old.group());
      next.setPermissions(old.permissions());
      next.setOwner(Files.getOwner(directory));
      to.move(nextName, to, name);
    }
  }

  /**
   * Opens the file's folder if the directory's owner owns it, and so could replace the file too.
   */
  private SecureDirectoryStream<Path> openAsRoot() throws IOException {
    UserPrincipal owner = Files.getOwner(directory);
    SecureDirectoryStream<Path> opened = open(folder);
    boolean owned = false;
    try {
      owned = opened.getFileAttributeView(PosixFileAttributeView.class).getOwner().equals(owner);
      if (!owned) {
        throw new IOException(
            "%s: is a link into %s, which %s does not own, so root does not write there; run this as that user"
                .formatted(link, folder, owner.getName()));
      }
      return opened;
    } finally {
      if (!owned) {
        opened.close();
      }
    }
  }

  @SuppressWarnings("StreamResourceLeak") // The caller closes it.
  private SecureDirectoryStream<Path> open(Path path) throws IOException {
    DirectoryStream<Path> opened = Files.newDirectoryStream(path);
    if (opened instanceof SecureDirectoryStream<Path> secure) {
      return secure;
    }
    opened.close();
    throw new IOException(
        link
            + ": is a link, which root cannot follow safely on this system; run this as the directory's owner");
  }

  private static PosixFileAttributeView attributes(SecureDirectoryStream<Path> folder, Path name) {
    return folder.getFileAttributeView(
        name, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
  }

  private static void write(InputStream in, FileChannel out) throws IOException {
    in.transferTo(Channels.newOutputStream(out));
    out.force(true);
  }
}
