package org.splicesig.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.splicesig.cli.Run;
import org.splicesig.cli.main.Splicesig;

/** A gateway over the lives of its processes. One thread starts and kills; any may call. */
final class Station implements AutoCloseable {
  static final int HEAP_MIB = 64;

  private static final ObjectMapper JSON = new ObjectMapper();

  final String origin;
  private final List<String> options = new ArrayList<>();
  private Path directory;
  private Served launched;
  private volatile Served serving;

  Station(Path dir, String origin) {
    this.origin = origin;
    directory = dir.resolve(origin);
    options.addAll(
        List.of("-Xmx" + HEAP_MIB + "m", "-XX:+ExitOnOutOfMemoryError", Served.scratchIn(dir)));
    Run.of("init", directory, "--origin", origin, "--listen", "127.0.0.1:0").succeeded();
  }

  Path directory() {
    return directory;
  }

  private List<String> splicesig() {
    return Served.java(Splicesig.class, options.toArray(String[]::new));
  }

  /** Has its processes start slower and hash faster: only the full compiler uses the CPU's SHA. */
  void compileFully() {
    options.add("-XX:TieredStopAtLevel=4");
  }

  /** Starts a process, and does not wait for it. */
  void launch() throws IOException {
    launched = new Served(directory, splicesig(), Map.of());
  }

  /** Starts one whose writes fail past a size in any file. */
  void launchWithFileLimit(int bytes) throws IOException {
    List<String> command =
        new ArrayList<>(List.of("sh", "-c", "ulimit -S -f $0 && exec \"$@\"", "" + bytes / 512));
    command.addAll(splicesig());
    launched = new Served(directory, command, Map.of());
  }

  void liftFileLimit() throws IOException {
    Tools.run(
        directory, Map.of(), "prlimit", "--pid " + launched.process.pid() + " --fsize=unlimited:");
  }

  /** Starts a process, and waits only until it opens the store that a killed one has left. */
  void launchIntoRecovery() throws Exception {
    // SQLite empties this index of its log, and builds it again, before it reads anything.
    Path index = directory.resolve("store.db-shm");
    FileTime left = Files.getLastModifiedTime(index);
    launch();
    while (Files.getLastModifiedTime(index).equals(left)) {
      requireAlive(launched);
      Thread.sleep(1);
    }
  }

  void awaitListening() throws IOException {
    launched.uri();
    serving = launched;
  }

  void start() throws IOException {
    launch();
    awaitListening();
  }

  /** Sends SIGKILL to a process that must have been alive until then. */
  void kill() throws IOException {
    requireAlive(launched);
    close();
  }

  /** Runs {@code splicesig backup} in a process of its own, and returns the copy. */
  Path backUp() throws Exception {
    Path copy = directory.resolveSibling(origin + ".backup");
    List<String> command = new ArrayList<>(splicesig());
    command.addAll(List.of("backup", directory.toString(), "--to", copy.toString()));
    Process backup = new ProcessBuilder(command).redirectErrorStream(true).start();
    String said = new String(backup.getInputStream().readAllBytes(), UTF_8);
    assertThat(backup.waitFor()).as(said).isZero();
    return copy;
  }

  /** Kills the process, and starts one on a copy of the directory. */
  void restore(Path copy) throws IOException {
    kill();
    directory = copy;
    start();
  }

  /** Returns where it listens, unless it is down. */
  Optional<URI> uri() throws IOException {
    Served now = serving;
    return now == null ? Optional.empty() : Optional.of(now.uri());
  }

  /**
   * Makes one request, a GET if it has no body. Returns nothing for a 503, or if the process is
   * down or was killed before it answered. Any other failure fails the test.
   */
  Optional<JsonNode> call(String path, String body) throws IOException {
    Served now = serving;
    if (now == null) {
      return Optional.empty();
    }
    HttpResponse<String> reply;
    try {
      reply = now.send(path, now.token(), body).join();
    } catch (CompletionException e) {
      if (now.equals(serving)) {
        throw new AssertionError(origin + " dropped a request; its log:\n" + now.log(), e);
      }
      return Optional.empty();
    }
    if (reply.statusCode() == 503) {
      return Optional.empty();
    }
    assertThat(reply.statusCode()).as("%s", reply.body()).isEqualTo(200);
    return Optional.of(JSON.readTree(reply.body()));
  }

  /** Returns the body of an answer that is not JSON. */
  String download(String path) throws IOException {
    HttpResponse<String> reply = serving.get(path);
    assertThat(reply.statusCode()).as("%s", reply.body()).isEqualTo(200);
    return reply.body();
  }

  /** Replaces its settings with these lines, for its next start. */
  void configure(String... lines) throws IOException {
    Files.writeString(
        directory.resolve("splicesig.toml"),
        "origin = '%s'\nlisten = '127.0.0.1:0'\n%s\n".formatted(origin, String.join("\n", lines)));
  }

  boolean isHealthy() throws IOException {
    return call("/healthz", "").isPresent();
  }

  /** Returns a figure of the backlog of its one peer. */
  long backlog(String name) throws IOException {
    return status().requiredAt("/peers/0/backlog/" + name).asLong();
  }

  /** The link comes first, since only its handshake tells what a restored peer lacks. */
  void awaitDelivery() throws Exception {
    Served.until(() -> status().requiredAt("/peers/0/link/outgoing/up").asBoolean());
    Served.until(() -> backlog("outbox_messages") == 0);
  }

  JsonNode status() throws IOException {
    return call("/v1/status", "").orElseThrow();
  }

  String log() throws IOException {
    return launched.log();
  }

  private void requireAlive(Served served) throws IOException {
    if (!served.process.isAlive()) {
      throw new AssertionError(origin + " has died; its log:\n" + served.log());
    }
  }

  @Override
  public void close() {
    serving = null;
    if (launched != null) {
      launched.close();
    }
  }
}
