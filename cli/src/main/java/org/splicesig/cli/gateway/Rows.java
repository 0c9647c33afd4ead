package org.splicesig.cli.gateway;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.stream.Stream;
import org.splicesig.cli.Session;
import org.splicesig.cli.Text;
import picocli.CommandLine.Model.CommandSpec;

/** Prints a list for people and for {@code cut} alike: a line for each row, with tabs. */
final class Rows {
  private Rows() {}

  static void print(CommandSpec command, String... fields) throws IOException {
    Session.of(command)
        .print(
            Stream.of(fields)
                .map(field -> field.isEmpty() ? "-" : Text.printable(field))
                .collect(joining("\t", "", "\n")));
  }
}
