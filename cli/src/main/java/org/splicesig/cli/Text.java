package org.splicesig.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.util.HexFormat;
import java.util.Locale;

/** Text on its way from or to a person. */
public final class Text {
  private static final int PREVIEW = 48;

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

  /** Returns a message's length and how it begins, fit for a terminal. */
  public static String preview(byte[] message) {
    String length = count(message.length, "byte");
    if (!Utf8.isWellFormed(message)) {
      int shown = Math.min(message.length, PREVIEW / 2);
      String hex = HexFormat.of().formatHex(message, 0, shown);
      return "hex " + hex + (shown < message.length ? "..." : "") + " (" + length + ")";
    }
    // A character has at most four bytes, so one that is cut in two here is not among those shown.
    String start = new String(message, 0, Math.min(message.length, 4 * PREVIEW + 1), UTF_8);
    boolean cut = start.codePointCount(0, start.length()) > PREVIEW;
    String shown = cut ? start.substring(0, start.offsetByCodePoints(0, PREVIEW)) : start;
    return '"' + printable(shown) + (cut ? "\"... (" : "\" (") + length + ")";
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
