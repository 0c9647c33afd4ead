package org.splicesig.examples.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The gateway of b.example, run by the command that the variable SPLICESIG names. */
final class GatewayProcess implements AutoCloseable {
  private final Path home;
  private final Process server;

  GatewayProcess(Path home) throws IOException, InterruptedException {
    this.home = home;
    run("init", home.toString(), "--origin", "b.example", "--listen", "127.0.0.1:0");
    server = command("serve", home.toString()).redirectOutput(log().toFile()).start();
  }

  /** Waits until it prints where it listens. */
  String url() throws IOException, InterruptedException {
    while (true) {
      String printed = Files.readString(log());
      Matcher url = Pattern.compile("(http://127\\.0\\.0\\.1:[1-9]\\d*)\\D").matcher(printed);
      if (url.find()) {
        return url.group(1);
      }
      assertThat(server.isAlive()).as(printed).isTrue();
      Thread.sleep(50);
    }
  }

  String token() throws IOException {
    return Files.readString(home.resolve("token")).strip();
  }

  Path publicKey() {
    return home.resolve("signing.pub");
  }

  void addPeer(String origin, Path key, String url) throws IOException, InterruptedException {
    run("peer", "add", home.toString(), "--origin", origin, "--key", key.toString(), "--url", url);
  }

  private Path log() {
    return home.resolveSibling("gateway.log");
  }

  private static void run(String... arguments) throws IOException, InterruptedException {
    Process process = command(arguments).start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(printed).isZero();
  }

  private static ProcessBuilder command(String... arguments) {
    List<String> command = new ArrayList<>(List.of(System.getenv("SPLICESIG")));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).redirectErrorStream(true);
  }

  @Override
  public void close() {
    server.destroyForcibly().onExit().join();
  }
}
