package org.splicesig.cli.gateway;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.Session;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code splicesig backup}. */
@Command(
    name = "backup",
    description = "Copy a gateway, running or not, with its keys. To restore, serve the copy.")
public final class BackupCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;
  @Mixin private Target target = new Target();

  @Option(
      names = "--to",
      required = true,
      paramLabel = "COPY",
      description = "A directory that is new or empty.")
  private Path to = Path.of("");

  @Override
  public Integer call() throws IOException {
    target.open().backUp(to).forEach(Session.of(requireNonNull(spec))::tell);
    return ExitStatus.OK;
  }
}
