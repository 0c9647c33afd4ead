package org.splicesig.gateway.internal.config;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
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
 * One table of a TOML file, and the variables that go before it. A fault names the file and line or
 * the variable, the setting and what is allowed, but never the value, which may be a secret.
 */
final class Section {
  private static final String PATH = "a file's path";
  private static final double MAX_SECONDS = 86_400;

  private final Path file;
  private final Path base;
  private final String prefix;
  private final TomlTable table;
  private final SettingVariables variables;

  private Section(
      Path file, Path base, String prefix, TomlTable table, SettingVariables variables) {
    this.variables = variables;
    this.file = file;
    this.base = base;
    this.prefix = prefix;
    this.table = table;
  }

  static Section read(Path file, Path base, SettingVariables variables) throws IOException {
    return parse(TextFiles.read(file), file, base, variables);
  }

  /** Reads the text that a file has, or is to have. */
  static Section parse(String text, Path file, Path base, SettingVariables variables)
      throws IOException {
    TomlParseResult toml = Toml.parse(text);
    if (toml.hasErrors()) {
      TomlParseError first = toml.errors().get(0);
      throw new IOException(
          file + ":" + first.position().line() + ": not TOML: " + first.getMessage());
    }
    return new Section(file, base, "", toml, variables);
  }

  /** Returns this table as the file has it, whatever the environment says. */
  Section asWritten() {
    return new Section(file, base, prefix, table, new SettingVariables(Map.of()));
  }

  /** Returns a table in this one, which is empty if it is left out. */
  Section table(String name) throws IOException {
    TomlTable inner = asWritten().value(name, TomlTable.class, "a table, [" + name + "]");
    return new Section(file, base, name + ".", inner == null ? Toml.parse("") : inner, variables);
  }

  /** Refuses any other setting. */
  void only(String... allowed) throws IOException {
    for (String name : table.keySet()) {
      if (!Arrays.asList(allowed).contains(name)) {
        throw asWritten()
            .fault(name, "is an unknown setting; allowed here: " + String.join(", ", allowed));
      }
    }
  }

  boolean has(String name) {
    return variables.text(prefix + name).isPresent() || table.contains(List.of(name));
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

  /** Reads a list that may be empty or left out. {@code parser} may say why it refuses an item. */
  <T> List<T> list(String name, String allowed, Function<String, T> parser) throws IOException {
    TomlArray array = value(name, TomlArray.class, allowed);
    try {
      return array == null || array.isEmpty()
          ? List.of()
          : strings(name, allowed).stream().map(parser).toList();
    } catch (IllegalArgumentException e) {
      throw fault(name, "must be " + allowed + "; " + e.getMessage());
    }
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
    String place =
        variables.text(prefix + name).isPresent()
            ? SettingVariables.nameOf(prefix + name)
            : file + (at == null ? "" : ":" + at.line());
    return new IOException(place + ": " + prefix + name + " " + problem);
  }

  private IOException missing(String name, String allowed) {
    return fault(name, "is missing; it must be " + allowed);
  }

  private <T> @Nullable T value(String name, Class<T> type, String allowed) throws IOException {
    Optional<String> variable = variables.text(prefix + name);
    Object value =
        variable.isPresent()
            ? SettingVariables.parse(variable.get(), type)
            : table.get(List.of(name));
    if (value != null && !type.isInstance(value)) {
      throw fault(name, "must be " + allowed);
    }
    return type.cast(value);
  }

  private static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
