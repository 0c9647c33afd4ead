package org.splicesig.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.util.Optional;

/**
 * Asks for a password on the controlling terminal. {@link java.io.Console} works only if standard
 * input and output are both that terminal, and {@code sign} is nearly always in a pipe.
 */
final class PasswordPrompt {
  private static final File TERMINAL = new File("/dev/tty");

  private PasswordPrompt() {}

  static Optional<char[]> ask(String prompt) {
    try {
      return Optional.of(askOnTerminal(prompt).toCharArray());
    } catch (IOException noTerminal) {
      return Optional.ofNullable(System.console()).map(tty -> tty.readPassword("%s", prompt));
    }
  }

  private static String askOnTerminal(String prompt) throws IOException {
    String settings = stty("-g");
    // Ctrl-C at the prompt must not leave the terminal without its echo.
    Thread onInterrupt = new Thread(() -> restore(settings));
    Runtime.getRuntime().addShutdownHook(onInterrupt);
    try (OutputStream out = new FileOutputStream(TERMINAL);
        BufferedReader in = Files.newBufferedReader(TERMINAL.toPath())) {
      stty("-echo");
      out.write(prompt.getBytes(UTF_8));
      String line = in.readLine();
      out.write('\n');
      return line == null ? "" : line;
    } finally {
      restore(settings);
      Runtime.getRuntime().removeShutdownHook(onInterrupt);
    }
  }

  private static void restore(String settings) {
    try {
      stty(settings);
    } catch (IOException e) {
      // The terminal has gone, and its settings with it.
    }
  }

  private static String stty(String argument) throws IOException {
    Process stty =
        new ProcessBuilder("stty", argument)
            .redirectInput(TERMINAL)
            .redirectError(Redirect.DISCARD)
            .start();
    String answer = new String(stty.getInputStream().readAllBytes(), UTF_8).strip();
    if (stty.onExit().join().exitValue() != 0) {
      throw new IOException("stty failed");
    }
    return answer;
  }
}
