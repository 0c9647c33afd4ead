package org.splicesig.federation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.splicesig.Programs;

/**
 * A real PostgreSQL on loopback, in a folder of its own. Where it is not installed, to make one
 * skips the test.
 */
public final class PostgresServer implements AutoCloseable {
  public static final String USER = "tester";
  public static final String PASSWORD = "never-in-a-log";

  private static final AtomicInteger NAMES = new AtomicInteger();
  private static PostgresServer shared;

  private final Path programs;
  private final Path home;
  public final int port;

  /** Takes further lines of postgresql.conf. */
  public PostgresServer(String... settings) throws IOException {
    programs = findPrograms();
    home = Files.createTempDirectory("splicesig-postgres");
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));
    port = freePort();
    Files.writeString(home.resolve("password"), PASSWORD);
    run(
        "initdb",
        "-D",
        "data",
        "-U",
        USER,
        "-A",
        "scram-sha-256",
        "--pwfile=password",
        "--no-sync",
        "-E",
        "UTF8");
    List<String> lines =
        Lists.newArrayList(
            "listen_addresses = '127.0.0.1'",
            "port = " + port,
            "unix_socket_directories = ''",
            "max_connections = 200");
    lines.addAll(List.of(settings));
    Files.write(home.resolve("data/postgresql.conf"), lines, StandardOpenOption.APPEND);
    start();
  }

  /** Returns one for the tests that never stop it, which lasts as long as they do. */
  public static synchronized PostgresServer shared() {
    if (shared == null) {
      try {
        shared = new PostgresServer("fsync = off");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  public static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** Debian keeps the server's programs off the PATH. */
  private static Path findPrograms() throws IOException {
    Path debian = Path.of("/usr/lib/postgresql");
    List<Path> versions = Files.isDirectory(debian) ? MoreFiles.listFiles(debian) : List.of();
    return versions.stream()
        .map(version -> version.resolve("bin/initdb"))
        .filter(Files::isRegularFile)
        .max(Comparator.naturalOrder())
        .orElseGet(() -> Programs.find("initdb"))
        .toRealPath()
        .getParent();
  }

  /** Returns a command as one that is not root's, which neither the server nor PgBouncer may be. */
  public static List<String> unprivileged(Path program, String... arguments) {
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      command.addAll(
          List.of(
              Programs.find("setpriv").toString(),
              "--reuid=65534",
              "--regid=65534",
              "--clear-groups"));
    }
    command.addAll(Lists.asList(program.toString(), arguments));
    return command;
  }

  /** Runs one of PostgreSQL's programs in the server's folder, with the means to log in. */
  public String run(String program, String... arguments) {
    List<String> command = unprivileged(programs.resolve(program), arguments);
    return Programs.run(
        home,
        Map.of(
            "PGHOST",
            "127.0.0.1",
            "PGPORT",
            "" + port,
            "PGUSER",
            USER,
            "PGPASSWORD",
            PASSWORD,
            "PGDATABASE",
            "postgres",
            "LC_ALL",
            "C"),
        Path.of(command.get(0)),
        command.stream().skip(1).toArray(String[]::new));
  }

  public void start() {
    run("pg_ctl", "-D", "data", "-l", "log", "-w", "start");
  }

  /** Ends it as a crash would. */
  public void stop() {
    run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop");
  }

  /** Returns the name of a schema that no test has had. */
  public static String newSchema() {
    return "store_" + NAMES.incrementAndGet();
  }

  /** Returns its URL, without the password. */
  public String url() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=" + USER;
  }

  public HikariDataSource newPool() {
    var config = new HikariConfig();
    config.setJdbcUrl(url());
    config.setPassword(PASSWORD);
    config.setMinimumIdle(0);
    config.setConnectionTimeout(20_000);
    return new HikariDataSource(config);
  }

  /** Runs a statement, and returns the first column of whatever rows it gives. */
  public List<String> query(String schema, String sql) throws SQLException {
    try (var connection =
            DriverManager.getConnection(url() + "&currentSchema=" + schema, USER, PASSWORD);
        var statement = connection.createStatement()) {
      List<String> values = new ArrayList<>();
      if (statement.execute(sql)) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          values.add(rows.getString(1));
        }
      }
      return values;
    }
  }

  /** Returns the name of a dump of a schema, for {@link #restore}. */
  public String dump(String schema) {
    String name = "dump-" + NAMES.incrementAndGet();
    run("pg_dump", "-n", schema, "--clean", "--if-exists", "--no-sync", "-f", name);
    return name;
  }

  /** Tries again if the server ends it to resolve a deadlock with a node that is reading. */
  public void restore(String dump) {
    while (true) {
      try {
        assertThat(
                run(
                    "psql",
                    "-X",
                    "-q",
                    "-1",
                    "-v",
                    "ON_ERROR_STOP=1",
                    "-o",
                    "restored",
                    "-f",
                    dump))
            .doesNotContain("ERROR");
        return;
      } catch (AssertionError e) {
        assertThat(e).hasMessageContaining("deadlock detected");
      }
    }
  }

  /** Returns every row of a schema, a byte to a character, with bytes as they are. */
  public String text(String schema) {
    return Pattern.compile("\\\\\\\\x([0-9a-f]*)")
        .matcher(run("pg_dump", "-n", schema, "--data-only"))
        .replaceAll(
            hex ->
                Matcher.quoteReplacement(
                    new String(
                        HexFormat.of().parseHex(hex.group(1)), StandardCharsets.ISO_8859_1)));
  }

  @Override
  public void close() {
    try {
      if (Files.exists(home.resolve("data/postmaster.pid"))) {
        stop();
      }
      MoreFiles.deleteRecursively(home, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
