package org.splicesig.gateway.internal.config;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.splicesig.netty.internal.files.TextFiles;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/**
 * One table of a TOML file. A fault names the file, the line, the setting and what is allowed, but
 * never the value, which may be a secret in the wrong place.
 */
final class Section {
  private static final String PATH = "a file's path";
  private static final double MAX_SECONDS = 86_400;

  private final Path file;
  private final Path base;
  private final String prefix;
  private final TomlTable table;

  private Section(Path file, Path base, String prefix, TomlTable table) {
    this.file = file;
    this.base = base;
    this.prefix = prefix;
    this.table = table;
  }

  static Section read(Path file, Path base) throws IOException {
    TomlParseResult toml = Toml.parse(TextFiles.read(file));
    if (toml.hasErrors()) {
      TomlParseError first = toml.errors().get(0);
      throw new IOException(
          file + ":" + first.position().line() + ": not TOML: " + first.getMessage());
    }
    return new Section(file, base, "", toml);
  }

  /** Returns a table in this one, which is empty if it is left out. */
  Section table(String name) throws IOException {
    TomlTable inner = value(name, TomlTable.class, "a table, [" + name + "]");
    return new Section(file, base, name + ".", inner == null ? Toml.parse("") : inner);
  }

  /** Refuses any other setting. */
  void only(String... allowed) throws IOException {
    for (String name : table.keySet()) {
      if (!Arrays.asList(allowed).contains(name)) {
        throw fault(name, "is an unknown setting; allowed here: " + String.join(", ", allowed));
      }
    }
  }

  boolean has(String name) {
    return table.contains(List.of(name));
  }

  /** Reads a string through {@code parser}, which throws IllegalArgumentException to refuse it. */
  <T> Optional<T> optional(String name, String allowed, Function<String, T> parser)
      throws IOException {
    try {
      return Optional.ofNullable(value(name, String.class, "a string: " + allowed)).map(parser);
    } catch (IllegalArgumentException e) {
      throw fault(name, "must be " + allowed);
    }
  }

  <T> T required(String name, String allowed, Function<String, T> parser) throws IOException {
    return optional(name, allowed, parser).orElseThrow(() -> missing(name, allowed));
  }

  Optional<Path> path(String name) throws IOException {
    return optional(name, PATH, this::resolve);
  }

  Path requiredPath(String name) throws IOException {
    return required(name, PATH, this::resolve);
  }

  Path resolve(String path) {
    if (path.isEmpty()) {
      throw new IllegalArgumentException("an empty path");
    }
    return base.resolve(path);
  }

  /** Reads a list of one or more strings. */
  List<String> strings(String name, String allowed) throws IOException {
    TomlArray array = value(name, TomlArray.class, allowed);
    if (array == null) {
      throw missing(name, allowed);
    }
    if (array.isEmpty() || !array.toList().stream().allMatch(String.class::isInstance)) {
      throw fault(name, "must be " + allowed);
    }
    return array.toList().stream().map(String.class::cast).toList();
  }

  boolean flag(String name) throws IOException {
    return Objects.equals(value(name, Boolean.class, "true or false"), true);
  }

  long integer(String name, long otherwise, long min, long max) throws IOException {
    String allowed = "a whole number from " + min + " to " + max;
    Long number = value(name, Long.class, allowed);
    if (number != null && (number < min || number > max)) {
      throw fault(name, "must be " + allowed);
    }
    return number == null ? otherwise : number;
  }

  double number(String name, double otherwise, double min, double max) throws IOException {
    String allowed = "a number from " + plain(min) + " to " + plain(max);
    Number number = value(name, Number.class, allowed);
    if (number != null && !(number.doubleValue() >= min && number.doubleValue() <= max)) {
      throw fault(name, "must be " + allowed);
    }
    return number == null ? otherwise : number.doubleValue();
  }

  Duration seconds(String name, double otherwise, double min) throws IOException {
    return Duration.ofNanos(Math.round(number(name, otherwise, min, MAX_SECONDS) * 1e9));
  }

  IOException fault(String name, String problem) {
    TomlPosition at = table.inputPositionOf(List.of(name));
    return new IOException(
        file + (at == null ? "" : ":" + at.line()) + ": " + prefix + name + " " + problem);
  }

  private IOException missing(String name, String allowed) {
    return fault(name, "is missing; it must be " + allowed);
  }

  private <T> @Nullable T value(String name, Class<T> type, String allowed) throws IOException {
    Object value = table.get(List.of(name));
    if (value != null && !type.isInstance(value)) {
      throw fault(name, "must be " + allowed);
    }
    return type.cast(value);
  }

  private static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
