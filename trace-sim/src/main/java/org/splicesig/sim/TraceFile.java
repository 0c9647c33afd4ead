package org.splicesig.sim;

import java.nio.file.Path;
import java.util.List;

/**
 * A CSV file, plain or gzip, with a row for each message.
 *
 * @param columns headers that differ from the usual ones, each as {@code user=Author}; or all of
 *     them bare, in the order time, user, conversation, bytes
 */
public record TraceFile(Path path, List<String> columns) {
  public TraceFile {
    columns = List.copyOf(columns);
  }
}
