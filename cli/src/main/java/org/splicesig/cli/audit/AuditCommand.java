package org.splicesig.cli.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.OutputFile;
import org.splicesig.cli.Session;
import org.splicesig.history.AuditReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code splicesig audit}. */
@Command(
    name = "audit",
    description = "Check that the archive of a conversation is genuine and whole.",
    customSynopsis = {
      "splicesig audit --key=ORIGIN=FILE... [--allow-unsealed] [--html=FILE]",
      "                       [--tsa=FILE --trust-before=KEYID=TIME...] [FILE]"
    })
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class AuditCommand implements Callable<Integer> {
  private static final Path STANDARD_INPUT = Path.of("-");

  @Spec private CommandSpec spec;
  @Mixin private AuditKeyOptions keys;

  @Option(
      names = "--allow-unsealed",
      description = "End with status 0 for the verdict unsealed, as for sealed.")
  private boolean allowUnsealed;

  @Option(names = "--html", paramLabel = "FILE", description = "Also write a report for people.")
  private @Nullable Path html;

  @Parameters(
      paramLabel = "FILE",
      hideParamSyntax = true,
      description = "The archive, plain or gzip. Default: standard input.")
  private List<String> operands = new ArrayList<>();

  AuditCommand() {}

  @Override
  public Integer call() throws IOException {
    Session session = Session.of(spec);
    Path file = archive(keys.takeFrom(operands));
    if (html != null) {
      clear(html, file);
    }
    AuditKeyOptions.Trust trust = keys.read();
    AuditReport report;
    try (InputStream in = open(file, session)) {
      report = trust.audit().check(in);
    }
    String name = file.equals(STANDARD_INPUT) ? "standard input" : file.toString();
    if (html != null) {
      Files.writeString(html, new AuditPage(name, trust.keys(), Instant.now()).of(report), UTF_8);
    }
    session.print(AuditJson.of(report) + "\n");
    if (report.isSealed() || (allowUnsealed && report instanceof AuditReport.Genuine)) {
      return ExitStatus.OK;
    }
    session.tell(
        report instanceof AuditReport.Invalid invalid
            ? name + ", " + invalid.reason()
            : name + ": genuine, but not wholly sealed; --allow-unsealed accepts that");
    return ExitStatus.NOT_VALID;
  }

  private static Path archive(List<String> files) {
    if (files.size() > 1) {
      throw new CommandException(
          "both %s and %s are given as the archive; audit reads one, and a key needs --key"
              .formatted(files.get(0), files.get(1)));
    }
    return files.isEmpty() ? STANDARD_INPUT : Path.of(files.get(0));
  }

  private static InputStream open(Path file, Session session) throws IOException {
    if (file.equals(STANDARD_INPUT)) {
      return session.in();
    }
    if (Files.isDirectory(file)) {
      throw new CommandException(file + ": this is a directory");
    }
    return Files.newInputStream(file);
  }

  /** Empties an earlier report first, so that a run that fails does not leave its verdict. */
  private void clear(Path report, Path archive) throws IOException {
    if (report.equals(OutputFile.STANDARD_OUTPUT)) {
      throw new CommandException("--html needs a file: standard output has the JSON");
    }
    List<Path> sources = new ArrayList<>(keys.files());
    sources.add(archive.equals(STANDARD_INPUT) ? Path.of("/dev/stdin") : archive);
    OutputFile.checkNotRead("--html", report, sources);
    OutputFile.checkWritable(report);
    if (Files.isRegularFile(report)) {
      // In "--html room.jsonl" with the report's name forgotten, this would be the only copy.
      if (!AuditPage.isPage(report)) {
        throw new CommandException("--html " + report + " would overwrite a file that is not HTML");
      }
      Files.write(report, new byte[0]);
    }
  }
}
