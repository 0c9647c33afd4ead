package org.splicesig.cli.kafka;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.splicesig.KeyId;
import org.splicesig.KeyStatus;
import org.splicesig.PublicKeyFile;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.Converters;

/**
 * Keeps trusted keys equal to what some files and directories hold. A file that cannot be read
 * keeps the keys that it had: one that is half written must not have good records rejected.
 */
final class WatchedKeyFiles {
  private record Source(String origin, Path path) {}

  private record Name(String origin, KeyId id) {}

  /** A file's keys, and the file's time and inode then. Checking a key can take a second. */
  private record Read(List<KeyId> ids, List<Object> stamp) {}

  private final List<Source> sources;
  private final Consumer<String> tell;
  private final TrustedKeys keys = TrustedKeys.empty();
  private Map<Source, Read> files = Map.of();
  private Set<String> problems = Set.of();

  private WatchedKeyFiles(List<Source> sources, Consumer<String> tell) {
    this.sources = sources;
    this.tell = tell;
  }

  /** Reads each {@code ORIGIN=PATH}, and this first time stops at any problem. */
  static WatchedKeyFiles read(List<String> arguments, Consumer<String> tell) {
    var files = new WatchedKeyFiles(arguments.stream().map(WatchedKeyFiles::parse).toList(), tell);
    files.scan();
    if (!files.problems.isEmpty()) {
      throw new CommandException(files.problems.iterator().next());
    }
    return files;
  }

  private static Source parse(String argument) {
    String[] parts = argument.split("=", 2);
    if (parts.length < 2 || !Converters.Origin.accepts(parts[0]) || parts[1].isEmpty()) {
      throw new CommandException(
          "--key '" + argument + "' is not ORIGIN=FILE, such as a.example=a.pub");
    }
    return new Source(new Converters.Origin().convert(parts[0]), Path.of(parts[1]));
  }

  TrustedKeys keys() {
    return keys;
  }

  boolean isEmpty() {
    return files.isEmpty();
  }

  /** Reads all again, and tells once of each change and each problem. For one thread at a time. */
  void refresh() {
    Set<Name> before = names();
    Set<String> told = problems;
    scan();
    Sets.difference(problems, told)
        .forEach(problem -> tell.accept(problem + "; going on as before"));
    for (Name name : Sets.difference(names(), before)) {
      tell.accept("key " + name.id + " of " + name.origin + " is now trusted");
    }
    for (Name name : Sets.difference(before, names())) {
      keys.remove(name.origin, name.id);
      tell.accept("key " + name.id + " of " + name.origin + " is no longer trusted");
    }
  }

  private void scan() {
    Map<Source, Read> found = new HashMap<>();
    problems = new LinkedHashSet<>();
    for (Source source : sources) {
      for (Source file : list(source)) {
        Read earlier = files.get(file);
        List<Object> stamp = stamp(file.path);
        if (earlier != null && !stamp.isEmpty() && stamp.equals(earlier.stamp)) {
          found.put(file, earlier);
          continue;
        }
        try {
          PublicKeyFile read = PublicKeyFile.read(file.path);
          read.addTo(keys, file.origin);
          found.put(file, new Read(read.keys().stream().map(VerifyingKey::id).toList(), stamp));
        } catch (IOException | IllegalArgumentException e) {
          problems.add(e.getMessage());
          if (earlier != null) {
            found.put(file, new Read(earlier.ids, List.of()));
          }
        }
      }
    }
    files = found;
  }

  /** Returns an empty stamp for a file that cannot be seen; reading it will name the cause. */
  private static List<Object> stamp(Path file) {
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      return List.of(now.lastModifiedTime(), now.size(), String.valueOf(now.fileKey()));
    } catch (IOException e) {
      return List.of();
    }
  }

  /** In a directory, names that start with a dot are editors' and mounted volumes' own. */
  private List<Source> list(Source source) {
    List<Source> earlier =
        files.keySet().stream()
            .filter(file -> file.origin.equals(source.origin))
            .filter(file -> source.path.equals(file.path.getParent()))
            .toList();
    if (earlier.isEmpty() && !Files.isDirectory(source.path)) {
      return List.of(source);
    }
    try (Stream<Path> entries = Files.list(source.path)) {
      return entries
          .filter(path -> !path.getFileName().toString().startsWith("."))
          .filter(Files::isRegularFile)
          .sorted()
          .map(path -> new Source(source.origin, path))
          .toList();
    } catch (IOException | UncheckedIOException e) {
      problems.add(source.path + ": the directory cannot be read");
      return earlier;
    }
  }

  private Set<Name> names() {
    return files.entrySet().stream()
        .flatMap(file -> file.getValue().ids.stream().map(id -> new Name(file.getKey().origin, id)))
        .filter(name -> keys.status(name.origin, name.id) instanceof KeyStatus.Trusted)
        .collect(Collectors.toSet());
  }
}
