package org.splicesig.benchmarks.gateway;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLConnection;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.gateway.GatewayClient;
import org.splicesig.gateway.server.Gateway;
import org.splicesig.gateway.server.GatewayDirectory;

/** A new gateway in a JVM of its own, by default with a heap of 256 MiB. */
public final class GatewayProcess implements Closeable {
  public static final int MESSAGE_BYTES = 256;

  private final Path directory = Files.createTempDirectory("splicesig-gateway");
  private final HttpClient http = HttpClient.newHttpClient();
  private final List<String> command = new ArrayList<>();
  private final List<String> jvmOptions;
  private final String token;
  private volatile Process process;
  private volatile URI uri;

  GatewayProcess(Algorithm algorithm, String setting) throws IOException {
    this("a.example", SigningKey.generate(algorithm), setting, List.of());
  }

  public GatewayProcess(
      String origin, SigningKey key, String setting, List<Peer> peers, String... jvmOptions)
      throws IOException {
    this(origin, key, setting, null, peers, List.of(jvmOptions));
  }

  /** Takes the JDBC URL of its store, or null for SQLite. */
  public GatewayProcess(
      String origin,
      SigningKey key,
      String setting,
      @Nullable String store,
      List<Peer> peers,
      List<String> jvmOptions)
      throws IOException {
    this(
        jvmOptions,
        directory -> {
          String listen = "127.0.0.1:0";
          (store == null
                  ? GatewayDirectory.create(directory, origin, listen, key)
                  : GatewayDirectory.create(directory, origin, listen, key, store, System.getenv()))
              .trust()
              .changePeers(none -> new PeerList(peers, List.of()));
          // As release 0.1.0 wrote it, so that its gateways can serve the directory too.
          Path tokens = directory.resolve("tokens.json");
          Files.writeString(
              tokens,
              Files.readString(tokens)
                  .replaceFirst("(\"format\"\\W+)2", "$11")
                  .replaceFirst(",\\s*\"manage\"", ""));
          Files.writeString(
              directory.resolve("splicesig.toml"),
              "origin = '%s'\nlisten = '%s'\n%s%s"
                  .formatted(
                      origin,
                      listen,
                      setting,
                      store == null ? "" : "\n[store]\nurl = '" + store + "'"));
        });
  }

  /** Starts a further process of a gateway that is on PostgreSQL. */
  public GatewayProcess another() throws IOException {
    return new GatewayProcess(
        jvmOptions,
        copy -> {
          for (Path file : MoreFiles.listFiles(directory)) {
            if (Files.isRegularFile(file)) {
              Files.copy(
                  file, copy.resolve(file.getFileName()), StandardCopyOption.COPY_ATTRIBUTES);
            }
          }
        });
  }

  private interface Filler {
    void fill(Path directory) throws IOException;
  }

  private GatewayProcess(List<String> jvmOptions, Filler files) throws IOException {
    this.jvmOptions = jvmOptions;
    files.fill(directory);
    token = Files.readString(directory.resolve("token")).strip();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    Collections.addAll(
        command,
        "-Xmx256m",
        "-XX:+ExitOnOutOfMemoryError",
        // A process that is killed leaves its copy of SQLite's library behind.
        "-Dorg.sqlite.tmpdir=" + Files.createDirectory(directory.resolve("unpacked")),
        "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
        "-cp",
        System.getProperty("java.class.path"));
    command.addAll(jvmOptions); // Of two that conflict, the later counts.
    command.add(GatewayProcess.class.getName());
    process = spawn();
    uri = URI.create(answer());
  }

