package org.splicesig.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.splicesig.Programs;
import org.splicesig.federation.PostgresServer;

/** A real PgBouncer in transaction mode, with fewer connections than its clients have. */
final class PgBouncer implements AutoCloseable {
  final int port = PostgresServer.freePort();
  private final Path home;
  private final Process process;

  PgBouncer(PostgresServer server) throws Exception {
    Path debian = Path.of("/usr/sbin/pgbouncer");
    Path program = Files.exists(debian) ? debian : Programs.find("pgbouncer");
    home = Files.createTempDirectory("splicesig-pgbouncer");
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxr-xr-x"));
    Files.writeString(
        home.resolve("users"),
        "\"%s\" \"%s\"%n".formatted(PostgresServer.USER, PostgresServer.PASSWORD));
    Files.writeString(
        home.resolve("pgbouncer.ini"),
        """
        [databases]
        postgres = host=127.0.0.1 port=%s
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %s
        unix_socket_dir =
        auth_type = scram-sha-256
        auth_file = users
        pool_mode = transaction
        default_pool_size = 10
        server_round_robin = 1
        """
            .formatted(server.port, port));
    Path log = home.resolve("log");
    process =
        new ProcessBuilder(PostgresServer.unprivileged(program, "pgbouncer.ini"))
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Served.until(() -> !process.isAlive() || Files.readString(log).contains("process up"));
    assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    MoreFiles.deleteRecursively(home, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
