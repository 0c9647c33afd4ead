package org.splicesig.cli;

/** What a command returns. */
public final class ExitStatus {
  public static final int OK = 0;

  /** A message or an archive is not valid, or a key has signed two histories of one tree. */
  public static final int NOT_VALID = 1;

  /** Bad use, or input that cannot be read. */
  public static final int FAILED = 2;

  /** An {@link Error} ended the run. A supervisor should start a server again. */
  public static final int CRASHED = 70;

  /**
   * A gateway could not start, for a cause that may pass. The number is EX_TEMPFAIL of sysexits.
   */
  public static final int TRY_AGAIN = 75;

  /** What a shell reports after SIGPIPE. Not 0, since the rest of the input was not judged. */
  public static final int OUTPUT_CLOSED = 141;

  private ExitStatus() {}
}
