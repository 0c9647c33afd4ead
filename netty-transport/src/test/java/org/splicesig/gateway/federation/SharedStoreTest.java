package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.gateway.Site.eventually;
import static org.splicesig.gateway.federation.Member.letter;
import static org.splicesig.gateway.federation.Member.ok;
import static org.splicesig.gateway.federation.Member.texts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.PostgresServer;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.OwnKey;
import org.splicesig.gateway.Site;

/** Gateways on PostgreSQL: their moves, their backups, and the keys that their processes share. */
class SharedStoreTest extends Mesh {
  private final PostgresServer server = PostgresServer.shared();

  /** Returns a further process of a gateway, which is not started. */
  private Member copy(Member of, String name) throws IOException {
    Path copy = Files.createDirectory(dir.resolve(name));
    for (Path file : MoreFiles.listFiles(of.site.path)) {
      if (!file.getFileName().toString().endsWith(".lock")) {
        Files.copy(file, copy.resolve(file.getFileName()));
      }
    }
    return new Member(closing(new Site(copy, of.origin)));
  }

  private static JsonNode seal(Member at) throws IOException {
    return ok(at.site.post("/v1/seal", "{\"conversation\":\"room\"}"));
  }

  @Test
  void peersAndReadersNoticeNoMoveThereOrBack() throws Exception {
    Member a = node("a");
    Member b = node("b");
    link(a, b);
    link(b, a);
    List<String> all = new ArrayList<>();
    Map<JsonNode, JsonNode> replies = new HashMap<>();
    String cursor = "";

    for (String store : List.of("postgres", "sqlite")) {
      JsonNode letter = letter("room", "delivered before " + store, b).put("id", store);
      replies.put(letter, ok(a.post(letter)));
      a.drain(b);
      b.read("room", all.size() + 1);
      b.send("room", "received before " + store, a);
      b.drain(a);
      all.addAll(List.of("delivered before " + store, "received before " + store));
      a.assertReads("room", all);
      cursor = a.page("room", "&after=" + cursor).get("next").asText();
      seal(a);
      b.site.stop();
      JsonNode waiting = a.send("room", "waiting for " + store, b);
      all.add("waiting for " + store);
      JsonNode page = a.page("room", "");
      Move move =
          () -> {
            if (store.equals("sqlite")) {
              a.site.directory.moveToSqlite();
            } else {
              a.site.directory.moveToPostgres(Site.newDatabase(), Map.of());
            }
          };
      assertThatThrownBy(move::run).hasMessageContaining("in use");

      a.site.stop();
      move.run();
      a.site.reopen();
      a.start();

      assertThat(a.site.status().at("/disk").has("free_bytes")).isEqualTo(store.equals("sqlite"));
      assertThat(withoutSignatures(a.page("room", ""))).isEqualTo(withoutSignatures(page));
      assertThat(texts(a.page("room", "&after=" + cursor).get("messages")))
          .containsExactly("waiting for " + store);
      assertThat(a.count(b.origin, "/backlog/outbox_messages")).isEqualTo(1);
      assertThat(Member.states(a.receipts(waiting, 0))).containsEntry(b.origin, "queued");
      for (Map.Entry<JsonNode, JsonNode> sent : replies.entrySet()) {
        assertThat(ok(a.post(sent.getKey())).findValue("leaf"))
            .isEqualTo(sent.getValue().findValue("leaf"));
        assertThat(Member.states(a.receipts(sent.getValue().at("/messages/0"), 0)))
            .containsEntry(b.origin, "stored");
      }
      b.start();
      a.drain(b);
      b.assertReads("room", all);
    }

    seal(a);
    seal(b);
    for (Member each : List.of(a, b)) {
      eventually(
          () -> !each.site.get("/v1/archive?conversation=room").body().contains("\"signed\""));
      JsonNode status = each.site.status();
      for (String count :
          List.of("/forks", "/history/branches", "/history/missing", "/peers/0/link/gaps")) {
        assertThat(status.at(count).asInt(-1)).as(count).isZero();
      }
      each.assertReads("room", all);
    }
  }

  /** A sealed message loses its own signature at any time, and is then read with its seal's. */
  private static JsonNode withoutSignatures(JsonNode page) {
    JsonNode messages = page.get("messages").deepCopy();
    messages.forEach(message -> ((ObjectNode) message).remove("signature"));
    return messages;
  }

  private interface Move {
    void run() throws IOException;
  }

