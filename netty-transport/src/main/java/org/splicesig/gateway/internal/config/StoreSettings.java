package org.splicesig.gateway.internal.config;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.splicesig.netty.internal.files.TextFiles;

/**
 * The {@code [store]} table.
 *
 * @param url of a PostgreSQL database; with none, the store is the directory's SQLite file
 */
public record StoreSettings(
    Optional<StoreUrl> url, Optional<String> passwordVariable, Optional<Path> passwordFile) {
  public static final StoreSettings SQLITE =
      new StoreSettings(Optional.empty(), Optional.empty(), Optional.empty());

  private static final List<String> USUAL_VARIABLES =
      List.of("SPLICESIG_STORE_PASSWORD", "PGPASSWORD");
  private static final Pattern NAMES_A_DATABASE = Pattern.compile("(?m)^[^#\n]*jdbc:");

  static StoreSettings read(Section store) throws IOException {
    store.only("url", "password_env", "password_file");
    if (store.has("password_env") && store.has("password_file")) {
      throw store.fault("password_env", "is allowed only without password_file");
    }
    return new StoreSettings(
        store.optional("url", StoreUrl.RULE, StoreUrl::parse),
        store.optional("password_env", "the name of an environment variable", name -> name),
        store.path("password_file"));
  }

  /**
   * Reads this table alone: a slip elsewhere in the settings must not stand in the way of removing
   * a token or revoking a key.
   */
  public static StoreSettings read(Path file, Map<String, String> environment) throws IOException {
    try {
      var variables = new SettingVariables(environment);
      return read(Section.read(file, file.resolveSibling(""), variables).table("store"));
    } catch (IOException e) {
      if (SettingVariables.valueOf("store.url", environment).isPresent()
          || NAMES_A_DATABASE.matcher(TextFiles.read(file)).find()) {
        throw e;
      }
      return SQLITE;
    }
  }

  /** Returns the password that these settings, or else the usual variables, lead to. */
  public Optional<String> password(Map<String, String> environment) throws IOException {
    if (passwordFile.isPresent()) {
      return Optional.of(TextFiles.read(passwordFile.get()).lines().findFirst().orElse(""));
    }
    if (passwordVariable.isPresent() && !environment.containsKey(passwordVariable.get())) {
      // The name is not quoted, since it may be the password in the wrong place.
      throw new IOException("the variable that store.password_env names is not set");
    }
    return passwordVariable.map(List::of).orElse(USUAL_VARIABLES).stream()
        .map(environment::get)
        .filter(Objects::nonNull)
        .findFirst();
  }

  /** Returns whether a password is named here, and so goes before one in the URL. */
  public boolean namesPassword() {
    return passwordFile.isPresent() || passwordVariable.isPresent();
  }
}
