package org.splicesig.cli.lines;

import org.splicesig.MessageJson;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.Converters;
import picocli.CommandLine.Option;

/** The option that bounds one message. */
public final class MessageLimit {
  @Option(
      names = "--max-message",
      paramLabel = "SIZE",
      converter = Converters.Size.class,
      description = "The longest message, such as 64K. Default: 16MiB.")
  private long bytes = MessageJson.DEFAULT_MAX_MESSAGE_BYTES;

  /** Returns the limit. */
  public int bytes() {
    if (bytes > MessageJson.MAX_MESSAGE_BYTES) {
      throw new CommandException(
          "--max-message may be at most " + (MessageJson.MAX_MESSAGE_BYTES >> 20) + "MiB");
    }
    return (int) bytes;
  }
}
