package org.splicesig.benchmarks.chat;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Splitter;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPInputStream;

/** Messages in some conversations, in order of time. */
public record Chat(List<Line> lines) {
  private static final String HEADER = "time_ms,user,conversation,bytes";
  private static final int MEAN_GAP_MILLIS = 120_000;

  /** One message. */
  public record Line(long millis, String conversation, String text) {}

  /** Reads a gzipped trace, which has only times and sizes, and makes up its words. */
  public static Chat read(Path trace, MadeUpText words) throws IOException {
    try (var rows =
        new BufferedReader(
            new InputStreamReader(new GZIPInputStream(Files.newInputStream(trace)), US_ASCII))) {
      if (!HEADER.equals(rows.readLine())) {
        throw new IOException(trace + " does not start with " + HEADER);
      }
      return new Chat(
          rows.lines()
              .map(Splitter.on(',')::splitToList)
              .map(
                  row ->
                      new Line(
                          Long.parseLong(row.get(0)),
                          "room-" + row.get(2),
                          words.ofLength(Integer.parseInt(row.get(3)))))
              .toList());
    }
  }

  /** Makes up conversations of one length, which take turns at random times. */
  public static Chat generate(int conversations, int length, MadeUpText words, Random random) {
    List<Line> lines = new ArrayList<>();
    long millis = 0;
    for (int i = 0; i < conversations * length; i++) {
      millis += (long) (MEAN_GAP_MILLIS * random.nextExponential());
      lines.add(new Line(millis, "room-" + i % conversations, words.sentence()));
    }
    return new Chat(lines);
  }

  /** Returns the first so many messages of each conversation that has as many. */
  public Chat cutTo(int length) {
    Multiset<String> lengths = HashMultiset.create(Lists.transform(lines, Line::conversation));
    Multiset<String> taken = HashMultiset.create();
    List<Line> kept = new ArrayList<>();
    for (Line line : lines) {
      if (lengths.count(line.conversation) >= length && taken.add(line.conversation, 1) < length) {
        kept.add(line);
      }
    }
    return new Chat(kept);
  }

  public List<String> conversations() {
    return lines.stream().map(Line::conversation).distinct().toList();
  }

  public List<String> texts(String conversation) {
    return lines.stream()
        .filter(line -> line.conversation.equals(conversation))
        .map(Line::text)
        .toList();
  }

  public long bodyBytes() {
    return lines.stream().mapToLong(line -> line.text.length()).sum();
  }
}
