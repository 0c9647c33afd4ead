package org.splicesig.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.Message;
import org.splicesig.cli.Run;
import org.splicesig.cli.main.Splicesig;
import org.splicesig.gateway.GatewayClient;
import org.splicesig.gateway.Letter;
import org.splicesig.gateway.PageRequest;
import org.splicesig.gateway.server.Gateway;

/** A gateway on a real machine: its supervisor, its temporary folder, its names and its backups. */
class ServiceTest {
  @TempDir Path dir;

  private Path init(String name, String... settings) throws IOException {
    Path gateway = dir.resolve(name);
    Run.of("init", gateway, "--origin", name).succeeded();
    configure(gateway, settings);
    return gateway;
  }

  private static void configure(Path gateway, String... settings) throws IOException {
    Files.writeString(
        gateway.resolve("splicesig.toml"),
        "origin = '" + gateway.getFileName() + "'\n" + String.join("\n", settings));
  }

  @Test
  void initSaysThatServeWillRefuseToListenBeyondLoopback() {
    Path gateway = dir.resolve("a");

    Run init = Run.of("init", gateway, "--origin", "a", "--listen", "0.0.0.0:0");

    assertThat(init.status()).isZero();
    assertThat(init.err()).contains("serve will refuse", "tls.by_proxy");
    Run.of("serve", gateway).failedWith("in the clear");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      key = {type = 'command', command = ['false']}         | 75 | ended with status 1
      key.file = '../not-mounted/signing.key'               | 75 | not-mounted
      key = {type = 'command', command = ['echo', 'wrong']} | 2  | does not verify
      key = {type = 'command', command = ['./misspelt']}    | 2  | could not be started
      key.file = 'misspelt.key'                             | 2  | misspelt.key
      """)
  void aFailureThatMayPassHasItsOwnStatus(String setting, int status, String cause)
      throws IOException {
    Run serve = Run.of("serve", init("a", "listen = '127.0.0.1:0'", setting));

    assertThat(serve.err()).contains(cause);
    assertThat(serve.status()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({"503, 75", "404, 2"})
  void aKeyServiceThatIsAwayMayComeBack(int answer, int status) throws IOException {
    HttpServer vault =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    vault.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(answer, -1);
          exchange.close();
        });
    vault.start();
    try {
      String key =
          "key = {type = 'vault', url = 'http://127.0.0.1:%s', name = 'k', token_file = 'token'}";
      Run serve =
          Run.of(
              "serve",
              init("a", "listen = '127.0.0.1:0'", key.formatted(vault.getAddress().getPort())));
      assertThat(serve.status()).as(serve.err()).isEqualTo(status);
      assertThat(serve.err()).contains("Vault");
    } finally {
      vault.stop(0);
    }
  }

  @Test
  void aPortThatIsTakenMayComeFree() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Path gateway = init("a", "listen = '127.0.0.1:" + taken.getLocalPort() + "'");

      assertThat(Run.of("serve", gateway).status()).isEqualTo(75);
    }
  }

  /** A shell reads this line's quotes and variable as systemd does. */
  @Test
  void theUnitKeepsItsOptionsBesideTheOperators() throws Exception {
    String unit = Files.readString(Path.of("../src/assembly/splicesig.service"));
    String command =
        unit.replaceFirst(
            "(?s).*\nExecStart=([^\n]*) /opt/splicesig/bin/.*", "$1 printenv JAVA_OPTS");
    var shell = new ProcessBuilder("sh", "-c", command);
    shell.environment().put("JAVA_OPTS", "-Xmx1g -Da=b");

    assertThat(shell.start().inputReader(UTF_8).readLine())
        .contains("-XX:+ExitOnOutOfMemoryError")
        .endsWith(" -Xmx1g -Da=b");
    assertThat(unit).contains("\nRestartPreventExitStatus=2\n", "\nStartLimitIntervalSec=0\n");
  }

  @Test
  void listensAndDialsByUnusualNamesEvenWithNoTemporaryFolder() throws Exception {
    Path hosts =
        Files.writeString(
            dir.resolve("hosts"), "127.0.0.1 localhost b_gw.test xn--bcher-kva.test\n");
    Path a = init("a", "listen = 'bücher.test:0'");
    Path b = init("b", "listen = '127.0.0.1:0'", "hosts = ['b_gw.test']");
    Run.of("peer", "add", b, "--origin", "a", "--key", a.resolve("signing.pub")).succeeded();
    try (Gateway other = Gateway.start(b)) {
      String url = "http://b_gw.test:" + other.uri().getPort();
      Run.of("peer", "add", a, "--origin", "b", "--key", b.resolve("signing.pub"), "--url", url)
          .succeeded();
      List<String> java =
          Served.java(
              Splicesig.class,
              "-Djdk.net.hosts.file=" + hosts,
              Served.scratchIn(dir.resolve("none")));
      try (var served = new Served(a, java, Map.of())) {
        assertThat(served.uri()).hasHost("xn--bcher-kva.test");

        GatewayClient sender =
            GatewayClient.of(
                URI.create("http://127.0.0.1:" + served.uri().getPort()), served.token());
        sender
            .send(Letter.of(Message.of(new byte[1], "room"), List.of("b")))
            .toCompletableFuture()
            .join();

        GatewayClient reader = GatewayClient.of(other.uri(), Files.readString(b.resolve("token")));
        PageRequest first = PageRequest.first().waitUpTo(Duration.ofMinutes(2));
        assertThat(reader.read("room", first).toCompletableFuture().join().items()).hasSize(1);
      }
    }
  }

  @Test
  void aKilledBackupLeavesNoCopyAndTheNextOneClearsUp() throws Exception {
    Path gateway = init("a", "listen = '127.0.0.1:0'");
    Gateway.start(gateway).close();
    Path backups = Files.createDirectory(dir.resolve("backups"));
    List<String> command = Served.java(Splicesig.class, Served.scratchIn(dir));
    command.addAll(List.of("backup", gateway.toString(), "--to", backups + "/monday"));

    // With this lock held, a backup stops after the store.
    try (FileChannel edits =
        FileChannel.open(gateway.resolve(".edit.lock"), StandardOpenOption.WRITE)) {
      edits.lock();
      Process backup = new ProcessBuilder(command).start();
      try {
        Served.until(
            () ->
                !backup.isAlive()
                    || MoreFiles.listFiles(backups).stream()
                        .anyMatch(it -> Files.exists(it.resolve("store.db"))));
      } finally {
        backup.destroyForcibly().waitFor();
      }
    }

    for (Path left : MoreFiles.listFiles(backups)) {
      assertThat(left.getFileName().toString()).contains("incomplete");
      Run.of("serve", left).failedWith("has no splicesig.toml");
    }
    Run.of("backup", gateway, "--to", backups.resolve("tuesday")).succeeded();
    assertThat(MoreFiles.listFiles(backups)).containsExactly(backups.resolve("tuesday"));
  }
}
