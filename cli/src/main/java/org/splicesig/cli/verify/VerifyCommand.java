package org.splicesig.cli.verify;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.splicesig.Fork;
import org.splicesig.MalformedException;
import org.splicesig.VerifyStats;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.Converters;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.KeyArgument;
import org.splicesig.cli.OutputFile;
import org.splicesig.cli.Progress;
import org.splicesig.cli.Session;
import org.splicesig.cli.Text;
import org.splicesig.cli.lines.JsonLines;
import org.splicesig.cli.lines.LineReader;
import org.splicesig.cli.lines.MessageLimit;
import org.splicesig.cli.schemes.ResearchOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code splicesig verify}. */
@Command(
    name = "verify",
    description = "Verify signed messages, and write a verdict for each as JSON.",
    customSynopsis = {
      "splicesig verify --key=[ORIGIN=]FILE... [--origin=NAME] [--evidence]",
      "                        [--report=FILE] [--max-message=SIZE] [--research] [FILE]"
    })
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class VerifyCommand implements Callable<Integer> {
  /** Holds a whole tree of the default size, with post-quantum signatures. */
  private static final long MAX_READ_AHEAD = 1L << 30;

  @Spec private CommandSpec spec;

  @Option(
      names = "--key",
      required = true,
      paramLabel = "[ORIGIN=]FILE",
      description =
          "A public key or a gateway's key document, to trust for ORIGIN, or else for --origin; may"
              + " be repeated. With neither, one key is trusted for whichever origin a line names,"
              + " and one document for its own.")
  private List<String> keys;

  @Option(
      names = "--origin",
      paramLabel = "NAME",
      converter = Converters.Origin.class,
      description = "The origin of the keys that name none.")
  private @Nullable String origin;

  @Option(
      names = "--evidence",
      description = "Give each valid message a signature that was checked: the one to keep.")
  private boolean evidence;

  @Option(names = "--report", paramLabel = "FILE", description = "Write the totals, as JSON.")
  private @Nullable Path report;

  @Mixin private MessageLimit limit;
  @Mixin private ResearchOption research;

  @Parameters(
      paramLabel = "FILE",
      hideParamSyntax = true,
      description = "Signed messages, as JSON lines. Default: standard input.")
  private List<String> operands = new ArrayList<>();

  VerifyCommand() {}

  @Override
  public Integer call() throws IOException {
    Session session = Session.of(spec);
    List<KeyArgument> trusted = new ArrayList<>(keys.stream().map(KeyArgument::parse).toList());
    Path file = sortOperands(trusted);
    KeysForRun trust = KeysForRun.read(trusted, origin, research);
    try (LineReader lines = LineReader.open(file, session);
        OutputStream totals = openReport(file, trusted)) {
      var verdicts = new VerdictWriter(session.out(), evidence);
      VerifyStats stats = verify(lines, trust, verdicts, session);
      verdicts.writeReport(stats, totals);
      Optional<String> complaint = verdicts.complaint();
      complaint.ifPresent(line -> session.tell(lines.name() + ", " + line));
      return complaint.isEmpty() && stats.forks() == 0 ? ExitStatus.OK : ExitStatus.NOT_VALID;
    }
  }

  /** Returns the input, and adds to {@code trusted} each ORIGIN=FILE that has no --key. */
  private @Nullable Path sortOperands(List<KeyArgument> trusted) {
    Path file = null;
    for (String operand : operands) {
      if (KeyArgument.standsForKey(operand)) {
        trusted.add(KeyArgument.parse(operand));
        continue;
      }
      if (file != null) {
        throw new CommandException(
            Text.format(
                "both %s and %s are given as input; verify reads one file, and a key needs --key",
                file, operand));
      }
      file = Path.of(operand);
    }
    return file;
  }

  /** Opens the report first, so that a bad path costs no run and no earlier report is left. */
  private OutputStream openReport(@Nullable Path input, List<KeyArgument> trusted)
      throws IOException {
    if (report == null) {
      return OutputStream.nullOutputStream();
    }
    List<Path> sources = new ArrayList<>(trusted.stream().map(KeyArgument::file).toList());
    sources.add(input == null || input.toString().equals("-") ? Path.of("/dev/stdin") : input);
    OutputFile.checkNotRead("--report", report, sources);
    return Files.newOutputStream(report);
  }

  private VerifyStats verify(
      LineReader lines, KeysForRun trust, VerdictWriter verdicts, Session session)
      throws IOException {
    // The rest of the heap is for parsing a message of the greatest length.
    long readAhead = Math.min(MAX_READ_AHEAD, Runtime.getRuntime().maxMemory() / 4);
    var verifier =
        new OrderedVerifier(trust, readAhead, verdicts, fork -> session.tell(describe(fork)));
    lines.onPause(
        () -> {
          verifier.settleAll();
          verdicts.flush();
        });
    var json = new JsonLines(lines, limit.bytes());
    try (Progress progress = Progress.besideOutput(session, "verifying")) {
      for (long count = 1; json.next(); count++) {
        try {
          verifier.add(lines.number(), json.marked());
        } catch (MalformedException e) {
          verifier.addMalformed(lines.number(), e.reason());
        }
        progress.update(count, lines.fraction());
      }
    } catch (IOException e) {
      // Lines that were read before the input failed still get their verdicts.
      verifier.settleAll();
      verdicts.flush();
      throw e;
    }
    VerifyStats stats = verifier.finish();
    verdicts.flush();
    return stats;
  }

  private static String describe(Fork fork) {
    try {
      return Text.format(
          "fork: %s signed two histories of tree %s, which differ at size %d",
          fork.first().origin(), fork.first().inspect().treeId(), fork.size());
    } catch (MalformedException e) {
      throw new AssertionError("both messages of a fork are valid", e);
    }
  }
}
