package org.splicesig.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;

/**
 * What a command has of the outside world.
 *
 * @param in standard input, not buffered
 * @param out standard output, not buffered. Let its exceptions pass: they end the run properly.
 * @param err standard error, flushed at each line
 * @param outIsTerminal whether a person is watching {@code out}
 * @param errIsTerminal whether a person is watching {@code err}, and progress should be shown
 * @param environment the environment variables
 * @param askPassword shows a prompt and reads a password; gives nothing if nobody can be asked
 */
public record Session(
    InputStream in,
    OutputStream out,
    PrintWriter err,
    boolean outIsTerminal,
    boolean errIsTerminal,
    Map<String, String> environment,
    Function<String, Optional<char[]>> askPassword) {

  public Session {
    out = new StandardOutput(out);
  }

  /** The root command, which has the session of its subcommands. */
  public interface Holder {
    Session session();
  }

  /** Returns the session of a running command, from its {@code @Spec} field. */
  public static Session of(CommandSpec command) {
    return ((Holder) command.root().userObject()).session();
  }

  /** Returns a session with no terminal. */
  public static Session of(
      InputStream in, OutputStream out, OutputStream err, Map<String, String> environment) {
    return new Session(in, out, writer(err), false, false, environment, prompt -> Optional.empty());
  }

  /** Java cannot tell which streams are terminals, so the launcher says. */
  public static Session ofProcess() {
    return new Session(
        new FileInputStream(FileDescriptor.in),
        // System.out would swallow a failed write.
        new FileOutputStream(FileDescriptor.out),
        writer(System.err),
        Boolean.getBoolean("splicesig.terminal.out"),
        Boolean.getBoolean("splicesig.terminal.err"),
        System.getenv(),
        PasswordPrompt::ask);
  }

  private static PrintWriter writer(OutputStream stream) {
    return new PrintWriter(new OutputStreamWriter(stream, UTF_8), true);
  }

  /** Writes {@code text} to standard output now, as UTF-8. */
  public void print(String text) throws IOException {
    if (!text.isEmpty()) {
      out.write(text.getBytes(UTF_8));
      out.flush();
    }
  }

  /** Writes one line to standard error. It may quote a user's text: controls are escaped. */
  public void tell(String line) {
    err.println((errIsTerminal ? Progress.ERASE : "") + "splicesig: " + Text.printable(line));
  }
}
