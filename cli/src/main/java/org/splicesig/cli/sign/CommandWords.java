package org.splicesig.cli.sign;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.splicesig.cli.CommandException;

/**
 * Splits {@code --key-command} into a program and its arguments. Quotes group; what would need a
 * shell is refused, since passing it on as text would surprise whoever wrote it.
 */
final class CommandWords {
  private static final String SHELL_SYNTAX = "|&;<>$`\\";

  private CommandWords() {}

  static List<String> split(String command) {
    List<String> words = new ArrayList<>();
    @Nullable StringBuilder word = null;
    for (int i = 0; i < command.length(); i++) {
      char c = command.charAt(i);
      if (Character.isWhitespace(c)) {
        if (word != null) {
          words.add(word.toString());
          word = null;
        }
        continue;
      }
      if (word == null) {
        word = new StringBuilder();
      }
      if (c == '\'' || c == '"') {
        int end = command.indexOf(c, i + 1);
        if (end < 0) {
          throw new CommandException("--key-command has a " + c + " that is never closed");
        }
        word.append(command, i + 1, end);
        i = end;
      } else if (SHELL_SYNTAX.indexOf(c) >= 0) {
        throw new CommandException(
            "--key-command is not run by a shell; quote the " + c + ", or use a script");
      } else {
        word.append(c);
      }
    }
    if (word != null) {
      words.add(word.toString());
    }
    return words;
  }
}
