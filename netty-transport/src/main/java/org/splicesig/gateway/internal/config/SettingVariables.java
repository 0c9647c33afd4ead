package org.splicesig.gateway.internal.config;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseResult;

/**
 * The environment as a source of settings. A setting's variable is {@code SPLICESIG_} and its name
 * in capitals, with _ for the dot. One that is empty counts as not set.
 */
public final class SettingVariables {
  private static final String PREFIX = "SPLICESIG_";

  /** What the command reads that is not a setting. */
  private static final Set<String> OTHERS =
      Set.of(
          "SPLICESIG_CLASSPATH",
          "SPLICESIG_DEBUG",
          "SPLICESIG_KEY_PASSWORD",
          "SPLICESIG_KEY_PIN",
          "SPLICESIG_STORE_PASSWORD",
          "SPLICESIG_TOKEN");

  /** A name and value that Kubernetes gives a pod for a Service called splicesig or splicesig-x. */
  private static final Pattern OF_A_SERVICE =
      Pattern.compile(
          "[^=]*_(?:SERVICE_(?:HOST|PORT\\w*)=|PORT_\\d+_(?:TCP|UDP|SCTP)\\w*=|PORT=(?:tcp|udp|sctp)://)");

  private final Map<String, String> environment;

  /** The settings that have been looked up. Once all are read, any other variable is misspelt. */
  private final Set<String> asked = new TreeSet<>();

  SettingVariables(Map<String, String> environment) {
    this.environment = environment;
  }

  /** Returns the variable of a setting such as {@code tls.by_proxy}. */
  public static String nameOf(String setting) {
    return PREFIX + Ascii.toUpperCase(setting).replace('.', '_');
  }

  /** Returns what the environment says of a setting. */
  public static Optional<String> valueOf(String setting, Map<String, String> environment) {
    return Optional.ofNullable(Strings.emptyToNull(environment.get(nameOf(setting))));
  }

  Optional<String> text(String setting) {
    asked.add(setting);
    return valueOf(setting, environment);
  }

  /** Returns the settings that the environment has given so far. */
  List<String> given() {
    return asked.stream().filter(setting -> valueOf(setting, environment).isPresent()).toList();
  }

  /**
   * Returns what is wrong with the first variable that looks like a setting and is none.
   *
   * @param named a variable that a setting names, and so is meant
   */
  Optional<String> misspelling(Optional<String> named) {
    List<String> known = asked.stream().map(SettingVariables::nameOf).toList();
    return environment.entrySet().stream()
        .filter(it -> it.getKey().startsWith(PREFIX) && !it.getValue().isEmpty())
        .filter(it -> !OF_A_SERVICE.matcher(it.getKey() + "=" + it.getValue()).lookingAt())
        .map(Map.Entry::getKey)
        .filter(name -> !known.contains(name) && !OTHERS.contains(name))
        .filter(name -> !named.equals(Optional.of(name)))
        .sorted()
        .findFirst()
        .map(name -> "the variable " + name + " is no setting; " + advice(name, known));
  }

  private static String advice(String name, List<String> known) {
    return Stream.concat(known.stream(), OTHERS.stream().sorted())
        .min(comparingInt(other -> distance(name, other)))
        .filter(nearest -> distance(name, nearest) <= 3)
        .map(nearest -> "did you mean " + nearest + "?")
        .orElse("if it is your own, give it a name that does not start with " + PREFIX);
  }

  /** Counts the pairs of neighbouring letters that only one of two names has, and halves that. */
  private static int distance(String one, String other) {
    return Sets.symmetricDifference(pairs(one), pairs(other)).size() / 2;
  }

  private static Set<String> pairs(String name) {
    return IntStream.range(1, name.length())
        .mapToObj(end -> name.substring(end - 1, end + 1))
        .collect(toSet());
  }

  /**
   * Reads a variable as TOML would, but text needs no quotes, and a list may have only commas. What
   * cannot be read stays text, for its setting to refuse.
   */
  static Object parse(String text, Class<?> type) {
    if (type == String.class) {
      return text;
    }
    String value =
        type == TomlArray.class && !text.strip().startsWith("[")
            ? Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(text)
                .map(item -> "\"" + Toml.tomlEscape(item) + '"')
                .collect(joining(",", "[", "]"))
            : text;
    TomlParseResult toml = Toml.parse("value = " + value);
    return toml.hasErrors() || toml.size() != 1 ? text : requireNonNull(toml.get("value"));
  }
}
