package org.splicesig.cli.kafka;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.splicesig.SignQueue;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.Converters;
import org.splicesig.cli.Session;
import org.splicesig.cli.sign.SigningKeyOptions;
import org.splicesig.kafka.KafkaSettings;
import org.splicesig.kafka.SigningWorker;
import org.splicesig.splice.SigningMode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code splicesig kafka sign}. */
@Command(
    name = "sign",
    description =
        "Sign the key and value of each record of one topic into another, exactly once. Prints the URL of"
            + " its metrics once it has started, and runs until SIGTERM.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class KafkaSignCommand implements Callable<Integer> {
  private static final int MAX_BATCH = 1 << 22;

  @Spec private CommandSpec spec;
  @Mixin private WorkerOptions options;
  @Mixin private SigningKeyOptions key;

  @Option(
      names = "--origin",
      required = true,
      paramLabel = "NAME",
      converter = Converters.Origin.class,
      description = "Who signs, such as a.example.")
  private String origin;

  @Option(
      names = "--context",
      paramLabel = "TEXT",
      converter = Converters.Context.class,
      description = "What the records are signed for. Default: the input topic's name.")
  private @Nullable String context;

  @Option(
      names = "--value-only",
      description =
          "Do not sign a record's key, for a pipeline that changes it. A tombstone's key is signed"
              + " all the same.")
  private boolean valueOnly;

  @Option(
      names = "--rejected",
      paramLabel = "TOPIC",
      description =
          "For records that the output refuses, such as those too large once signed. Without it"
              + " the worker stops at one.")
  private @Nullable String rejected;

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description = "spliced, merkle or simple. Default: ${DEFAULT-VALUE}.")
  private SigningMode mode = SigningMode.SPLICED;

  @Option(
      names = "--max-batch",
      paramLabel = "N",
      converter = Converters.Positive.class,
      description = "The most records under one root signature. Default: ${DEFAULT-VALUE}.")
  private int maxBatch = 16_384;

  @Option(
      names = "--key-retry",
      paramLabel = "SECONDS",
      converter = Converters.Whole.class,
      description =
          "Try a key that fails or misses its deadline again for this long, before stopping."
              + " Default: ${DEFAULT-VALUE}.")
  private int keyRetrySeconds = 60;

  @Override
  public Integer call() throws IOException {
    if (maxBatch > MAX_BATCH) {
      throw new CommandException("--max-batch may be at most " + MAX_BATCH);
    }
    Session session = Session.of(spec);
    KafkaSettings kafka = options.settings();
    // What is in the queue is signed even if its partition has gone, so it holds only a few
    // batches.
    int capacity = Math.max(500, mode == SigningMode.SIMPLE ? 0 : 4 * maxBatch);
    SignQueue.Builder queue =
        key.limit(mode.builder(origin, key.open(session)))
            .maxBatch(maxBatch)
            .maxMessages(capacity)
            .maxBytes(Long.MAX_VALUE);
    SigningWorker.Builder worker =
        SigningWorker.builder(queue)
            .keyRetry(Duration.ofSeconds(keyRetrySeconds))
            .maxBytes(options.bufferBytes);
    if (context != null) {
      worker.context(context);
    }
    if (valueOnly) {
      worker.valueOnly();
    }
    if (rejected != null) {
      worker.rejected(rejected);
    }
    return WorkerProcess.run(
        session, options, () -> worker.start(kafka, options.from, options.to), () -> {});
  }
}
