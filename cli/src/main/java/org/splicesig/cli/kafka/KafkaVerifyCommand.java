package org.splicesig.cli.kafka;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.Converters;
import org.splicesig.cli.Session;
import org.splicesig.kafka.KafkaSettings;
import org.splicesig.kafka.UnboundRecords;
import org.splicesig.kafka.VerifyingWorker;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code splicesig kafka verify}. */
@Command(
    name = "verify",
    description =
        "Pass the valid records of one topic on to another, exactly once, with evidence as their"
            + " signatures. Prints the URL of its metrics once it has started, and runs until"
            + " SIGTERM.",
    // Picocli would show --key twice.
    customSynopsis = {
      "splicesig kafka verify --bootstrap=HOST:PORT --from=TOPIC --to=TOPIC",
      "                              --rejected=TOPIC --key=ORIGIN=FILE...",
      "                              (--context=TEXT | --any-context) [OPTION...]"
    })
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class KafkaVerifyCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private WorkerOptions options;

  @Option(
      names = "--rejected",
      required = true,
      paramLabel = "TOPIC",
      description = "For records that are not valid, with the verdict in a header.")
  private String rejected;

  @Option(
      names = "--key",
      required = true,
      arity = "1..*",
      paramLabel = "ORIGIN=FILE",
      description =
          "A public key to trust for ORIGIN, or a directory of them. Each is read again every"
              + " second.")
  private List<String> keys;

  @Option(
      names = "--context",
      paramLabel = "TEXT",
      converter = Converters.Context.class,
      description =
          "Reject records that were signed for any other context. A signer's default is the name of its input topic.")
  private @Nullable String context;

  @Option(
      names = "--any-context",
      description = "In place of --context: take records that were signed for any topic.")
  private boolean anyContext;

  @Option(
      names = "--unbound",
      paramLabel = "WHICH",
      description =
          "Which records to take whose signature leaves out their key: none, values (all but"
              + " tombstones) or all. Default: values.")
  private UnboundRecords unbound = UnboundRecords.VALUES;

  @Option(
      names = "--latency",
      paramLabel = "MS",
      converter = Converters.Whole.class,
      description =
          "Let a record wait this many milliseconds for a newer root that settles it too."
              + " Default: ${DEFAULT-VALUE}.")
  private int latencyMillis = 100;

  @Option(
      names = "--key-wait",
      paramLabel = "SECONDS",
      converter = Converters.Whole.class,
      description =
          "Hold a partition this long for an unknown key to appear in the key files. Default:"
              + " ${DEFAULT-VALUE}.")
  private int keyWaitSeconds;

  @Override
  public Integer call() throws IOException {
    if (anyContext == (context != null)) {
      throw new CommandException(
          "give either --context with what the records were signed for, which by default is the"
              + " name of the signer's input topic, or --any-context");
    }
    Session session = Session.of(spec);
    KafkaSettings kafka = options.settings();
    WatchedKeyFiles files = WatchedKeyFiles.read(keys, session::tell);
    if (files.isEmpty() && keyWaitSeconds == 0) {
      throw new CommandException(
          "there is no key in any directory, so every record would be rejected");
    }
    VerifyingWorker.Builder worker =
        VerifyingWorker.builder(files.keys())
            .unbound(unbound)
            .idleDelay(Duration.ofMillis(latencyMillis))
            .keyWait(Duration.ofSeconds(keyWaitSeconds))
            .maxBytes(options.bufferBytes)
            .onFork(
                fork ->
                    session.tell(
                        "a key of %s has signed two histories of one tree: it was cloned, or is lying"
                            .formatted(fork.first().origin())));
    if (context == null) {
      worker.anyContext();
    } else {
      worker.requireContext(context);
    }
    return WorkerProcess.run(
        session,
        options,
        () -> worker.start(kafka, options.from, options.to, rejected),
        files::refresh);
  }
}
