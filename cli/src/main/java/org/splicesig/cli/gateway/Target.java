package org.splicesig.cli.gateway;

import java.io.IOException;
import java.nio.file.Path;
import org.splicesig.gateway.server.GatewayDirectory;
import picocli.CommandLine.Parameters;

/** The argument that every gateway command starts with. */
final class Target {
  @Parameters(index = "0", paramLabel = "DIR", description = "The gateway's directory.")
  private Path path = Path.of("");

  Path path() {
    return path;
  }

  GatewayDirectory open() throws IOException {
    return GatewayDirectory.open(path);
  }
}
