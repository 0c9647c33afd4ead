package org.splicesig.gateway.internal.directory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Files that are read again when they change. They are polled, which unlike notifications works on
 * every file system and through links.
 */
public final class WatchedFiles {
  private record Stamp(@Nullable Object inode, FileTime modified, long size) {}

  private final String what;
  private final List<Path> files;
  private final FaultLog.Step reload;
  private List<Optional<Stamp>> loaded = List.of();

  public WatchedFiles(String what, List<Path> files, FaultLog.Step reload) {
    this.what = what;
    this.files = files;
    this.reload = reload;
  }

  /** Reloads if the files have changed, or the last try failed. */
  public void poll(FaultLog faults) {
    List<Optional<Stamp>> stamps = files.stream().map(WatchedFiles::stamp).toList();
    if (!stamps.equals(loaded)) {
      loaded = faults.attempt(what, reload) ? stamps : List.of();
    }
  }

  private static Optional<Stamp> stamp(Path file) {
    try {
      BasicFileAttributes is = Files.readAttributes(file, BasicFileAttributes.class);
      return Optional.of(new Stamp(is.fileKey(), is.lastModifiedTime(), is.size()));
    } catch (IOException e) {
      return Optional.empty(); // The reload will name the cause.
    }
  }
}
