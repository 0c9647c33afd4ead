package org.splicesig.cli;

import java.util.Locale;

/** Text on its way from or to a person. */
public final class Text {
  private Text() {}

  /**
   * Returns {@code text} with an escape for each character that a terminal would obey, or that
   * would hide or reorder the others.
   */
  public static String printable(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    text.codePoints()
        .forEach(
            c -> {
              switch (Character.getType(c)) {
                case Character.CONTROL,
                    Character.FORMAT,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR,
                    Character.SURROGATE ->
                    safe.append(escape(c));
                default -> safe.appendCodePoint(c);
              }
            });
    return safe.toString();
  }

  private static String escape(int c) {
    return switch (c) {
      case '\t' -> "\\t";
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      default -> format("\\u{%x}", c);
    };
  }

  /** Formats numbers the same way in every locale. */
  @SuppressWarnings("AnnotateFormatMethod") // The module does not read Error Prone's annotations.
  public static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }

  /** Returns "1 line" or "1,024 lines". */
  public static String count(long number, String noun) {
    return format("%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  /**
   * Returns an argument or environment variable, unless Java has put U+FFFD in place of bytes that
   * the locale could not decode. Going on would sign another context, or open another file.
   */
  public static String requireDecoded(String what, String value) {
    if (value.indexOf(0xFFFD) >= 0) {
      throw new CommandException(
          format(
              "%s has bytes that are not %s text; give it as UTF-8, in a UTF-8 locale",
              what, System.getProperty("native.encoding")));
    }
    return value;
  }
}
