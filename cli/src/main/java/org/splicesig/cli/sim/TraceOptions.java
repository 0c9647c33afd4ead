package org.splicesig.cli.sim;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.splicesig.sim.TraceFile;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The trace to read. */
final class TraceOptions {
  @Parameters(
      paramLabel = "FILE",
      description = "CSV, plain or gzip, with a time and a user in each row; see --columns.")
  Path path = Path.of("");

  @Option(
      names = "--columns",
      split = ",",
      paramLabel = "ROLE=HEADER",
      description = "Headers that differ, such as time=sent,user=from,conversation=room.")
  List<String> columns = new ArrayList<>();

  @Option(
      names = "--time-format",
      paramLabel = "FORMAT",
      description =
          "s, ms, us, ns, days, ymd, dmy, mdy, or a pattern such as 'dd/MM/yyyy HH:mm'. Default: worked out from the times.")
  @Nullable String timeFormat;

  @Option(
      names = "--tick-ms",
      paramLabel = "MS",
      description =
          "The step of the trace's clock, over which messages are spread; 0 if its times are exact. Default: worked out from the times.")
  @Nullable Double tickMillis;

  TraceFile file() {
    return new TraceFile(path, columns, timeFormat, tickMillis);
  }
}
