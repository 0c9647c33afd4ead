package org.splicesig.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.Run;
import org.splicesig.federation.PostgresServer;

/** The commands on a gateway whose store is on PostgreSQL. */
class PostgresCommandsTest {
  private static final String PASSWORD = PostgresServer.PASSWORD;

  @TempDir Path dir;
  private final PostgresServer server = PostgresServer.shared();
  private final String schema = PostgresServer.newSchema();
  private final String url = server.url() + "&currentSchema=" + schema;

  private static Run with(String variable, Object... args) {
    return Run.in(Map.of(variable, PASSWORD), InputStream.nullInputStream(), args);
  }

  private Path init() {
    Path path = dir.resolve("gateway");
    Run.of("init", path, "--origin", "a.example", "--store", url + "&password=" + PASSWORD)
        .succeeded();
    return path;
  }

  private static void edit(Path gateway, String from, String to) throws IOException {
    Path file = gateway.resolve("splicesig.toml");
    assertThat(file).content().contains(from);
    Files.writeString(file, Files.readString(file).replace(from, to));
  }

  @Test
  void initKeepsThePasswordInAFileOfItsOwnAndNoSecretInTheDatabase() throws IOException {
    Path path = init();

    assertThat(path.resolve("splicesig.toml")).content().contains(url).doesNotContain(PASSWORD);
    assertThat(path.resolve("store.password")).hasContent(PASSWORD);
    assertThat(Files.getPosixFilePermissions(path.resolve("store.password")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(path).isDirectoryNotContaining("glob:**/{tokens.json,peers.json,store.db}");
    assertThat(Run.of("token", "list", path).succeeded().out()).startsWith("admin\t");
    assertThat(server.text(schema))
        .contains("admin")
        .doesNotContain(
            Files.readString(path.resolve("token")).strip(),
            Files.readAllLines(path.resolve("signing.key")).get(1));
  }

  @Test
  void theWholeUrlMayBeInTheEnvironment() {
    Path path = dir.resolve("gateway");
    var environment =
        Map.of("SPLICESIG_STORE_URL", url + "&password=" + PASSWORD + "&sslpassword=" + PASSWORD);
    InputStream none = InputStream.nullInputStream();
    Run.in(environment, none, "init", path, "--origin", "a", "--store", url + "x")
        .failedWith("another store");

    Run.in(environment, none, "init", path, "--origin", "a").succeeded();

    assertThat(path).isDirectoryNotContaining("glob:**/{tokens.json,store.password}");
    assertThat(path.resolve("splicesig.toml")).content().doesNotContain(PASSWORD);
    assertThat(Run.in(environment, none, "token", "list", path).succeeded().out())
        .startsWith("admin\t");
    Run.in(environment, none, "store", "copy", path, "--to", "sqlite")
        .failedWith("SPLICESIG_STORE_URL");
  }

  @Test
  void thePasswordMayBeInTheEnvironment() throws IOException {
    Path path = dir.resolve("gateway");
    Run.of("init", path, "--origin", "a.example", "--store", url).failedWith("password");
    with("SPLICESIG_STORE_PASSWORD", "init", path, "--origin", "a.example", "--store", url)
        .succeeded();

    assertThat(path.resolve("store.password")).doesNotExist();
    with("PGPASSWORD", "peer", "list", path).succeeded();
    edit(path, "# password_env = ", "password_env = ");
    with("DATABASE_PASSWORD", "key", "list", path).succeeded();
    with("PGPASSWORD", "key", "list", path).failedWith("store.password_env", "not set");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@URL&password=hunter2",
        "@URL;password=hunter2",
        "@URL&password=hunter2%",
        "@URL&password=hunter2&currentSchema=A",
        "jdbc:postgresql://me:hunter2@127.0.0.1/db",
        "jdbc:postgresql://127.0.0.1:99999/db?password=hunter2",
        "postgres://127.0.0.1/db?password=hunter2"
      })
  void noRefusalShowsAPassword(String bad) {
    String store = bad.replace("@URL", server.url());
    for (String option : List.of("--store", "--stor")) {
      Run run = Run.of("init", dir.resolve("gateway"), "--origin", "a.example", option, store);
      assertThat(run.failedWith(": ").err()).doesNotContain("hunter2");
      assertThat(dir.resolve("gateway/splicesig.toml")).doesNotExist();
    }
  }

  @Test
  void anotherGatewaysDatabaseIsNeitherOverwrittenNorServed() throws IOException {
    init();
    Path other = dir.resolve("other");
    String own = PostgresServer.newSchema();
    with("PGPASSWORD", "init", other, "--origin", "a.example", "--store", url)
        .failedWith("holds a store already");
    with(
            "PGPASSWORD",
            "init",
            other,
            "--origin",
            "a.example",
            "--store",
            server.url() + "&currentSchema=" + own)
        .succeeded();

    edit(other, "currentSchema=" + own, "currentSchema=" + schema);

    with("PGPASSWORD", "serve", other).failedWith("another gateway's");
    with("PGPASSWORD", "token", "remove", other, "admin").failedWith("another gateway's");
  }

  @Test
  void aStartWithTheDatabaseAwayMayPassLaterAndOneWithAWrongPasswordMayNot() throws IOException {
    Path path = init();
    Files.writeString(path.resolve("store.password"), "wrong");
    Run.of("serve", path).failedWith("password authentication failed");

    try (var closed = new Proxy(() -> server.port)) {
      closed.refuses = true;
      edit(path, ":" + server.port, ":" + closed.port());
      assertThat(Run.of("serve", path).status()).isEqualTo(ExitStatus.TRY_AGAIN);
    }
  }

  @Test
  void aSlipElsewhereInTheSettingsDoesNotStandInTheWayOfRemovingAToken() throws IOException {
    Path path = init();
    edit(path, "# mode = \"spliced\"", "mode = \"unheard of\"");
    Run.of("token", "remove", path, "admin").succeeded();
    assertThat(Run.of("token", "list", path).succeeded().out()).isEmpty();

    edit(path, "\"unheard of\"", "");
    Run.of("token", "list", path).failedWith("not TOML");
  }

  @Test
  void storeCopyTakesTokensPeersAndKeysThereAndBack() throws IOException {
    Path path = dir.resolve("gateway");
    Run.of("init", path, "--origin", "a.example").succeeded();
    Run.of("token", "add", path, "app", "--scopes", "read").succeeded();
    Run.of("peer", "add", path, "--origin", "b.example", "--key", path.resolve("signing.pub"))
        .succeeded();
    String settings = Files.readString(path.resolve("splicesig.toml"));
    String before = lists(path);

    Run.of("store", "copy", path, "--to", "sqlite").failedWith("on SQLite already");
    Run.of("store", "copy", path, "--to", url + "&password=wrong").failedWith("password");
    assertThat(path.resolve("splicesig.toml")).hasContent(settings);
    Run there = Run.of("store", "copy", path, "--to", url + "&password=" + PASSWORD).succeeded();
    assertThat(there.out()).contains("store.db.moved").doesNotContain(PASSWORD);
    assertThat(path).isDirectoryNotContaining("glob:**/{tokens.json,peers.json,store.db}");
    assertThat(lists(path)).isEqualTo(before);
    Run.of("store", "copy", path, "--to", url).failedWith("on PostgreSQL already");

    Run.of("key", "rotate", path).succeeded();
    Run.of("token", "remove", path, "app").succeeded();
    String changed = lists(path);
    Run.of("backup", path, "--to", dir.resolve("backup")).succeeded();
    Run.of("store", "copy", path, "--to", "sqlite").succeeded();
    for (Path onSqlite : List.of(path, dir.resolve("backup"))) {
      assertThat(lists(onSqlite)).isEqualTo(changed).isNotEqualTo(before);
      assertThat(onSqlite.resolve("splicesig.toml")).hasContent(settings);
      assertThat(onSqlite.resolve("store.password")).doesNotExist();
    }
  }

  private static String lists(Path path) {
    return Stream.of("token", "peer", "key")
        .map(what -> Run.of(what, "list", path).succeeded().out())
        .collect(Collectors.joining());
  }
}
