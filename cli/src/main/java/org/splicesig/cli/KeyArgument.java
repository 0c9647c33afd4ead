package org.splicesig.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One {@code [ORIGIN=]FILE}. A file with = in its name can be given as {@code ./NAME}. */
public record KeyArgument(@Nullable String origin, Path file) {
  public static KeyArgument parse(String argument) {
    int equals = argument.indexOf('=');
    String origin = argument.substring(0, Math.max(0, equals));
    boolean named = Converters.Origin.accepts(origin);
    String file = named ? argument.substring(equals + 1) : argument;
    if (file.isEmpty()) {
      throw new CommandException("--key '" + argument + "' names no file");
    }
    return new KeyArgument(named ? new Converters.Origin().convert(origin) : null, Path.of(file));
  }

  /**
   * Returns whether an operand is an ORIGIN=FILE that lacks only its option. The name of a file
   * that exists is never taken for a key, so a wildcard cannot bring one in.
   */
  public static boolean standsForKey(String operand) {
    return operand.contains("=")
        && Files.notExists(Path.of(operand))
        && parse(operand).origin() != null;
  }
}
