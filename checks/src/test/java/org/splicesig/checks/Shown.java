package org.splicesig.checks;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The words in the code of the user docs, which decide what part of the API is promised. */
record Shown(Set<String> words) {
  private static final Pattern USER_PAGE =
      Pattern.compile(
          "README\\.md|docs/(?!architecture)[^/]+\\.md|src/examples/README\\.md"
              + "|src/examples/\\w+/src/main/java/.*\\.java");
  private static final Pattern CODE = Pattern.compile("(?s)```(\\w*)(.*?)```|`[^`]+`");
  private static final Pattern WORD = Pattern.compile("\\w+");

  /** A line of {@link Api}: its outermost type, any nested ones, its member, and the rest. */
  private static final Pattern LINE =
      Pattern.compile("[a-z.]+(\\w+)((?:\\.\\w+)*)(?:#(\\w+))?(.*)");

  static Shown read(Path root) throws IOException {
    List<String> code = new ArrayList<>();
    for (String top : List.of("README.md", "docs", "src/examples")) {
      try (Stream<Path> files = Files.walk(root.resolve(top))) {
        for (Path file : files.toList()) {
          String name = root.relativize(file).toString().replace('\\', '/');
          if (USER_PAGE.matcher(name).matches()) {
            String text = Files.readString(file);
            code.add(name.endsWith(".md") ? javaIn(text) : text);
          }
        }
      }
    }
    return new Shown(words(String.join("\n", code)));
  }

  /** Returns a page's blocks of Java, and its code within lines. */
  static String javaIn(String markdown) {
    return CODE.matcher(markdown)
        .results()
        .filter(code -> code.group(1) == null || code.group(1).equals("java"))
        .map(MatchResult::group)
        .collect(joining("\n"));
  }

  static Set<String> words(String code) {
    return WORD.matcher(code).results().map(MatchResult::group).collect(toSet());
  }

  /**
   * Returns the lines of the types that are shown, but not of their members that are not. A type
   * counts as shown if a line that is kept names it, as a builder is used without its name.
   */
  SortedSet<String> filter(Set<String> lines) {
    Set<String> types = new HashSet<>(words);
    SortedSet<String> kept = new TreeSet<>();
    for (int before = -1; before < kept.size(); ) {
      before = kept.size();
      for (String line : lines) {
        Matcher parts = LINE.matcher(line);
        if (parts.matches()
            && types.contains(parts.group(1))
            && types.containsAll(words(parts.group(2)))
            && isShown(parts.group(3))) {
          kept.add(line);
          types.addAll(words(parts.group(4)));
        }
      }
    }
    return kept;
  }

  /** A type's constants are shown with it, since the docs spell them as the command does. */
  private boolean isShown(String member) {
    return member == null || member.matches("[A-Z0-9_]+") || words.contains(member);
  }
}
