package org.splicesig.sim.internal.trace;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a column can hold, and the headers that say so without being told. */
enum Column {
  SECONDS("time", CountUnit.SECONDS, "times timestamps seconds"),
  MILLISECONDS("time", CountUnit.MILLISECONDS, "timems timestampms ms", "originserverts"),
  MICROSECONDS("time", CountUnit.MICROSECONDS, "", "timeus timestampus"),
  NANOSECONDS("time", CountUnit.NANOSECONDS, "", "timens timestampns"),

  /** A time whose header names no unit. */
  TIME("time", null, "time timestamp datetime", "ts createdat createat sentat", "date"),
  USER("user", null, "user userid", "authorid senderid fromid", "author sender from username"),
  CONVERSATION(
      "conversation",
      null,
      "conversation conversationid",
      "roomid channelid chatid",
      "room channel chat roomname channelname"),
  BYTES("bytes", null, "bytes size"),

  /** A message itself, of which only the length is kept. */
  TEXT("bytes", null, "", "content text body message");

  private static final Pattern PUNCTUATION = Pattern.compile("[\\s\\p{Z}_()\\[\\]-]");

  /** A trace has at most one column in each role. */
  final String role;

  final @Nullable CountUnit unit;
  private final ImmutableMap<String, Integer> ranks;

  /** Takes groups of {@linkplain #fold folded} headers, the most preferred first. */
  Column(String role, @Nullable CountUnit unit, String... groups) {
    this.role = role;
    this.unit = unit;
    var ranks = ImmutableMap.<String, Integer>builder();
    for (int rank = 0; rank < groups.length; rank++) {
      for (String header : Splitter.on(' ').omitEmptyStrings().split(groups[rank])) {
        ranks.put(header, rank);
      }
    }
    this.ranks = ranks.buildOrThrow();
  }

  /** Returns a header without the differences that people do not mean: "Time (ms)" is timems. */
  static String fold(String header) {
    return PUNCTUATION.matcher(header).replaceAll("").toLowerCase(Locale.ROOT);
  }

  static Optional<Column> headed(String header) {
    String folded = fold(header);
    return Arrays.stream(values()).filter(column -> column.ranks.containsKey(folded)).findFirst();
  }

  /** Of several columns in one role, the lowest rank is read: a user's id before the name. */
  int rank(String header) {
    return ranks.getOrDefault(fold(header), 0);
  }
}
