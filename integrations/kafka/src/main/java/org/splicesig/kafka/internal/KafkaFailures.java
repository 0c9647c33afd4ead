package org.splicesig.kafka.internal;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.InvalidCommitOffsetSizeException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTxnTimeoutException;
import org.apache.kafka.common.errors.OffsetMetadataTooLarge;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.UnsupportedCompressionTypeException;
import org.splicesig.kafka.WorkerException;

/** Sorts and words the failures of Kafka's clients, which often hide the cause some levels down. */
final class KafkaFailures {
  private static final int MAX_LINE = 500;

  private static final ImmutableList<Class<? extends Throwable>> LASTING =
      ImmutableList.of(
          // Kafka's own class for these: a failed login, denied access, an old broker and more.
          InvalidConfigurationException.class,
          ConfigException.class,
          FencedInstanceIdException.class,
          InvalidCommitOffsetSizeException.class,
          InvalidTxnTimeoutException.class,
          OffsetMetadataTooLarge.class,
          PolicyViolationException.class,
          UnsupportedCompressionTypeException.class,
          // The clients' constructors wrap even these.
          Error.class);

  private KafkaFailures() {}

  static boolean has(Throwable failure, Class<? extends Throwable> kind) {
    return Throwables.getCausalChain(failure).stream().anyMatch(kind::isInstance);
  }

  /** Returns whether trying again is of no use until a person has done something. */
  static boolean isLasting(Throwable failure) {
    return LASTING.stream().anyMatch(kind -> has(failure, kind));
  }

  /** Returns whether a topic will never take what was sent, though it may take other records. */
  static boolean blamesRecord(Throwable failure) {
    return failure instanceof RecordTooLargeException
        || failure instanceof RecordBatchTooLargeException
        || failure instanceof InvalidRecordException
        || failure instanceof InvalidTimestampException;
  }

  /** Throws if a queue has ended, given its {@code terminated()}. */
  static void stopIfEnded(String queue, CompletableFuture<Void> terminated) throws WorkerException {
    if (terminated.isDone()) {
      try {
        terminated.join();
      } catch (CompletionException e) {
        throw stop(queue + " has ended", e);
      }
      throw new WorkerException(queue + " was closed", null);
    }
  }

  static WorkerException stop(String what, Throwable failure) {
    // The JAAS parser quotes the word that it stumbles on, so not even the cause is kept.
    if (Throwables.getCausalChain(failure).stream()
        .flatMap(cause -> Arrays.stream(cause.getStackTrace()))
        .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"))) {
      return new WorkerException(
          "sasl.jaas.config cannot be parsed; its form is: CLASS required name=\"value\" ...;",
          null);
    }
    return new WorkerException(what + ": " + describe(failure), failure);
  }

  /** Returns the messages of a failure and its causes as one short line. */
  static String describe(Throwable failure) {
    List<Throwable> chain = Throwables.getCausalChain(failure);
    Set<String> parts = new LinkedHashSet<>();
    for (Throwable cause : chain) {
      String message = cause.getMessage();
      if (cause instanceof FileSystemException file && file.getReason() == null) {
        parts.add(cause instanceof NoSuchFileException ? "no such file" : "it cannot be read");
      } else if (cause instanceof Error) {
        // Its class says more than its message.
        parts.add(cause.toString());
      } else if (message != null && !message.equals(String.valueOf(cause.getCause()))) {
        parts.add(message);
      }
    }
    String line = parts.isEmpty() ? failure.toString() : String.join(": ", parts);
    line = CharMatcher.whitespace().trimAndCollapseFrom(line, ' ');
    return line.length() <= MAX_LINE ? line : line.substring(0, MAX_LINE) + "...";
  }
}
