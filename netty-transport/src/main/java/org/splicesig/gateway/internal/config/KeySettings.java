package org.splicesig.gateway.internal.config;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.splicesig.federation.model.KeyLimits;

/** The {@code [key]} table. */
public record KeySettings(KeySource source, KeyLimits limits) {
  static final String URL = "a URL like https://host:port, with no user, query or fragment";

  private enum Type {
    FILE("file", "password_file"),
    PKCS11("library", "slot", "label", "pin_file"),
    COMMAND("command"),
    AWS_KMS("key_id", "region", "profile", "endpoint"),
    VAULT("url", "name", "mount", "namespace", "token_file", "trust", "allow_plain_http");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> settings;

    Type(String... settings) {
      this.settings = List.of(settings);
    }

    static Type parse(String spelling) {
      return valueOf(Ascii.toUpperCase(spelling).replace('-', '_'));
    }

    String spelling() {
      return Ascii.toLowerCase(name()).replace('_', '-');
    }
  }

  static KeySettings read(Section key) throws IOException {
    Type type =
        key.optional(
                "type", "\"file\", \"pkcs11\", \"command\", \"aws-kms\" or \"vault\"", Type::parse)
            .orElse(Type.FILE);
    for (Type other : EnumSet.complementOf(EnumSet.of(type))) {
      for (String setting : other.settings) {
        if (key.has(setting)) {
          throw key.fault(setting, "is allowed only with type = \"" + other.spelling() + '"');
        }
      }
    }
    List<String> allowed = new ArrayList<>(List.of("type"));
    allowed.addAll(type.settings);
    allowed.addAll(List.of("max_signatures_per_second", "deadline_seconds", "check_seconds"));
    key.only(allowed.toArray(String[]::new));
    double rate = key.number("max_signatures_per_second", Double.POSITIVE_INFINITY, 0.001, 1e9);
    return new KeySettings(
        source(type, key, rate),
        new KeyLimits(
            rate, key.seconds("deadline_seconds", 10, 0.01), key.seconds("check_seconds", 60, 0)));
  }

  /** Returns a value once a builder's method has taken it, so that its rule stands only there. */
  static <T> T acceptedBy(Consumer<T> builder, T value) {
    builder.accept(value);
    return value;
  }

  private static KeySource source(Type type, Section key, double rate) throws IOException {
    return switch (type) {
      case FILE ->
          new KeySource.InFile(
              key.path("file").orElse(key.resolve("signing.key")), key.path("password_file"));
      case PKCS11 ->
          new KeySource.InToken(
              key.requiredPath("library"),
              key.has("slot")
                  ? OptionalInt.of((int) key.integer("slot", 0, 0, Integer.MAX_VALUE))
                  : OptionalInt.empty(),
              key.required("label", "the label of the key's certificate", label -> label),
              key.path("pin_file"));
      case COMMAND -> {
        List<String> command =
            new ArrayList<>(key.strings("command", "a list of a program and its arguments"));
        if (command.stream().anyMatch(word -> word.contains("\0"))) {
          throw key.fault("command", "may not hold the character U+0000");
        }
        if (command.get(0).contains("/")) {
          command.set(0, key.resolve(command.get(0)).toAbsolutePath().toString());
        }
        yield new KeySource.BehindCommand(List.copyOf(command));
      }
      case AWS_KMS -> InAwsKms.read(key, rate);
      case VAULT -> InVault.read(key, rate);
    };
  }
}
