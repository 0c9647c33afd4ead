package org.splicesig.benchmarks.gateway;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.UUID;
import java.util.stream.IntStream;

/** The {@code vault} of the PATH at its fastest: in memory, with no TLS or audit log. */
final class VaultProcess implements Closeable {
  private static final String SIGN = "/v1/transit/sign/a";

  private final String token = UUID.randomUUID().toString();
  private final HttpClient http = HttpClient.newHttpClient();
  private final InetSocketAddress address;
  private final Process process;

  VaultProcess() throws IOException {
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = new InetSocketAddress(free.getInetAddress(), free.getLocalPort());
    }
    var vault =
        new ProcessBuilder(
            "vault",
            "server",
            "-dev",
            "-dev-no-store-token",
            "-log-level=error",
            "-dev-listen-address=" + authority());
    vault.environment().put("VAULT_DEV_ROOT_TOKEN_ID", token);
    process = vault.redirectErrorStream(true).start();
  }

  /** Waits for it to listen, and makes an Ed25519 key. */
  void prepare() throws IOException, InterruptedException {
    BufferedReader output = process.inputReader(UTF_8);
    var said = new StringBuilder();
    while (said.indexOf("Root Token:") < 0) {
      String line = output.readLine();
      if (line == null) {
        throw new IOException("vault has ended:\n" + said);
      }
      said.append(line).append('\n');
    }
    post("/v1/sys/mounts/transit", "{\"type\":\"transit\"}");
    post("/v1/transit/keys/a", "{\"type\":\"ed25519\"}");
  }

  InetSocketAddress address() {
    return address;
  }

  /** Returns a whole request, once it has been seen to yield a signature for each message. */
  String signRequest(int messages) throws IOException, InterruptedException {
    String inputs =
        IntStream.range(0, messages)
            .mapToObj(i -> String.valueOf(i % 10).repeat(GatewayProcess.MESSAGE_BYTES))
            .map(text -> Base64.getEncoder().encodeToString(text.getBytes(US_ASCII)))
            .map(input -> "{\"input\":\"" + input + "\"}")
            .collect(joining(","));
    String body = messages == 1 ? inputs : "{\"batch_input\":[" + inputs + "]}";
    String answer = post(SIGN, body);
    if (answer.split("vault:v1:", -1).length != messages + 1) {
      throw new IOException("Vault did not sign each message: " + answer);
    }
    return GatewayProcess.post(SIGN, "Bearer " + token, body);
  }

  private String post(String path, String json) throws IOException, InterruptedException {
    HttpResponse<String> answer =
        http.send(
            HttpRequest.newBuilder(URI.create("http://" + authority() + path))
                .header("X-Vault-Token", token)
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    if (answer.statusCode() / 100 != 2) {
      throw new IOException("Vault answered " + answer.body());
    }
    return answer.body();
  }

  private String authority() {
    return "127.0.0.1:" + address.getPort();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
