package org.splicesig.cli;

/** Bad use, or input that cannot be read. The message is the one line that the user sees. */
public final class CommandException extends RuntimeException {
  public CommandException(String line) {
    super(line);
  }

  public CommandException(String line, Throwable cause) {
    super(line, cause);
  }
}
