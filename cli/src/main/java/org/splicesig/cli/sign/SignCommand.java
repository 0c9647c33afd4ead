package org.splicesig.cli.sign;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.Converters;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.Progress;
import org.splicesig.cli.Session;
import org.splicesig.cli.Text;
import org.splicesig.cli.lines.JsonLines;
import org.splicesig.cli.lines.LineReader;
import org.splicesig.cli.lines.MessageLimit;
import org.splicesig.cli.schemes.ResearchOption;
import org.splicesig.splice.SigningMode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code splicesig sign}. */
@Command(name = "sign", description = "Sign each line, and write the signed messages as JSON.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class SignCommand implements Callable<Integer> {
  private static final int DEFAULT_BATCH = 16_384;
  private static final long DEFAULT_BATCH_BYTES = 32 << 20;

  enum Input {
    LINES,
    JSONL;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Spec private CommandSpec spec;
  @Mixin private SigningKeyOptions key;

  @Option(
      names = "--origin",
      required = true,
      paramLabel = "NAME",
      converter = Converters.Origin.class,
      description = "Who signs, such as a.example.")
  private String origin;

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description = "spliced, merkle or simple. Default: ${DEFAULT-VALUE}.")
  private SigningMode mode = SigningMode.SPLICED;

  @Option(
      names = "--batch",
      paramLabel = "N",
      converter = Converters.Positive.class,
      description =
          "Cut a batch after exactly N messages, and at the end. By default a pipe that pauses"
              + " gets its signatures at once.")
  private @Nullable Integer exactBatch;

  @Option(
      names = "--context",
      paramLabel = "TEXT",
      converter = Converters.Context.class,
      description = "What the messages are for, such as a conversation. It is signed with them.")
  private String context = "";

  @Option(
      names = "--input",
      paramLabel = "FORMAT",
      description =
          "lines: each line is a message, as bytes (the default). jsonl: each is an object with"
              + " text, data or digest, and perhaps context and splice_to.")
  private Input input = Input.LINES;

  @Mixin private MessageLimit limit;
  @Mixin private ResearchOption research;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "The messages, one a line. Default: standard input.")
  private @Nullable Path file;

  SignCommand() {}

  @Override
  public Integer call() throws IOException {
    if (exactBatch != null && exactBatch > BatchSigner.MAX_MESSAGES) {
      throw new CommandException("--batch may be at most " + BatchSigner.MAX_MESSAGES);
    }
    Session session = Session.of(spec);
    // The key comes first: its password may be typed on the terminal that the lines come from.
    var builder = key.limit(mode.builder(origin, key.open(session, research)));
    try (LineReader lines = LineReader.open(file, session);
        OutputStream out = new BufferedOutputStream(session.out(), 1 << 16);
        BatchSigner signer = new BatchSigner(builder, out);
        Progress progress = Progress.besideOutput(session, "signing")) {
      lines.onPause(
          () -> {
            if (exactBatch == null) {
              signer.sign();
            }
            out.flush();
          });
      try {
        read(lines, signer, progress);
      } catch (MalformedException e) {
        // What came before a bad line or a failed read is not lost with it.
        signer.sign();
        throw new CommandException(lines.where() + ": " + e.reason(), e);
      } catch (IOException | CommandException e) {
        signer.sign();
        throw e;
      }
      signer.sign();
    }
    return ExitStatus.OK;
  }

  private void read(LineReader lines, BatchSigner signer, Progress progress)
      throws IOException, MalformedException {
    int maxBytes = limit.bytes();
    long heap = Runtime.getRuntime().maxMemory();
    JsonLines json = input == Input.JSONL ? new JsonLines(lines, maxBytes) : null;
    for (long count = 1; json == null ? lines.next() : json.next(); count++) {
      if (exactBatch != null && signer.heldBytes() > heap / 3) {
        throw new CommandException(
            Text.format(
                "%s: --batch %d does not fit in a heap of %d MiB; lower it, leave it out, or allow"
                    + " more with JAVA_OPTS=-Xmx...",
                lines.where(), exactBatch, heap >> 20));
      }
      if (json == null && lines.startsUtf16()) {
        Session.of(spec)
            .tell(
                lines.name() + " looks like UTF-16; its bytes are signed as they are, not as text");
      }
      Outgoing message =
          json == null
              ? new Outgoing(Message.of(lines.bytes(maxBytes), context), List.of())
              : json.outgoing(context);
      signer.add(message, lines.length());
      if (isFull(signer, heap)) {
        signer.sign();
      }
      progress.update(count, lines.fraction());
    }
  }

  private boolean isFull(BatchSigner signer, long heap) {
    if (mode == SigningMode.SIMPLE) {
      return true;
    }
    if (exactBatch != null) {
      return signer.size() == exactBatch;
    }
    return signer.size() == DEFAULT_BATCH
        || signer.heldBytes() >= Math.min(DEFAULT_BATCH_BYTES, heap / 16);
  }
}
