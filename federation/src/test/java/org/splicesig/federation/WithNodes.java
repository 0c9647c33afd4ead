package org.splicesig.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.splicesig.Algorithm;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.federation.model.Excerpt;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.PeerStatus;
import org.splicesig.federation.model.PublishedMessage;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.federation.transport.MemoryNetwork;

/** The base of tests with several nodes on a network in memory, which it closes afterwards. */
abstract class WithNodes {
  @TempDir Path dir;

  /** A subclass that is {@link OnEachDatabase} has this set. */
  @Parameter TestStores.Kind database = TestStores.Kind.SQLITE;

  TestStores stores;

  final MemoryNetwork network = new MemoryNetwork();
  final Map<String, SigningKey> keys = new HashMap<>();
  private final List<Node> started = new CopyOnWriteArrayList<>();

  @BeforeEach
  void chooseStores() {
    stores = database.in(dir);
  }

  static String url(String origin) {
    return "https://" + origin + ".example";
  }

  NodeBuilder builder(String origin) {
    SigningKey key = keys.computeIfAbsent(origin, unused -> SigningKey.generate(Algorithm.ED25519));
    return stores.keep(origin, Node.builder(origin, key)).transport(network.at(url(origin)));
  }

  Node start(NodeBuilder builder) throws IOException {
    Node node = builder.start();
    started.add(node);
    return node;
  }

  Node start(String origin) throws IOException {
    return start(builder(origin));
  }

  /** Makes each a peer of the other. */
  static void join(Node one, Node other) {
    one.peers().add(other.origin(), url(other.origin()), other.keys().signing());
    other.peers().add(one.origin(), url(one.origin()), one.keys().signing());
  }

  static <T> T get(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }

  static SignedMessage say(Node node, String text, String... to) {
    return get(node.conversation("room").append(text.getBytes(UTF_8), null, List.of(to)));
  }

  static String text(PublishedMessage message) {
    return new String(message.signed().message().bytes().orElseThrow(), UTF_8);
  }

  /** Reads the room to its end, having waited for at least so many. */
  static List<PublishedMessage> read(Node node, int count) {
    List<PublishedMessage> all = new ArrayList<>();
    for (ReadFrom from = ReadFrom.oldest(); ; ) {
      var giveUp = new CompletableFuture<Boolean>();
      giveUp.completeOnTimeout(true, all.size() < count ? 60 : 0, SECONDS);
      Excerpt page = get(node.conversation("room").read(from, 77, giveUp));
      if (page.isEmpty()) {
        return all;
      }
      page.forEach(all::add);
      from = ReadFrom.after(page.next());
    }
  }

  static void assertReads(Node node, String... texts) {
    assertThat(read(node, texts.length)).map(WithNodes::text).containsExactly(texts);
  }

  static void assertFails(CompletionStage<?> stage, FederationException.Reason reason) {
    assertThatThrownBy(() -> get(stage))
        .cause()
        .isInstanceOfSatisfying(
            FederationException.class, e -> assertThat(e.reason()).isEqualTo(reason));
  }

  static void eventually(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofMinutes(1)).until(condition);
  }

  static PeerStatus.Backlog backlog(Node node, String peer) {
    return node.peers().status(peer).orElseThrow().backlog().orElseThrow();
  }

  @AfterEach
  void closeAll() {
    started.forEach(Node::close);
    if (stores != null) {
      stores.close();
    }
  }
}
