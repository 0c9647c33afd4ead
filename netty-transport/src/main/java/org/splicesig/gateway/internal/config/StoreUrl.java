package org.splicesig.gateway.internal.config;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.splicesig.federation.PostgresStore;

/**
 * A JDBC URL for PostgreSQL, taken apart. The driver logs a URL that it cannot parse, so it gets
 * only one that has been checked here, and has no secret. No refusal quotes any part of it.
 *
 * @param forDriver without the passwords, and without {@code currentSchema}, which a pooler refuses
 * @param withoutPassword as it was written, but for {@code password}
 * @param secrets the driver's properties {@code password} and {@code sslpassword}, if it had them
 */
public record StoreUrl(
    String forDriver, String withoutPassword, String schema, Map<String, String> secrets) {
  static final String RULE =
      "a URL such as jdbc:postgresql://HOST:PORT/DATABASE?user=NAME&currentSchema=NAME";

  private static final String HOST =
      "(?:[\\w.-]+|\\[[\\w:.%]+])(?::(?:[1-9]\\d{0,3}|[1-5]\\d{4}|6[0-4]\\d{3}|65[0-4]\\d\\d|655[0-2]\\d|6553[0-5]))?";
  private static final Pattern SHAPE =
      Pattern.compile(
          "(jdbc:postgresql:(?://%s(?:,%<s){0,31}/)?[^/?@&;=:\\s]*)(?:\\?(\\S*))?".formatted(HOST));

  /** Throws {@link IllegalArgumentException} unless the driver could use it. */
  public static StoreUrl parse(String text) {
    Matcher parts = SHAPE.matcher(text);
    checkArgument(parts.matches(), "the store must be %s", RULE);
    String base = parts.group(1);
    decode(base.substring(base.lastIndexOf('/') + 1));
    String schema = PostgresStore.DEFAULT_SCHEMA;
    Map<String, String> secrets = new HashMap<>();
    List<String> forDriver = new ArrayList<>();
    List<String> kept = new ArrayList<>();
    for (String option :
        Splitter.on('&').omitEmptyStrings().split(Strings.nullToEmpty(parts.group(2)))) {
      List<String> halves = Splitter.on('=').limit(2).splitToList(option);
      String name = Ascii.toLowerCase(halves.get(0));
      String value = decode(halves.size() == 2 ? halves.get(1) : "");
      switch (name) {
        case "password", "sslpassword" -> secrets.put(name, value);
        case "currentschema" -> schema = value;
        default -> {
          checkArgument(
              !Ascii.toLowerCase(option).contains("password="),
              "the options of the store's URL must be parted by &");
          forDriver.add(option);
        }
      }
      if (!name.equals("password")) {
        kept.add(option);
      }
    }
    checkArgument(
        schema.matches("[a-z_][a-z0-9_]{0,62}"),
        "the store's currentSchema must be 1 to 63 of a-z 0-9 _, and not start with a digit");
    return new StoreUrl(join(base, forDriver), join(base, kept), schema, Map.copyOf(secrets));
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException quotesIt) {
      throw new IllegalArgumentException("a % in the store's URL must be written %25");
    }
  }

  private static String join(String base, List<String> options) {
    return options.isEmpty() ? base : base + "?" + String.join("&", options);
  }

  /** Returns this URL with neither {@code password} nor {@code sslpassword}. */
  public StoreUrl withoutSecrets() {
    return parse(withoutPassword.replaceAll("(?i)(?<=[?&])sslpassword=[^&]*", ""));
  }

  public Optional<String> password() {
    return Optional.ofNullable(secrets.get("password"));
  }

  @Override
  public String toString() {
    return forDriver;
  }
}
