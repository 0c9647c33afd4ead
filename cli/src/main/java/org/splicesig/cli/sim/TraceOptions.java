package org.splicesig.cli.sim;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.splicesig.sim.TraceFile;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The trace to read. */
final class TraceOptions {
  @Parameters(
      paramLabel = "FILE",
      description = "CSV, plain or gzip, with the columns time_ms, user, conversation and bytes.")
  Path path = Path.of("");

  @Option(
      names = "--columns",
      split = ",",
      paramLabel = "ROLE=HEADER",
      description = "Headers that differ, such as time=sent,user=from,conversation=room.")
  List<String> columns = new ArrayList<>();

  TraceFile file() {
    return new TraceFile(path, columns);
  }
}
