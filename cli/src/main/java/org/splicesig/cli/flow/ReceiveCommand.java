package org.splicesig.cli.flow;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.splicesig.TrustedKeys;
import org.splicesig.cli.Converters;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.Session;
import org.splicesig.cli.schemes.ResearchOption;
import org.splicesig.schemes.flow.Arrival;
import org.splicesig.schemes.flow.FlowReceiver;
import org.splicesig.schemes.flow.FlowVerifier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code splicesig flow receive}. */
@Command(
    name = "receive",
    description = "Print each authentic packet once, as a line, and count the datagrams on exit.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class ReceiveCommand implements Callable<Integer> {
  /** Lines are held back for at most this many datagrams, even in a flood that never pauses. */
  private static final int FLUSH_EVERY = 64;

  @Spec private CommandSpec spec;

  @Option(
      names = "--key",
      required = true,
      paramLabel = "FILE",
      description = "The sender's public key or certificate. Repeat it to trust several.")
  private List<Path> keyFiles;

  @Mixin private ResearchOption research;

  @Option(
      names = "--origin",
      required = true,
      paramLabel = "NAME",
      converter = Converters.Origin.class,
      description = "The origin that the sender signs as.")
  private String origin;

  @Option(
      names = "--listen",
      required = true,
      paramLabel = "HOST:PORT",
      converter = FlowConverters.Address.class,
      description =
          "A local address, such as 0.0.0.0:4000 or [::]:4000, or a multicast group to join. Port 0"
              + " takes a free one.")
  private InetSocketAddress address;

  @Option(
      names = "--idle",
      paramLabel = "SECONDS",
      converter = FlowConverters.Seconds.class,
      description = "Exit once no datagram has come for this long. Default: run until interrupted.")
  private Duration idle = ChronoUnit.FOREVER.getDuration();

  @Option(
      names = "--skew",
      paramLabel = "SECONDS",
      converter = FlowConverters.Seconds.class,
      defaultValue = "1",
      description =
          "Reject as late what was signed more than this long before the start. Raise it for a"
              + " sender whose clock is behind. Default: ${DEFAULT-VALUE}.")
  private Duration skew;

  @Option(
      names = "--interface",
      paramLabel = "NAME",
      converter = FlowConverters.Interface.class,
      description = "For a group: the interface to join it on. Default: the group's route.")
  private @Nullable NetworkInterface via;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Session session = Session.of(spec);
    try (FlowReceiver receiver = listen()) {
      var counts = new DatagramCounts(session, () -> receiver.stats().dropped());
      try (var ending = new FinalReport(receiver::close, counts::report)) {
        InetSocketAddress local = receiver.address();
        String host = InetAddresses.toAddrString(local.getAddress());
        session.tell("listening on " + HostAndPort.fromParts(host, local.getPort()));
        print(receiver, new PacketPrinter(session, counts));
      }
    }
    return ExitStatus.OK;
  }

  private FlowReceiver listen() throws IOException {
    TrustedKeys keys = TrustedKeys.empty();
    for (Path file : keyFiles) {
      research.publicKeys(file).addTo(keys, origin);
    }
    FlowVerifier verifier = FlowVerifier.builder(origin, keys).skew(skew).build();
    if (via == null) {
      return FlowReceiver.builder(verifier, address).start();
    }
    FlowConverters.requireGroup(address, "--interface");
    return FlowReceiver.builder(verifier, address).networkInterface(via).start();
  }

  private void print(FlowReceiver receiver, PacketPrinter printer)
      throws IOException, InterruptedException {
    Optional<Arrival> next = receiver.receive(idle);
    while (next.isPresent()) {
      for (int taken = 1; next.isPresent(); taken++) {
        printer.take(next.get());
        next = taken < FLUSH_EVERY ? receiver.receive(Duration.ZERO) : Optional.empty();
      }
      printer.flush();
      next = receiver.receive(idle);
    }
  }
}
