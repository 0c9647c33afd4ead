package org.splicesig.cli.flow;

import com.google.common.primitives.Ints;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.SigningKey;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.Converters;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.Progress;
import org.splicesig.cli.Session;
import org.splicesig.cli.lines.LineReader;
import org.splicesig.cli.schemes.ResearchOption;
import org.splicesig.cli.sign.SigningKeyOptions;
import org.splicesig.schemes.flow.Chaining;
import org.splicesig.schemes.flow.FlowSender;
import org.splicesig.schemes.flow.FlowSigner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code splicesig flow send}. */
@Command(name = "send", description = "Sign each line, and send it as one datagram.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class SendCommand implements Callable<Integer> {
  /** A line that is too long is read this far, so that the refusal can give its length. */
  private static final int MAX_MEASURED = 1 << 20;

  @Spec private CommandSpec spec;
  @Mixin private SigningKeyOptions key;
  @Mixin private ResearchOption research;

  @Option(
      names = "--origin",
      required = true,
      paramLabel = "NAME",
      converter = Converters.Origin.class,
      description = "Who signs, such as prices.a.example. Give each feed its own.")
  private String origin;

  @Option(
      names = "--to",
      required = true,
      paramLabel = "HOST:PORT",
      converter = FlowConverters.Address.class,
      description = "A host or a multicast group. Put an IPv6 address in brackets.")
  private InetSocketAddress to;

  @Option(
      names = "--degree",
      paramLabel = "D|star",
      converter = FlowConverters.Degree.class,
      description = "The degree of a block's tree. Default: ${DEFAULT-VALUE}, which is format 1.")
  private Chaining chaining = Chaining.BINARY;

  @Option(
      names = "--block",
      paramLabel = "N",
      converter = Converters.Positive.class,
      description = "Sign a block when it has N lines. Default: ${DEFAULT-VALUE}.")
  private int block = 128;

  @Option(
      names = "--period",
      paramLabel = "MS",
      converter = Converters.Whole.class,
      description = "Or when its first line has waited this long. Default: ${DEFAULT-VALUE}.")
  private int periodMillis = 50;

  @Option(
      names = "--rate",
      paramLabel = "N",
      converter = FlowConverters.Amount.class,
      description = "Send at most N datagrams a second, evenly spaced. Default: no limit.")
  private @Nullable Double rate;

  @Option(
      names = "--max-datagram",
      paramLabel = "SIZE",
      converter = Converters.Size.class,
      description =
          "Refuse a line that needs a longer datagram; 1472 avoids fragments on Ethernet with"
              + " IPv4. Default: 65507.")
  private @Nullable Long maxDatagram;

  @Option(
      names = "--interface",
      paramLabel = "NAME",
      converter = FlowConverters.Interface.class,
      description = "For a group: the interface to send on. Default: the group's route.")
  private @Nullable NetworkInterface via;

  @Option(
      names = "--ttl",
      paramLabel = "N",
      converter = Converters.Whole.class,
      description = "For a group: the time to live. Default: 1, which no router passes.")
  private @Nullable Integer ttl;

  @Parameters(arity = "0..1", paramLabel = "FILE", description = "Default: standard input.")
  private @Nullable Path file;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Session session = Session.of(spec);
    // The key comes first: its password may be typed on the terminal that the lines come from.
    FlowSender.Builder builder = sender(key.open(session, research));
    // Closing the sender sends what came before a line that is refused.
    try (LineReader lines = LineReader.open(file, session);
        Progress progress = Progress.start(session, "sending");
        FlowSender sender = builder.start()) {
      while (lines.next()) {
        send(lines, sender);
        progress.update(lines.number(), lines.fraction());
      }
    }
    return ExitStatus.OK;
  }

  private FlowSender.Builder sender(SigningKey signingKey) {
    FlowSigner.Builder signer =
        FlowSigner.builder(origin, signingKey).chaining(chaining).maxBlock(block);
    if (maxDatagram != null) {
      signer.maxDatagram(Ints.saturatedCast(maxDatagram));
    }
    FlowSender.Builder sender =
        FlowSender.builder(signer, to).period(Duration.ofMillis(periodMillis));
    if (rate != null) {
      sender.maxPacketsPerSecond(rate);
    }
    if (via != null) {
      FlowConverters.requireGroup(to, "--interface");
      sender.networkInterface(via);
    }
    if (ttl != null) {
      FlowConverters.requireGroup(to, "--ttl");
      sender.timeToLive(ttl);
    }
    return key.limit(sender);
  }

  private static void send(LineReader lines, FlowSender sender)
      throws IOException, InterruptedException {
    try {
      sender.send(lines.bytes(MAX_MEASURED));
    } catch (IllegalArgumentException e) {
      throw new CommandException(lines.where() + ": " + e.getMessage(), e);
    } catch (MalformedException e) {
      throw new CommandException(
          lines.where()
              + ": a payload of more than "
              + MAX_MEASURED
              + " bytes does not fit a datagram; the longest payload is "
              + sender.maxPayload(),
          e);
    }
  }
}
