package org.splicesig.sim.internal.report;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a page for a terminal, without its plots. */
final class TextWriter {
  private static final int WIDTH = 100;
  private static final int LONGEST_CELL = 60;

  /** What a terminal would obey, or what would hide or reorder the characters around it. */
  private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\p{Cs}]");

  private final StringBuilder out = new StringBuilder();

  private TextWriter() {}

  static String write(ReportContents page) {
    TextWriter writer = new TextWriter();
    writer.paragraphs(List.of(page.title()));
    writer.paragraphs(page.lead());
    page.tables().forEach(writer::table);
    writer.paragraphs(page.method());
    return writer.out.toString().stripTrailing() + "\n";
  }

  private static String safe(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(found -> "\\\\u{" + Integer.toHexString(found.group().codePointAt(0)) + "}");
  }

  private void paragraphs(List<String> paragraphs) {
    for (String paragraph : paragraphs) {
      int used = 0;
      for (String word : Splitter.on(' ').split(safe(paragraph))) {
        if (used > 0) {
          boolean fits = used + word.length() <= WIDTH;
          out.append(fits ? ' ' : '\n');
          used = fits ? used : 0;
        }
        out.append(word);
        used += word.length() + 1;
      }
      out.append('\n');
    }
    out.append(paragraphs.isEmpty() ? "" : "\n");
  }

  private void table(ReportTable table) {
    List<List<String>> lines =
        Stream.concat(Stream.of(table.headers()), table.rows().stream())
            .map(
                row ->
                    row.stream()
                        .map(cell -> Ascii.truncate(safe(cell), LONGEST_CELL, "..."))
                        .toList())
            .toList();
    int[] widths =
        IntStream.range(0, table.headers().size())
            .map(i -> lines.stream().mapToInt(line -> line.get(i).length()).max().orElseThrow())
            .toArray();
    out.append(table.title()).append('\n');
    for (List<String> line : lines) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String padding = " ".repeat(widths[i] - line.get(i).length());
        text.append("  ")
            .append(i < table.labels() ? line.get(i) + padding : padding + line.get(i));
      }
      out.append(text.toString().stripTrailing()).append('\n');
    }
    out.append('\n');
    paragraphs(table.notes());
  }
}
