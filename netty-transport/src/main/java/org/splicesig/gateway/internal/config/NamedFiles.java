package org.splicesig.gateway.internal.config;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.tomlj.Toml;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;

/**
 * The settings that name a file or folder which the gateway reads, and that file's path in each.
 */
public final class NamedFiles {
  private static final List<String> SETTINGS =
      List.of(
          "key.file",
          "key.password_file",
          "key.pin_file",
          // Not key.token_file: an agent keeps that file fresh, and a copy of it would expire.
          "key.trust",
          "tls.certificate",
          "tls.key",
          "federation.certificate",
          "federation.key",
          "federation.trust",
          "pages");

  /**
   * From the start of a setting's name to the end of its value, in each of TOML's four quotings.
   */
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "([^=]*=\\s*)(?:\"\"\".*?\"\"\"|'''.*?'''|\"(?:\\\\.|[^\"\\\\]++)*+\"|'[^']*')",
          Pattern.DOTALL);

  private NamedFiles() {}

  /** Returns each path as it is given, by its setting. The settings must be sound. */
  public static Map<String, String> in(String settings, Map<String, String> environment) {
    TomlParseResult toml = Toml.parse(settings);
    Map<String, String> paths = new LinkedHashMap<>();
    for (String setting : SETTINGS) {
      String path =
          SettingVariables.valueOf(setting, environment).orElseGet(() -> toml.getString(setting));
      if (path != null) {
        paths.put(setting, path);
      }
    }
    return paths;
  }

  /** Returns the settings with another path in one of them, and all else as it was written. */
  public static String with(String settings, String setting, String path) throws IOException {
    TomlPosition at = requireNonNull(Toml.parse(settings).inputPositionOf(setting));
    int line = 0;
    for (int i = 1; i < at.line(); i++) {
      line = settings.indexOf('\n', line) + 1;
    }
    Matcher old = ASSIGNMENT.matcher(settings);
    if (old.find(settings.offsetByCodePoints(line, at.column() - 1))) {
      String changed =
          settings.substring(0, old.end(1))
              + '"'
              + Toml.tomlEscape(path)
              + '"'
              + settings.substring(old.end());
      TomlParseResult toml = Toml.parse(changed);
      if (!toml.hasErrors() && path.equals(toml.getString(setting))) {
        return changed;
      }
    }
    throw new IOException(
        setting + " could not be changed in the copy; put it on a line of its own");
  }
}
