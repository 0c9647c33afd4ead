package org.splicesig.cli;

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
            : describe(failure));
    if (session.environment().containsKey("SPLICESIG_DEBUG")) {
      failure.printStackTrace(session.err());
    }
    return ExitStatus.FAILED;
  }

  private static String describe(Throwable failure) {
    Throwable cause = failure.getCause();
    if (cause != null
        && (failure instanceof UncheckedIOException
            || failure instanceof CompletionException
            || failure instanceof ExecutionException)) {
      return describe(cause);
    }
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
