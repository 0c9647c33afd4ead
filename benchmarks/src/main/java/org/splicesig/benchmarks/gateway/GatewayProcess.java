package org.splicesig.benchmarks.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.gateway.Gateway;
import org.splicesig.gateway.internal.directory.Directory;

/** A new gateway in a JVM of its own, with a heap of 256 MiB. */
final class GatewayProcess implements Closeable {
  private static final int MESSAGE_BYTES = 256;

  private final Path directory = Files.createTempDirectory("splicesig-gateway");
  private final Process process;
  private final URI uri;
  private final String token;

  GatewayProcess(Algorithm algorithm, String setting) throws IOException {
    Directory.create(directory, "a.example", "127.0.0.1:0", SigningKey.generate(algorithm));
    Files.writeString(
        directory.resolve(Directory.CONFIG),
        "origin = 'a.example'\nlisten = '127.0.0.1:0'\n" + setting);
    token = Files.readString(directory.resolve(Directory.FIRST_TOKEN)).strip();
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+ExitOnOutOfMemoryError",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                System.getProperty("java.class.path"),
                GatewayProcess.class.getName(),
                directory.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String line = process.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new IOException("the gateway did not start");
    }
    uri = URI.create(line);
  }

  /** Serves a directory until standard input ends, as it does if the benchmark dies. */
  public static void main(String[] arguments) throws IOException {
    try (Gateway gateway = Gateway.start(Path.of(arguments[0]))) {
      System.out.println(gateway.uri());
      System.in.readAllBytes();
    }
  }

  InetSocketAddress address() {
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
    return String.join(
        "\r\n",
        "POST /v1/sign HTTP/1.1",
        "Host: localhost",
        "Authorization: Bearer " + token,
        "Content-Type: application/json",
        "Content-Length: " + body.length(),
        "",
        body);
  }

  /** Returns one of the signing counters in {@code /v1/status}. */
  long counter(String name) throws IOException {
    HttpRequest request =
        HttpRequest.newBuilder(uri.resolve("/v1/status"))
            .header("Authorization", "Bearer " + token)
            .build();
    String status =
        HttpClient.newHttpClient()
            .sendAsync(request, HttpResponse.BodyHandlers.ofString())
            .join()
            .body();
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
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
    if (status != 0) {
      throw new IOException("the gateway ended with status " + status);
    }
  }
}
