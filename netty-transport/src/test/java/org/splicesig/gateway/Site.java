package org.splicesig.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.MessageJson;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.Verifier;
import org.splicesig.federation.HookedSource;
import org.splicesig.federation.PostgresServer;
import org.splicesig.gateway.internal.config.StoreSettings;
import org.splicesig.gateway.internal.config.StoreUrl;
import org.splicesig.gateway.internal.directory.Directory;
import org.splicesig.gateway.internal.server.RunningGateway;
import org.splicesig.gateway.internal.server.Surroundings;

/** A gateway's directory, and its server on a loopback port. Closing it audits the server. */
public final class Site implements AutoCloseable {
  public static final String ORIGIN = "a.example";

  public final String origin;
  public final Path path;
  public Directory directory;
  public final SigningKey key;
  public final String token;
  private final Socket portHolder = new Socket();
  private RunningGateway server;

  public Site(Path parent) throws IOException {
    this(parent, Algorithm.ED25519);
  }

  public Site(Path parent, Algorithm algorithm) throws IOException {
    this(parent.resolve("gateway"), ORIGIN, SigningKey.generate(algorithm));
  }

  public Site(Path path, String origin, SigningKey key) throws IOException {
    this(path, origin, key, Optional.empty());
  }

  public Site(Path path, String origin, SigningKey key, Optional<StoreUrl> store)
      throws IOException {
    this.path = path;
    this.origin = origin;
    this.key = key;
    directory = Directory.create(path, origin, "127.0.0.1:0", key, store, Map.of());
    token = Files.readString(path.resolve("token")).strip();
  }

  /** Takes over a directory that exists. */
  public Site(Path path, String origin) throws IOException {
    this.path = path;
    this.origin = origin;
    key = SigningKey.read(path.resolve("signing.key"));
    directory = Directory.open(path);
    token = Files.readString(path.resolve("token")).strip();
  }

  /** Returns a schema that no test has had, or skips the test if there is no PostgreSQL. */
  public static StoreUrl newDatabase() {
    return StoreUrl.parse(
        "%s&password=%s&currentSchema=%s"
            .formatted(
                PostgresServer.shared().url(),
                PostgresServer.PASSWORD,
                PostgresServer.newSchema()));
  }

  /** Opens the directory again, as is due once its store has been moved. */
  public void reopen() throws IOException {
    directory = Directory.open(path);
  }

  /** Replaces the settings with these lines, after the origin and the address. */
  public Site configure(String... lines) throws IOException {
    replaceSettings(settings(lines).replaceFirst(ORIGIN, origin));
    return this;
  }

  /** Keeps any database that they named. */
  public void replaceSettings(String text) throws IOException {
    Path file = path.resolve("splicesig.toml");
    String store =
        StoreSettings.read(file, Map.of())
            .url()
            .map(
                url ->
                    "[store]\nurl = '%s'\npassword_file = 'store.password'\n"
                        .formatted(url.withoutPassword()))
            .orElse("");
    Files.writeString(file, text + store);
  }

  public static String settings(String... lines) {
    return "origin = 'a.example'\nlisten = '127.0.0.1:0'\n" + String.join("\n", lines) + "\n";
  }

  public Site start() throws IOException {
    return start(unchanged -> unchanged);
  }

  public Site start(UnaryOperator<SigningKey> keys) throws IOException {
    return start(withKeys(keys));
  }

  public Site start(Surroundings surroundings) throws IOException {
    server = RunningGateway.start(path, surroundings);
    return this;
  }

  public static Surroundings withKeys(UnaryOperator<SigningKey> keys) {
    return new Surroundings(Map.of(), keys, (node, store) -> {});
  }

  public static Surroundings withClock(InstantSource clock) {
    return new Surroundings(Map.of(), key -> key, (node, store) -> node.clock(clock));
  }

  /** Has {@code disk} stand between each write and its commit. */
  public static Surroundings withDisk(UnaryOperator<SigningKey> keys, HookedSource.Hook disk) {
    return new Surroundings(
        Map.of(),
        keys,
        (node, store) -> {
          var source = new HookedSource(store);
          source.writes = disk;
          node.store(source);
        });
  }

  /**
   * Returns a port that the system gives to nobody else until this is closed, even while the server
   * is stopped. The socket that holds it never listens, so the server can have it too.
   */
  public int ownPort() throws IOException {
    if (!portHolder.isBound()) {
      portHolder.setReuseAddress(true);
      // BSD lets two sockets share a port only if their addresses differ, so this one names none.
      portHolder.bind(new InetSocketAddress(0));
    }
    return portHolder.getLocalPort();
  }

  public boolean isRunning() {
    return server != null;
  }

  public CompletableFuture<Void> terminated() {
    return server.terminated().toCompletableFuture();
  }

  public URI uri() {
    return server.uri();
  }

  public URI federationUri() {
    return server.federationUri();
  }

  public Wire connect() throws IOException {
    return new Wire(uri().getPort());
  }

  public Answer send(String request) throws IOException {
    try (Wire wire = connect()) {
      return wire.write(request).read();
    }
  }

  public Answer get(String target) throws IOException {
    return send(Wire.get(target, token));
  }

  public Answer post(String target, String body) throws IOException {
    return send(Wire.post(target, token, body));
  }

  public JsonNode status() throws IOException {
    return get("/v1/status").json();
  }

  public String signRequest(String text) {
    return Wire.post("/v1/sign", token, "{\"messages\":[{\"text\":\"" + text + "\"}]}");
  }

  /** Returns a body with {@code count} copies of one element. */
  public static String messages(int count, String element) {
    return "{\"messages\":[" + String.join(",", Collections.nCopies(count, element)) + "]}";
  }

  public SignedMessage sign(String text) throws IOException {
    return send(signRequest(text)).signed(0, Message.of(text.getBytes(UTF_8)));
  }

  public String verdict(SignedMessage signed) throws IOException {
    return post("/v1/verify", messages(1, MessageJson.toJson(signed)))
        .json()
        .at("/results/0/verdict")
        .asText();
  }

  public void assertValid(SignedMessage signed) {
    Verdict verdict = Verifier.of(TrustedKeys.of(origin, key.verifyingKey())).verify(signed);
    assertThat(verdict.isValid()).as(verdict.reason()).isTrue();
  }

  public void assertSigns() throws IOException {
    assertValid(sign("still here"));
  }

  public long memoryUsed() throws IOException {
    return status().at("/memory/used_bytes").longValue();
  }

  public static void eventually(Callable<Boolean> condition) {
    await()
        .pollInterval(Duration.ofMillis(20))
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofMinutes(1))
        .until(condition);
  }

  public void stop() {
    server.close();
    server = null;
  }

  /** However its clients behaved, a server that they have all left holds nothing for them. */
  @Override
  public void close() {
    try (portHolder) {
      if (server != null) {
        try {
          eventually(() -> memoryUsed() == 0);
        } finally {
          stop();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
