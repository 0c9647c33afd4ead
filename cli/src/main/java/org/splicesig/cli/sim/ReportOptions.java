package org.splicesig.cli.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.OutputFile;
import org.splicesig.cli.Session;
import org.splicesig.sim.SimReport;
import picocli.CommandLine.Option;

/** Where a report goes: standard output, and the files that were asked for. */
final class ReportOptions {
  @Option(
      names = "--json",
      paramLabel = "FILE",
      description = "Also write JSON here; with -, write only that, to standard output.")
  @Nullable Path json;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write the report here, as a page.")
  @Nullable Path html;

  /** Runs the job and writes its report. {@code trace} is what it reads, if anything. */
  int publish(Session session, @Nullable Path trace, SimulatorJobs.SimJob<SimReport> job)
      throws IOException {
    boolean onlyJson = OutputFile.STANDARD_OUTPUT.equals(json);
    Path jsonFile = onlyJson ? null : json;
    checkWritable(jsonFile, trace);
    checkWritable(html, trace);
    if (jsonFile != null && jsonFile.equals(html)) {
      throw new CommandException("--json and --html name the same file");
    }
    SimReport report = SimulatorJobs.run(session, job);
    if (jsonFile != null) {
      Files.write(jsonFile, report.json().getBytes(UTF_8));
    }
    if (html != null) {
      Files.write(html, report.html().getBytes(UTF_8));
    }
    session.print(onlyJson ? report.json() : report.text());
    return ExitStatus.OK;
  }

  private static void checkWritable(@Nullable Path file, @Nullable Path trace) throws IOException {
    if (file == null) {
      return;
    }
    OutputFile.checkWritable(file);
    if (trace != null && Files.exists(file) && Files.isSameFile(file, trace)) {
      throw new CommandException(file + " is the trace, and would be overwritten");
    }
  }
}
