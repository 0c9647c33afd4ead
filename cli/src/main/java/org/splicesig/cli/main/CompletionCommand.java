package org.splicesig.cli.main;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.io.Resources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.Session;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * Prints a completion script: a table made from the model that parses the command line, inside a
 * template for the shell. Picocli's own script changes zsh's options, takes a command's name
 * anywhere in the line for the command, and offers no file after {@code verify --key}.
 */
@Command(
    name = "completion",
    description = "Print a script that completes commands and options in a shell.",
    footer =
        "%nIn ~/.bashrc, or in ~/.zshrc after compinit:%n  eval \"$(splicesig completion SHELL)\"")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class CompletionCommand implements Callable<Integer> {
  enum Shell {
    BASH,
    ZSH;

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "SHELL", arity = "0..1", description = "bash (the default) or zsh.")
  private Shell shell = Shell.BASH;

  @Override
  public Integer call() throws IOException {
    Session session = Session.of(spec);
    Map<String, List<String>> table = new LinkedHashMap<>();
    tabulate(Splicesig.model(session).getCommandSpec(), table);
    var cases = new StringJoiner("\n");
    table.forEach(
        (after, words) ->
            cases.add("    '%s') echo '%s' ;;".formatted(after, String.join(" ", words))));
    String common = template("sh").replace("@TABLE@", cases.toString());
    session.print(template(shell.toString()).replace("@COMMON@", common));
    return ExitStatus.OK;
  }

  /** Adds what may follow the command, a dash, and each option whose values are known. */
  private static void tabulate(CommandSpec command, Map<String, List<String>> table) {
    String name = command.qualifiedName();
    CommandSpec described = command.helpCommand() ? command.parent() : command;
    List<String> operands = new ArrayList<>(described.subcommands().keySet());
    command.positionalParameters().forEach(operand -> operands.addAll(values(operand)));
    table.put(name, operands);

    List<OptionSpec> options = command.options().stream().filter(o -> !o.hidden()).toList();
    table.put(name + " -", options.stream().map(OptionSpec::longestName).toList());
    for (OptionSpec option : options) {
      if (!values(option).isEmpty()) {
        table.put(name + " " + option.longestName(), values(option));
      }
    }
    command.subcommands().values().forEach(child -> tabulate(child.getCommandSpec(), table));
  }

  /** Returns the values that an argument is known to take. Any letter case is accepted. */
  static List<String> values(ArgSpec argument) {
    List<String> values = new ArrayList<>();
    if (argument.completionCandidates() != null) {
      argument.completionCandidates().forEach(value -> values.add(Ascii.toLowerCase(value)));
    }
    return values;
  }

  private static String template(String extension) throws IOException {
    return Resources.toString(
        Resources.getResource(CompletionCommand.class, "completion." + extension), UTF_8);
  }
}
