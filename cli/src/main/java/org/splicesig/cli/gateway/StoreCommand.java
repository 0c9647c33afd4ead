package org.splicesig.cli.gateway;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.splicesig.cli.Session;
import org.splicesig.cli.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code splicesig store}. */
@Command(name = "store", description = "Move a gateway between SQLite and PostgreSQL.")
public final class StoreCommand {
  @Spec private @Nullable CommandSpec spec;

  @Command(
      description = "Copy a stopped gateway's store, tokens and peers, and switch it to the copy.")
  void copy(
      @Mixin Target target,
      @Option(
              names = "--to",
              required = true,
              paramLabel = "JDBC_URL|sqlite",
              description = "A PostgreSQL database, as for 'init --store', or the word sqlite.")
          String to)
      throws IOException {
    Session session = Session.of(requireNonNull(spec));
    String done;
    if (to.equals("sqlite")) {
      target.open().moveToSqlite();
      done = "is on SQLite now; the database's schema can be dropped";
    } else {
      Path old = target.open().moveToPostgres(to, session.environment());
      done = "is on PostgreSQL now; " + old + " can be deleted";
    }
    session.print(Text.printable(target.path() + " " + done) + "\n");
  }
}
