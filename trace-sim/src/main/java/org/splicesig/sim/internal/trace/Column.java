package org.splicesig.sim.internal.trace;

import com.google.common.collect.ImmutableList;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a column can hold, and the headers that say so without being told. */
enum Column {
  MILLISECONDS("time", "time_ms", "timestamp_ms", "ms"),
  SECONDS("time", "time_s", "timestamp_s", "seconds"),
  /** A time whose header names no unit. */
  TIME("time", "time", "timestamp", "datetime"),
  USER("user", "user", "user_id"),
  CONVERSATION("conversation", "conversation", "conversation_id"),
  BYTES("bytes", "bytes", "size");

  private static final Pattern PUNCTUATION = Pattern.compile("[\\s\\p{Z}_()\\[\\]-]");

  /** A trace has at most one column in each role. */
  final String role;

  private final ImmutableList<String> headers;

  Column(String role, String... headers) {
    this.role = role;
    this.headers = ImmutableList.copyOf(headers);
  }

  /** Returns a header without the differences that people do not mean: "Time (ms)" is time_ms. */
  static String fold(String header) {
    return PUNCTUATION.matcher(header).replaceAll("").toLowerCase(Locale.ROOT);
  }

  static Optional<Column> headed(String header) {
    String folded = fold(header);
    return Arrays.stream(values())
        .filter(column -> column.headers.stream().anyMatch(usual -> fold(usual).equals(folded)))
        .findFirst();
  }
}