  @Test
  void aMoveBackWaitsForEveryProcessAndLeavesTheOthersNothingToServe() throws Exception {
    Member a = onPostgres("a");
    Member other = copy(a, "other").start();

    assertThatThrownBy(a.site.directory::moveToSqlite).hasMessageContaining("stop them all");
    other.send("room", "last");
    other.site.stop();
    a.site.directory.moveToSqlite();

    assertThatThrownBy(other::start).hasMessageContaining("has been moved");
    a.start().assertReads("room", "last");
  }

  @Test
  void aBackupOfARunningGatewayIsServedFromSqlite() throws Exception {
    Member a = onPostgres("a").start();
    Member b = node("b");
    a.add(b.origin, b.site.key.verifyingKey(), "http://127.0.0.1:" + b.site.ownPort());
    a.rotate();
    a.send("room", "kept", b);

    assertThat(a.site.directory.backUp(dir.resolve("backup"))).isEmpty();
    a.site.stop();

    Member restored = new Member(closing(new Site(dir.resolve("backup"), a.origin))).start();
    assertThat(restored.site.directory.isShared()).isFalse();
    restored.assertReads("room", "kept");
    b.trust(a);
    b.start().assertReads("room", "kept");
  }

  @Test
  void aProcessWithoutTheCurrentKeyDoesNotStartAndSaysWhy() throws Exception {
    Member a = onPostgres("a");
    Member other = copy(a, "other");
    VerifyingKey next = a.site.directory.ownKeys().rotate(Optional.empty());

    assertThatThrownBy(other::start)
        .hasMessageContaining("signing.key does not match")
        .hasMessageContaining(next.id().toString());
    assertThatThrownBy(() -> other.site.directory.ownKeys().rotate(Optional.empty()))
        .hasMessageContaining("signing.key does not match");

    Files.copy(
        a.site.path.resolve("signing.key"),
        other.site.path.resolve("signing.key"),
        StandardCopyOption.REPLACE_EXISTING);
    assertThat(other.start().site.status().at("/key/key_id").asText())
        .isEqualTo(next.id().toString());
  }

  @Test
  void aRestoreUndoesNoRotationOrRevocation() throws Exception {
    Member a = onPostgres("a");
    Member stale = copy(a, "stale");
    String dump = server.dump(a.schema());
    a.site.directory.ownKeys().rotate(Optional.empty());
    a.site.directory.ownKeys().revoke(a.site.key.verifyingKey().id(), Map.of());
    KeyRing ring = stale.site.directory.keys();
    assertThat(ring.revocations()).hasSize(1);

    server.restore(dump);
    assertThat(stale.site.directory.keys().keys()).hasSize(1);
    a.start();

    assertThat(stale.site.directory.keys()).isEqualTo(ring);
  }

  @Test
  void aLostKeyIsReplacedByHand() throws Exception {
    Member a = onPostgres("a");
    Member other = copy(a, "other");
    SigningKey next = SigningKey.generate(Algorithm.ED25519);
    Files.delete(a.site.path.resolve("signing.key"));
    next.write(a.site.path.resolve("signing.key"));
    Files.writeString(a.site.path.resolve("signing.pub"), next.verifyingKey().toPem());

    a.start();

    KeyRing ring = other.site.directory.keys();
    assertThat(ring.keys())
        .map(OwnKey::publicKey)
        .containsExactly(a.site.key.verifyingKey(), next.verifyingKey());
    assertThat(ring.endorsements()).isEmpty();
  }

  @Test
  void ofTwoSuccessorsTheOneThatTheDatabaseHasIsCurrent() throws Exception {
    Member a = onPostgres("a");
    Member other = copy(a, "other");
    String dump = server.dump(a.schema());
    a.site.directory.ownKeys().rotate(Optional.empty());
    server.restore(dump); // As if its commit had been lost.

    VerifyingKey next = other.site.directory.ownKeys().rotate(Optional.empty());
    a.site.directory.ownKeys().settle();

    assertThat(a.site.directory.keys().keys())
        .map(OwnKey::publicKey)
        .containsExactly(a.site.key.verifyingKey(), next);
  }

  @Test
  void aPurgeThatIsAskedForAtOneProcessIsDoneForAll() throws Exception {
    Member a = onPostgres("a");
    Member other = copy(a, "other").start();
    Member b = node("b");
    link(b, a);
    b.send("room", "purged", a);
    other.assertReads("room", "purged");

    other.site.directory.purgePeer(b.origin);
    a.trust(b);

    eventually(() -> other.read("room", 0).isEmpty());
    b.send("room", "kept", a);
    other.assertReads("room", "kept");
  }
}
