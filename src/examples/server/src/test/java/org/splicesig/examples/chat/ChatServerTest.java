package org.splicesig.examples.chat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.MessageJson;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.trust.Peer;
import org.splicesig.gateway.GatewayClient;
import org.splicesig.gateway.Letter;
import org.splicesig.gateway.PageRequest;
import org.splicesig.gateway.server.Gateway;
import org.splicesig.gateway.server.GatewayDirectory;

/** A is the example, in a process of its own. B is a gateway. */
class ChatServerTest {
  private final SigningKey keyA = SigningKey.generate(Algorithm.ED25519);
  private final SigningKey keyB = SigningKey.generate(Algorithm.ED25519);
  private final HttpClient http = HttpClient.newHttpClient();

  @TempDir Path dir;
  private GatewayDirectory directory;
  private Gateway gateway;
  private GatewayClient b;
  private Process a;
  private URI rooms;

  @BeforeEach
  void start() throws IOException {
    keyA.write(dir.resolve("a.key"));
    directory = GatewayDirectory.create(dir.resolve("b"), "b.example", "127.0.0.1:0", keyB);
    gateway = Gateway.start(dir.resolve("b"));
    b = GatewayClient.of(gateway.uri(), Files.readString(directory.firstTokenFile()));
    startA();
  }

  private void startA() throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + dir));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(ChatServer.class.getName(), "a.example", "a.key", "a.db", "0"));
    command.addAll(List.of("b.example", gateway.uri().toString(), "b/signing.pub"));
    Path log = dir.resolve("log");
    a = new ProcessBuilder(command).directory(dir.toFile()).redirectError(log.toFile()).start();

    BufferedReader printed = a.inputReader(UTF_8);
    String links = printed.readLine();
    assertThat(links).as("%s", Files.readString(log)).startsWith("links: ");
    rooms = URI.create(printed.readLine().replace("rooms: ", ""));
    var peer =
        new Peer(
            "a.example", links.replace("links: ", ""), List.of(), List.of(keyA.verifyingKey()));
    directory.trust().changePeers(peers -> peers.with(peer));
  }

  @AfterEach
  void stop() {
    a.destroyForcibly().onExit().join();
    gateway.close();
  }

  @Test
  void itFederatesWithAGatewayInBothDirectionsAndOverARestart() throws Exception {
    Iterator<String> heard = listen("room-7");

    HttpResponse<String> written = call("POST", "room-7", "hello, B ✓".getBytes(UTF_8));
    SignedMessage atB = readAtB("room-7");
    assertThat(describe(atB)).isEqualTo("a.example: hello, B ✓");
    assertThat(written.body().strip()).isEqualTo(atB.id().toString());

    sendFromB("elsewhere", "not in this room");
    sendFromB("room-7", "hello, A");
    assertThat(List.of(next(heard), next(heard)))
        .containsExactly("a.example: hello, B ✓", "b.example: hello, A");

    a.destroy();
    assertThat(a.waitFor()).isEqualTo(128 + 15);
    sendFromB("room-7", "while A was away");
    startA();

    heard = listen("room-7");
    assertThat(List.of(next(heard), next(heard), next(heard)))
        .containsExactly(
            "a.example: hello, B ✓", "b.example: hello, A", "b.example: while A was away");
  }

  @Test
  void aBadRequestIsRefusedWithItsCause() throws Exception {
    refused(call("POST", "room-7", new byte[Draft.MAX_BYTES + 1]), 400, "the limit is 4194304");
    refused(call("POST", "splicesig/key", new byte[1]), 400, "splicesig/");
    refused(call("GET", "x".repeat(256), new byte[0]), 400, "255 bytes");
    refused(call("PUT", "room-7", new byte[1]), 405, "GET or POST");
    assertThat(call("POST", "/room-7", new byte[1]).statusCode())
        .as("without the random path")
        .isEqualTo(404);
  }

  private static void refused(HttpResponse<String> reply, int status, String cause) {
    assertThat(reply.body()).contains(cause);
    assertThat(reply.statusCode()).isEqualTo(status);
  }

  private HttpResponse<String> call(String method, String room, byte[] body) throws Exception {
    return http.send(
        HttpRequest.newBuilder(rooms.resolve(room))
            .method(method, BodyPublishers.ofByteArray(body))
            .build(),
        BodyHandlers.ofString());
  }

  private Iterator<String> listen(String room) throws Exception {
    return http.send(HttpRequest.newBuilder(rooms.resolve(room)).build(), BodyHandlers.ofLines())
        .body()
        .iterator();
  }

  private String next(Iterator<String> lines) throws Exception {
    return describe(MessageJson.reader().parseSigned(lines.next().getBytes(UTF_8)));
  }

  /** Returns who wrote what, once the signature has passed the standalone check. */
  private String describe(SignedMessage signed) {
    TrustedKeys keys = TrustedKeys.of("a.example", keyA.verifyingKey());
    keys.add("b.example", keyB.verifyingKey());
    assertThat(Verifier.of(keys).verify(signed).name()).isEqualTo("valid");
    return signed.origin() + ": " + new String(signed.message().bytes().orElseThrow(), UTF_8);
  }

  private void sendFromB(String room, String text) {
    Letter letter = Letter.of(Message.of(text.getBytes(UTF_8), room), List.of("a.example"));
    b.send(letter).toCompletableFuture().join();
  }

  private SignedMessage readAtB(String room) {
    PageRequest first = PageRequest.first().waitUpTo(Duration.ofSeconds(60));
    return b.read(room, first).toCompletableFuture().join().items().get(0).signed();
  }
}
