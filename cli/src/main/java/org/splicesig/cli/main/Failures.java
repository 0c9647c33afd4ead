package org.splicesig.cli.main;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.splicesig.SigningException;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.Session;
import org.splicesig.cli.StandardOutput;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever a command throws into one line and an exit status. */
final class Failures {
  private Failures() {}

  static int report(Throwable failure, Session session) {
    List<Throwable> causes = Throwables.getCausalChain(failure);
    if (causes.stream().anyMatch(StandardOutput.ClosedException.class::isInstance)) {
      return ExitStatus.OUTPUT_CLOSED;
    }
    session.tell(
        causes.stream().anyMatch(OutOfMemoryError.class::isInstance)
            ? "out of memory in a heap of %d MiB; allow more with JAVA_OPTS=-Xmx..."
                .formatted(Runtime.getRuntime().maxMemory() >> 20)
            : describe(unwrap(failure)));
    if (session.environment().containsKey("SPLICESIG_DEBUG")) {
      failure.printStackTrace(session.err());
    }
    return unwrap(failure) instanceof Error ? ExitStatus.CRASHED : ExitStatus.FAILED;
  }

  /**
   * Takes what ended a thread. An {@link Error} on any thread ends the process at once. No shutdown
   * hook runs, since one might wait for the thread that has died.
   */
  static void uncaught(Thread thread, Throwable failure, Session session) {
    if (!(failure instanceof Error)) {
      session.tell("internal error on the thread " + thread.getName());
      failure.printStackTrace(session.err());
      return;
    }
    try {
      report(failure, session);
    } finally {
      Runtime.getRuntime().halt(ExitStatus.CRASHED);
    }
  }

  /** Returns the cause of an exception that only carries it across a call or a thread. */
  private static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    if (cause != null
        && (failure instanceof UncheckedIOException
            || failure instanceof CompletionException
            || failure instanceof ExecutionException
            || failure instanceof CommandLine.ExecutionException)) {
      return unwrap(cause);
    }
    return failure;
  }

  private static String describe(Throwable failure) {
    if (failure instanceof ParameterException usage) {
      return describeUsage(usage);
    }
    if (failure instanceof FileSystemException file && file.getReason() == null) {
      return file.getFile() + ": " + reason(file);
    }
    String message = failure.getMessage();
    boolean forUsers =
        failure instanceof CommandException
            || failure instanceof IOException
            || failure instanceof SigningException
            || failure instanceof IllegalArgumentException;
    return forUsers && message != null
        ? message
        : "internal error: " + failure + " (SPLICESIG_DEBUG=1 shows where)";
  }

  private static String describeUsage(ParameterException usage) {
    String message = String.valueOf(usage.getMessage()).replaceFirst("^Error: ", "");
    // An argument that is out of place is quoted, and may be a database's URL.
    message = message.replaceAll("(?s)(jdbc:|postgres(ql)?://).*", "$1...'");
    if (usage instanceof UnmatchedArgumentException typo && !typo.getSuggestions().isEmpty()) {
      message += "; did you mean " + typo.getSuggestions().get(0) + "?";
    }
    String command = usage.getCommandLine().getCommandSpec().qualifiedName();
    return message + " (see '" + command + " --help')";
  }

  /** The commonest failures have a type in place of a reason. */
  private static String reason(FileSystemException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or directory";
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    return e instanceof FileAlreadyExistsException
        ? "already exists"
        : e.getClass().getSimpleName();
  }
}
