package org.splicesig.sim;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file, plain or gzip, with a row for each message.
 *
 * @param columns headers that differ from the usual ones, each as {@code user=Author}; or all of
 *     them bare, in the order time, user, conversation, bytes
 * @param timeFormat a unit, an order of a date's parts or a pattern; null to work it out
 * @param tickMillis the step of the clock that recorded it, 0 if exact; null to work it out
 */
public record TraceFile(
    Path path, List<String> columns, @Nullable String timeFormat, @Nullable Double tickMillis) {
  public TraceFile {
    columns = List.copyOf(columns);
    Ranges.checkMillis("tick-ms", tickMillis);
  }
}
