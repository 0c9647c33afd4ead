package org.splicesig.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.splicesig.Programs;
import org.splicesig.cli.main.Splicesig;

/** One of an origin's directories, over the lives of its processes. Any thread may call it. */
final class Replica implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** A client gives up after this, and tries again elsewhere. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** An answer, whose status is 0 if none came. */
  record Reply(int status, String body) {
    JsonNode json() throws IOException {
      assertThat(status).as("%s", body).isEqualTo(200);
      return JSON.readTree(body);
    }

    boolean mayPass() {
      return status == 0 || status == 503;
    }
  }

  final Path directory;
  private final String token;
  private final StringBuilder pastLogs = new StringBuilder();
  private Served served;
  private volatile URI uri;

  Replica(Path directory) throws IOException {
    this.directory = directory;
    token = Files.readString(directory.resolve("token")).strip();
  }

  /** Starts a process, unless one is running, and does not wait for it. */
  void launch() throws IOException {
    if (served == null) {
      served =
          new Served(
              directory,
              Served.java(Splicesig.class, "-Xmx96m", Served.scratchIn(directory.getParent())),
              Map.of());
    }
  }

  void start() throws IOException {
    launch();
    uri = served.uri();
  }

  /** Returns its port, or 0 while it is down. */
  int port() {
    URI now = uri;
    return now == null ? 0 : now.getPort();
  }

  void kill() throws IOException {
    assertThat(served.process.isAlive()).as(log()).isTrue();
    close();
  }

  /** Sends SIGTERM, and waits for a clean end. */
  void terminate() throws IOException {
    served.process.destroy();
    int status = served.process.onExit().join().exitValue();
    close();
    assertThat(status).as(log()).isZero();
  }

  void freeze() {
    uri = null;
    signal("-STOP");
  }

  void thaw() throws IOException {
    signal("-CONT");
    uri = served.uri();
  }

  private void signal(String name) {
    Programs.run(directory.getParent(), "kill", name, "" + served.process.pid());
  }

  /** Returns what all its processes have logged. */
  String log() throws IOException {
    return pastLogs + (served == null ? "" : served.log());
  }

  Reply call(String path, String body) throws InterruptedException {
    return callAs(token, path, body);
  }

  /** Makes one request, a GET if it has no body. */
  Reply callAs(String bearer, String path, String body) throws InterruptedException {
    URI now = uri;
    if (now == null) {
      return new Reply(0, "down");
    }
    HttpRequest request =
        HttpRequest.newBuilder(now.resolve(path))
            .timeout(PATIENCE)
            .header("Authorization", "Bearer " + bearer)
            .method(body.isEmpty() ? "GET" : "POST", HttpRequest.BodyPublishers.ofString(body))
            .build();
    try {
      HttpResponse<String> reply = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
      return new Reply(reply.statusCode(), reply.body());
    } catch (IOException e) {
      return new Reply(0, e.toString());
    }
  }

  /** Repeats a GET until it has an answer that would not change by itself. */
  Reply get(String path) throws InterruptedException {
    Reply reply = call(path, "");
    for (; reply.mayPass(); reply = call(path, "")) {
      Thread.sleep(50);
    }
    return reply;
  }

  JsonNode status() throws Exception {
    return get("/v1/status").json();
  }

  int health() throws InterruptedException {
    return call("/healthz", "").status();
  }

  @Override
  public void close() throws IOException {
    uri = null;
    if (served != null) {
      served.close();
      pastLogs.append(served.log());
      served = null;
    }
  }
}
