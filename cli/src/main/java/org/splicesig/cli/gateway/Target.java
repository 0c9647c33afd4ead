package org.splicesig.cli.gateway;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.splicesig.cli.Session;
import org.splicesig.gateway.server.GatewayDirectory;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The argument that every gateway command starts with. */
final class Target {
  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Parameters(index = "0", paramLabel = "DIR", description = "The gateway's directory.")
  private Path path = Path.of("");

  Path path() {
    return path;
  }

  GatewayDirectory open() throws IOException {
    return GatewayDirectory.open(path, Session.of(requireNonNull(command)).environment());
  }
}
