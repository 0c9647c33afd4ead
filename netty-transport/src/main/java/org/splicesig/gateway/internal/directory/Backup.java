package org.splicesig.gateway.internal.directory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.splicesig.federation.Node;
import org.splicesig.federation.PostgresStore;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.config.KeySource;
import org.splicesig.gateway.internal.config.NamedFiles;
import org.splicesig.gateway.internal.config.SettingVariables;
import org.splicesig.netty.internal.files.TextFiles;

/**
 * Copies a gateway, running or not, so that the copy can be served with nothing else: a link
 * becomes what it leads to, and files that the settings name are brought in. A gateway on
 * PostgreSQL becomes one on SQLite. The copy appears whole or not at all.
 */
final class Backup {
  private static final String OUTSIDE = "outside";

  private final Path from;
  private final Map<String, String> environment;
  private final Path copy;
  private final List<String> notes = new ArrayList<>();

  /** The folders that are being copied, by their real paths, so that a loop of links is noticed. */
  private final Set<Path> entered = new HashSet<>();

  private Backup(Path from, Map<String, String> environment, Path copy) {
    this.from = from;
    this.environment = environment;
    this.copy = copy;
  }

  /** Implements {@link Directory#backUp}. */
  static List<String> copy(
      Path from, Map<String, String> environment, Optional<PostgresStore> database, Path to)
      throws IOException {
    Path target = to.toAbsolutePath().normalize();
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)
        && !(Files.isDirectory(target, LinkOption.NOFOLLOW_LINKS)
            && MoreFiles.listFiles(target).isEmpty())) {
      throw new IOException(to + ": already exists; a backup overwrites nothing");
    }
    Path parent = Files.createDirectories(target.resolveSibling("")).toRealPath();
    if (parent.startsWith(from.toRealPath())) {
      throw new IOException(to + ": is inside " + from + ", and would be in the next backup");
    }
    try (var incomplete = new IncompleteCopy(parent)) {
      incomplete.deleteLeftovers();
      var backup = new Backup(from.toRealPath(), environment, incomplete.path());
      // The store goes first, so that the copy knows every key that its messages have.
      backup.copyFiles(backup.copyStore(database));
      incomplete.renameTo(target);
      return List.copyOf(backup.notes);
    }
  }

  /** Returns the documents, if they are in the store. */
  private Optional<Map<String, String>> copyStore(Optional<PostgresStore> database)
      throws IOException {
    Path store = from.resolve(Directory.STORE);
    Path to = copy.resolve(Directory.STORE);
    Optional<Map<String, String>> documents = Optional.empty();
    if (database.isPresent()) {
      documents = Optional.of(database.get().backUp(to));
      PrivateFiles.adopt(to);
    } else if (Files.exists(store, LinkOption.NOFOLLOW_LINKS)) {
      Node.backUp(follow(store), to);
      PrivateFiles.adopt(to);
    }
    return documents;
  }

  private void copyFiles(Optional<Map<String, String>> documents) throws IOException {
    try (FileTransaction reading = FileTransaction.begin(from)) {
      Path file = from.resolve(Directory.CONFIG);
      String settings = TextFiles.read(follow(file));
      Config config = Config.read(file, environment);
      if (!config.fromEnvironment().isEmpty()) {
        notes.add(
            "the copy's settings lack what these variables give: "
                + config.fromEnvironment().stream()
                    .map(SettingVariables::nameOf)
                    .collect(joining(", ")));
      }
      KeySource key = config.key().source();
      if (key instanceof KeySource.InFile inFile) {
        follow(inFile.file());
      } else {
        notes.add(
            "the private key is not in the copy: its type is \""
                + key.type()
                + "\", so back it up where it is kept");
      }
      Map<String, String> replaced = new HashMap<>();
      if (documents.isPresent()) {
        replaced.putAll(StoreMove.filesForSqlite(from, documents.get()));
        settings = requireNonNull(replaced.remove(Directory.CONFIG));
        for (Map.Entry<String, String> each : replaced.entrySet()) {
          write(each.getKey(), each.getValue());
        }
      }
      entered.add(from);
      for (Path entry : MoreFiles.listFiles(from)) {
        String name = entry.getFileName().toString();
        if (!name.startsWith(Directory.STORE)
            && !name.equals(Directory.CONFIG)
            && !replaced.containsKey(name)
            && !(documents.isPresent() && name.equals(Directory.STORE_PASSWORD))
            && !name.matches("\\.(serve|edit)\\.lock")) {
          copyTree(entry, copy.resolve(name));
        }
      }
      for (Map.Entry<String, String> named : NamedFiles.in(settings, environment).entrySet()) {
        Path path = from.getFileSystem().getPath(named.getValue());
        String place = bringIn(named.getKey(), path);
        if (place.equals(path.toString())) {
          continue;
        }
        if (config.fromEnvironment().contains(named.getKey())) {
          notes.add(
              "for the copy, set %s to \"%s\", which holds what %s did"
                  .formatted(SettingVariables.nameOf(named.getKey()), place, path));
        } else {
          settings = NamedFiles.with(settings, named.getKey(), place);
          notes.add(
              "in the copy, %s is \"%s\", which holds what %s did"
                  .formatted(named.getKey(), place, path));
        }
      }
      // Last, since no command takes a folder without its settings for a gateway.
      write(Directory.CONFIG, settings);
    }
  }

  private void write(String name, String text) throws IOException {
    try (FileChannel channel = PrivateFiles.open(copy.resolve(name))) {
      Channels.newOutputStream(channel).write(text.getBytes(UTF_8));
      channel.force(true);
    }
  }

  /** Copies what a setting names, unless the copy has it already, and returns its path there. */
  private String bringIn(String setting, Path path) throws IOException {
    Path real = follow(from.resolve(path));
    Path there = copy.resolve(path).normalize();
    if (!path.isAbsolute()
        && there.startsWith(copy)
        && Files.exists(there)
        && !path.toString().contains("..")) {
      return path.toString();
    }
    if (real.startsWith(from) && Files.exists(copy.resolve(from.relativize(real)))) {
      return real.equals(from) ? "." : from.relativize(real).toString();
    }
    Path folder = copy.resolve(OUTSIDE);
    if (Files.notExists(folder)) {
      Files.createDirectory(folder);
    }
    Path to = folder.resolve(setting);
    for (int n = 2; Files.exists(to); n++) {
      to = folder.resolve(setting + "." + n);
    }
    if (Files.isDirectory(real)) {
      // Pages are served from the top of their folder only.
      Files.createDirectory(to);
      for (Path page : MoreFiles.listFiles(real)) {
        if (Files.isRegularFile(page)) {
          copyTree(page, to.resolve(page.getFileName()));
        }
      }
      PrivateFiles.sync(to);
    } else {
      copyFile(path, real, to);
    }
    PrivateFiles.sync(folder);
    return copy.relativize(to).toString();
  }

  private void copyTree(Path entry, Path to) throws IOException {
    Path real = follow(entry);
    if (Files.isDirectory(real)) {
      if (copy.startsWith(real) || from.startsWith(real) || !entered.add(real)) {
        throw new IOException(
            entry + ": cannot be copied: it leads to " + real + ", which holds it or the copy");
      }
      Files.createDirectory(to);
      for (Path inner : MoreFiles.listFiles(entry)) {
        copyTree(inner, to.resolve(inner.getFileName()));
      }
      entered.remove(real);
      PrivateFiles.sync(to);
    } else if (Files.isRegularFile(real) || Files.isSymbolicLink(entry)) {
      // What is left out is a socket or a pipe, which holds nothing.
      copyFile(entry, real, to);
    }
  }

  private static void copyFile(Path entry, Path real, Path to) throws IOException {
    if (!Files.isRegularFile(real)) {
      throw new IOException(entry + ": cannot be copied: " + real + " is not a file");
    }
    try (InputStream in = Files.newInputStream(real, LinkOption.NOFOLLOW_LINKS);
        FileChannel out = PrivateFiles.open(to)) {
      in.transferTo(Channels.newOutputStream(out));
      out.force(true);
    }
    if (Files.isExecutable(real)) {
      to.toFile().setExecutable(true);
    }
  }

  /** Returns where a path really leads, or throws with why that cannot be copied. */
  private Path follow(Path path) throws IOException {
    Path real;
    try {
      real = path.toRealPath();
    } catch (NoSuchFileException e) {
      throw new IOException(
          path
              + ": cannot be copied: "
              + (Files.isSymbolicLink(path) ? "it is a link that leads nowhere" : "no such file"),
          e);
    }
    if (!real.startsWith(from) && PrivateFiles.isRootForAnother(from) && !ownerCanRead(real)) {
      throw new IOException(
          "%s: leads to %s, which %s may not be able to read, so root does not copy it; run this as that user"
              .formatted(path, real, Files.getOwner(from).getName()));
    }
    return real;
  }

  /** Judges by the directory's owner and group; Java cannot list a user's other groups. */
  private boolean ownerCanRead(Path real) throws IOException {
    PosixFileAttributes user = Files.readAttributes(from, PosixFileAttributes.class);
    for (Path step = real; step != null; step = step.getParent()) {
      PosixFileAttributes is = Files.readAttributes(step, PosixFileAttributes.class);
      // In "rwxr-x---", the owner's letters start at 0, the group's at 3 and the others' at 6.
      int who = is.owner().equals(user.owner()) ? 0 : is.group().equals(user.group()) ? 3 : 6;
      if (PosixFilePermissions.toString(is.permissions()).charAt(who + (step.equals(real) ? 0 : 2))
          == '-') {
        return false;
      }
    }
    return true;
  }
}