  /**
   * Serves the directory that each line of standard input names, until the next such line or the
   * end, which also comes if the benchmark dies. An empty line asks for the live heap.
   */
  public static void main(String[] arguments) throws IOException {
    var lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = lines.readLine(); line != null; ) {
      try (Gateway gateway = Gateway.start(Path.of(line))) {
        System.out.println(gateway.uri());
        for (line = lines.readLine(); "".equals(line); line = lines.readLine()) {
          System.out.println(collect());
        }
      }
    }
  }

  /** Returns what a full collection left, without what other threads have allocated since. */
  private static long collect() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }

  private Process spawn() throws IOException {
    Process spawned =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    spawned.outputWriter(UTF_8).append(directory + "\n").flush();
    return spawned;
  }

  private String ask(String question) throws IOException {
    process.outputWriter(UTF_8).append(question + "\n").flush();
    return answer();
  }

  private String answer() throws IOException {
    String line = process.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new IOException("the gateway has ended");
    }
    return line;
  }

  /** Sends SIGKILL, and fails if the process had already ended by itself. */
  public void kill() throws IOException {
    if (!process.isAlive()) {
      throw new IOException("the gateway ended with status " + process.exitValue());
    }
    process.destroyForcibly().onExit().join();
  }

  /** Starts a new process after {@link #kill}, and does not wait for it. */
  public void relaunch() throws IOException {
    process = spawn();
  }

  /** Waits for the process of {@link #relaunch} to listen, which it does on a new port. */
  public void awaitListening() throws IOException {
    uri = URI.create(answer());
  }

  /** Has the process make a full collection, and returns the bytes that are left in its heap. */
  public long liveHeap() throws IOException {
    return Long.parseLong(ask(""));
  }

  public long pid() {
    return process.pid();
  }

  public Duration processorTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  public GatewayClient client() {
    return GatewayClient.of(uri, token, http, Duration.ofMinutes(1));
  }

  /** Stops the gateway, and serves its directory or a copy in the same JVM, which stays warm. */
  public void serve(Path copy) throws IOException {
    uri = URI.create(ask(copy.toString()));
  }

  public Path directory() {
    return directory;
  }

  public URI uri() {
    return uri;
  }

  public String authorization() {
    return "Bearer " + token;
  }

  /** Adds a token, serves the directory again so that it counts, and returns its authorization. */
  String addToken(String name, String... scopes) throws IOException {
    String secret =
        GatewayDirectory.open(directory)
            .addToken(new GatewayDirectory.TokenEntry(name, List.of(scopes), ""));
    serve(directory);
    return "Bearer " + secret;
  }

  public InetSocketAddress address() {
    return new InetSocketAddress(uri.getHost(), uri.getPort());
  }

  String healthRequest() {
    return "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n";
  }

  String signRequest(int messages) {
    String body =
        IntStream.range(0, messages)
            .mapToObj(i -> String.valueOf(i % 10).repeat(MESSAGE_BYTES))
            .map(text -> "{\"context\":\"room-7\",\"text\":\"" + text + "\"}")
            .collect(joining(",", "{\"messages\":[", "]}"));
    return post("/v1/sign", body);
  }

  /** Returns a whole request, with a body of ASCII. */
  public String post(String path, String body) {
    return post(path, authorization(), body);
  }

  static String post(String path, String authorization, String body) {
    return String.join(
        "\r\n",
        "POST " + path + " HTTP/1.1",
        "Host: localhost",
        "Authorization: " + authorization,
        "Content-Type: application/json",
        "Content-Length: " + body.length(),
        "",
        body);
  }

  public String status() {
    return get("/v1/status");
  }

  /** Returns the body of an answer, which must be a 200. */
  public String get(String path) {
    return exchange(HttpRequest.newBuilder(uri.resolve(path)));
  }

  /** Returns it as a stream. */
  public InputStream open(String path) throws IOException {
    URLConnection connection = uri.resolve(path).toURL().openConnection();
    connection.setRequestProperty("Authorization", authorization());
    return connection.getInputStream();
  }

  /** Posts JSON, and returns the body of the answer, which must be a 200. */
  public String send(String path, String json) {
    return exchange(
        HttpRequest.newBuilder(uri.resolve(path))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(json)));
  }

  private String exchange(HttpRequest.Builder request) {
    HttpResponse<String> answer =
        http.sendAsync(
                request.header("Authorization", authorization()).build(),
                HttpResponse.BodyHandlers.ofString())
            .join();
    checkState(answer.statusCode() == 200, "%s answered %s", answer.uri(), answer.body());
    return answer.body();
  }

  /** Returns the first counter of a name in {@code /v1/status}. */
  public long counter(String name) throws IOException {
    String status = status();
    Matcher counter = Pattern.compile('"' + name + "\":(\\d+)").matcher(status);
    if (!counter.find()) {
      throw new IOException("no " + name + " in " + status);
    }
    return Long.parseLong(counter.group(1));
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    int status = process.onExit().join().exitValue();
    MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    if (status != 0) {
      throw new IOException("the gateway ended with status " + status);
    }
  }
}
