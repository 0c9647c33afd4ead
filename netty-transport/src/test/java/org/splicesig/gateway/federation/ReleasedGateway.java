package org.splicesig.gateway.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.splicesig.VerifyingKey;
import org.splicesig.gateway.Wire;

/**
 * A real gateway of the {@link FirstRelease}, in a process of its own. Only that release's commands
 * and routes touch it. A test that makes one is skipped where the release is not to be had.
 *
 * <pre>{@code
 * ReleasedGateway old = closing(new ReleasedGateway(dir, "old.example"));
 * Member a = node("a").start();
 * old.federateWith(a);
 * old.send("room", "hello", a.origin);
 * a.assertReads("room", "hello");
 * }</pre>
 */
final class ReleasedGateway implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  final String origin;
  final Path path;
  private final List<String> splicesig;
  private final String token;
  private Process process;
  private int port;

  /** Makes a directory in {@code parent}, and serves it. */
  ReleasedGateway(Path parent, String origin) throws IOException {
    this.origin = origin;
    path = parent.resolve(origin);
    splicesig = FirstRelease.command(parent);
    run("init", path, "--origin", origin, "--listen", "127.0.0.1:0");
    token = Files.readString(path.resolve("token")).strip();
    serve();
  }

  private void serve() throws IOException {
    Path log = path.resolveSibling(origin + ".log");
    process = new ProcessBuilder(command("serve", path)).redirectError(log.toFile()).start();
    String url = process.inputReader(UTF_8).readLine();
    assertThat(url).as("%s", Files.readString(log)).isNotNull();
    port = URI.create(url).getPort();
  }

  /** Runs one of the release's commands, which must succeed, and returns what it printed. */
  String run(Object... arguments) throws IOException {
    return FirstRelease.run(path.getParent(), command(arguments));
  }

  private List<String> command(Object... arguments) {
    return Stream.concat(splicesig.stream(), Stream.of(arguments).map(Object::toString)).toList();
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  /** Returns the key in its directory, which after {@link #rotate} is the new one. */
  VerifyingKey key() throws IOException {
    return VerifyingKey.read(path.resolve("signing.pub"));
  }

  /** Has this and a running gateway of today trust and dial each other. */
  void federateWith(Member peer) throws IOException {
    add(peer, "--url", peer.url());
    peer.add(origin, key(), url());
  }

  /** Runs {@code peer add} with these options, and waits until the gateway has the peer. */
  void add(Member peer, String... options) throws IOException {
    Path key = peer.site.path.resolve("signing.pub");
    List<Object> words = new ArrayList<>(List.of("peer", "add", path));
    words.addAll(List.of("--origin", peer.origin, "--key", key));
    words.addAll(List.of(options));
    run(words.toArray());
    eventually(() -> !peer(peer.origin).isMissingNode());
  }

  /** Rotates, and returns the new key once the gateway signs with it. */
  VerifyingKey rotate() throws IOException {
    run("key", "rotate", path);
    VerifyingKey next = key();
    eventually(() -> get("/v1/status").at("/key/key_id").asText().equals(next.id().toString()));
    return next;
  }

  /** Returns what {@code /v1/status} says of a peer. */
  JsonNode peer(String name) throws IOException {
    return Streams.stream(get("/v1/status").get("peers"))
        .filter(peer -> peer.get("origin").asText().equals(name))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  /** Sends one message, and returns it signed. */
  JsonNode send(String conversation, String text, String... to) throws IOException {
    ObjectNode letter = Member.letter(conversation, text);
    letter.set("to", JSON.valueToTree(to));
    return post("/v1/messages", Member.body(List.of(letter))).at("/messages/0");
  }

  /** Reads to the end, after waiting until there are at least {@code count} messages. */
  List<JsonNode> read(String conversation, int count) throws IOException {
    List<JsonNode> all = new ArrayList<>();
    String route = "/v1/messages?conversation=" + URLEncoder.encode(conversation, UTF_8);
    String after = "";
    while (true) {
      JsonNode page = get(route + "&after=" + after + (all.size() < count ? "&wait=40" : ""));
      if (page.get("messages").isEmpty()) {
        return all;
      }
      page.get("messages").forEach(all::add);
      after = page.get("next").asText();
    }
  }

  void assertReads(String conversation, String... texts) throws IOException {
    assertThat(Member.texts(read(conversation, texts.length))).containsExactly(texts);
  }

  JsonNode get(String target) throws IOException {
    return call(Wire.get(target, token));
  }

  JsonNode post(String target, String body) throws IOException {
    return call(Wire.post(target, token, body));
  }

  private JsonNode call(String request) throws IOException {
    try (var wire = new Wire(port)) {
      return Member.ok(wire.write(request).read());
    }
  }

  /** Kills the process, which leaves its directory as a crash would. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
