package org.splicesig.cli.main;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.splicesig.cli.Run;
import org.splicesig.cli.Session;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/**
 * Holds the command line to what was released. Each line of the stored list is something that a
 * user's script may rely on, so lines are added to it and never removed. The one change allowed is
 * that a "requires" line gets shorter.
 */
class CompatibilityTest {
  private static final Path RELEASED = Path.of("src/test/resources/released-commands.txt");

  private final CommandSpec root =
      Splicesig.model(
              Session.of(
                  InputStream.nullInputStream(),
                  OutputStream.nullOutputStream(),
                  OutputStream.nullOutputStream(),
                  Map.of()))
          .getCommandSpec();

  @Test
  void allThatWasReleasedIsStillTaken() throws IOException {
    assertThat(promises()).containsAll(Files.readAllLines(RELEASED));
  }

  @Test
  void allThatIsTakenIsListed() throws IOException {
    Set<String> unlisted = promises();
    Files.readAllLines(RELEASED).forEach(unlisted::remove);
    Path additions = Files.write(Path.of("target/unlisted-commands.txt"), unlisted);
    assertThat(unlisted)
        .as("new promises; if they are meant, add %s to %s", additions, RELEASED)
        .isEmpty();
  }

  /** Only the named command's model is built for a run, and it must be the one that was checked. */
  @Test
  void eachCommandHasTheSameHelpAloneAsInTheWholeModel() {
    for (CommandSpec command : commands(root).filter(c -> !c.helpCommand()).toList()) {
      String[] words = (command.qualifiedName() + " --help").split(" ");
      Object[] arguments = Stream.of(words).skip(1).toArray();
      assertThat(Run.of(arguments).succeeded().out())
          .isEqualTo(command.commandLine().getUsageMessage(Ansi.OFF));
      assertThat(command.usageMessage().description()).as(command.qualifiedName()).isNotEmpty();
      assertThat(command.args())
          .filteredOn(argument -> !argument.hidden())
          .allSatisfy(argument -> assertThat(argument.description()).isNotEmpty());
    }
  }

  private Set<String> promises() {
    Set<String> promises = new TreeSet<>();
    for (CommandSpec command : commands(root).toList()) {
      String name = command.qualifiedName();
      promises.add(name);
      // One more required argument would break every script.
      List<String> required = new ArrayList<>();
      for (OptionSpec option : command.options()) {
        for (String spelling : option.names()) {
          describe(name + " " + spelling, option, promises);
        }
        if (option.required()) {
          required.add(option.longestName());
        }
      }
      for (PositionalParamSpec operand : command.positionalParameters()) {
        String position = "#" + (operand.index().min() + 1);
        describe(name + " " + position, operand, promises);
        if (operand.required()) {
          required.add(position);
        }
      }
      promises.add(name + " requires " + new TreeSet<>(required));
    }
    return promises;
  }

  private static void describe(String name, ArgSpec argument, Set<String> promises) {
    promises.add(name + (argument.arity().max() > 0 ? " VALUE" : ""));
    if (argument.isMultiValue()) {
      promises.add(name + " repeats");
    }
    CompletionCommand.values(argument).forEach(value -> promises.add(name + " = " + value));
  }

  private static Stream<CommandSpec> commands(CommandSpec command) {
    return Stream.concat(
        Stream.of(command),
        command.subcommands().values().stream().flatMap(child -> commands(child.getCommandSpec())));
  }
}
