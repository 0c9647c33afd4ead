package org.splicesig.gateway.internal.config;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;

/**
 * Changes the {@code [store]} table in the text of sound settings, and leaves all else as it is.
 */
public final class StoreLines {
  private StoreLines() {}

  /** Returns the settings of a gateway on SQLite. */
  public static String forSqlite(String settings) throws IOException {
    return without(without(without(settings, "url"), "password_env"), "password_file");
  }

  /** Returns those of one on PostgreSQL. A password in the URL is to be in {@code passwordFile}. */
  public static String forPostgres(String settings, StoreUrl url, String passwordFile)
      throws IOException {
    String rest =
        url.password().isPresent()
            ? with(forSqlite(settings), "password_file", passwordFile)
            : without(settings, "url");
    return with(rest, "url", url.withoutPassword());
  }

  private static String without(String settings, String name) throws IOException {
    TomlPosition at = Toml.parse(settings).inputPositionOf("store." + name);
    if (at == null) {
      return settings;
    }
    List<String> lines = lines(settings);
    lines.remove(at.line() - 1);
    return checked(settings, lines, name, null);
  }

  private static String with(String settings, String name, String value) throws IOException {
    String line = name + " = \"" + Toml.tomlEscape(value) + '"';
    List<String> lines = lines(settings);
    TomlPosition table = Toml.parse(settings).inputPositionOf("store");
    if (table == null) {
      lines.addAll(List.of("[store]", line, ""));
    } else if (lines.get(table.line() - 1).strip().startsWith("[")) {
      lines.add(table.line(), line);
    } else {
      lines.add(table.line() - 1, "store." + line);
    }
    return checked(settings, lines, name, value);
  }

  private static List<String> lines(String settings) {
    return new ArrayList<>(Splitter.on('\n').splitToList(settings));
  }

  /** Joins the lines, if they differ from the settings in just this one. */
  private static String checked(
      String settings, List<String> lines, String name, @Nullable String value) throws IOException {
    String changed = String.join("\n", lines);
    TomlParseResult toml = Toml.parse(changed);
    Set<String> others =
        Sets.symmetricDifference(toml.dottedKeySet(), Toml.parse(settings).dottedKeySet());
    if (toml.hasErrors()
        || !others.equals(Set.of("store." + name))
        || !Objects.equals(toml.get("store." + name), value)) {
      throw new IOException(
          "store."
              + name
              + " could not be changed; put each setting of [store] on a line of its own");
    }
    return changed;
  }
}
