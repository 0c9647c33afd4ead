package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.gateway.Site.eventually;
import static org.splicesig.gateway.federation.Member.letter;
import static org.splicesig.gateway.federation.Member.ok;
import static org.splicesig.gateway.federation.Member.texts;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.internal.store.jdbc.StoreFile;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.gateway.Wire;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.directory.Directory;
import org.splicesig.gateway.internal.directory.Scope;
import org.splicesig.gateway.server.Gateway;

/**
 * Opens copies of the directories that {@link SampleMaker} made with the first release. They stand
 * for those in operators' hands: if a test here fails, mend the code, and never the sample.
 */
class CompatibilityTest extends Mesh {
  private JsonNode facts;
  private Member a;
  private Member b;

  @BeforeEach
  void copy() throws IOException {
    facts = Sample.facts();
    a = Sample.copy("a.example", this);
    b = Sample.copy("b.example", this);
    assertThat(a.site.directory.peers().find(b.origin).map(Peer::url))
        .hasValue("https://b.example");
    // Nothing is dialled but the test's own gateways.
    a.url(b, null);
    b.url(a, null);
  }

  private String fact(String name) {
    return facts.required(name).asText();
  }

  @Test
  void theSampleHasARowInEveryTableAndEveryState() throws Exception {
    Path store = a.site.path.resolve(Directory.STORE);
    List<String> tables =
        StoreFile.query(store, "SELECT name FROM sqlite_schema WHERE type = 'table'");
    // The probe's row never outlives its transaction.
    assertThat(tables.remove("probe")).isTrue();
    for (String table : tables) {
      assertThat(StoreFile.query(store, "SELECT 1 FROM " + table)).as(table).isNotEmpty();
    }
    assertThat(StoreFile.query(store, "SELECT DISTINCT state FROM piece"))
        .containsExactlyInAnyOrder("0", "1", "2", "3");
    assertThat(
            StoreFile.query(
                store,
                "SELECT peer FROM outlet WHERE 0 < dropped AND dropped < acknowledged AND acknowledged < head"))
        .containsExactly(b.origin);
  }

  @ParameterizedTest(name = "{0} days after it was made")
  @ValueSource(ints = {0, -3650, 36_500})
  void allOfItIsWholeAndUsable(int days) throws Exception {
    Instant now = Instant.parse(fact("made")).plus(Duration.ofDays(days));
    // However slow the machine, only readers verify. The file ends in [federation].
    Files.writeString(
        a.site.path.resolve(Directory.CONFIG),
        "verify_after_seconds = 86400\n",
        StandardOpenOption.APPEND);
    a.site.start(SampleMaker.at(now));
    b.site.start(SampleMaker.at(now));

    keysStandAsTheyDid();
    oldMessagesReadWithTheirEvidence();
    oldCursorsAndTokensWork();
    aRepeatIsStillARepeat();
    theBacklogVerifies(/* longAfter= */ days > 0);
    bothOutboxesDrain();
    duplicatesAreStillKnown();
  }

  private void keysStandAsTheyDid() throws IOException {
    KeyRing ring = a.site.directory.keys();
    assertThat(ring.keys()).map(ring::status).containsExactly("revoked", "retired", "current");
    assertThat(a.peer(b.origin).findValuesAsText("status")).containsExactly("retired", "trusted");
    assertThat(a.peer(b.origin).get("prefixes")).hasToString("[\"room\",\"hall\"]");
    assertThat(a.peer("c.example").findValuesAsText("status"))
        .containsExactly("revoked", "trusted");
    a.site.assertSigns();
  }

  private void oldMessagesReadWithTheirEvidence() throws Exception {
    List<JsonNode> room =
        read(a, "room-1", "a, once", "b, indexed", "b, rotated", "b, é😀", "c, since revoked");
    assertThat(room)
        .map(message -> message.path("revoked").asBoolean())
        .containsExactly(true, false, false, false, true);
    read(a, "old");
  }

  private void oldCursorsAndTokensWork() throws IOException {
    assertThat(texts(a.page("room-1", "&after=" + fact("cursor")).get("messages")))
        .containsExactly("b, é😀", "c, since revoked");
    a.site
        .get("/v1/messages?conversation=old&after=" + fact("overtaken_cursor"))
        .assertProblem(410, "retention");
    String token = fact("room_token");
    JsonNode news =
        ok(a.site.send(Wire.get("/v1/conversations?after=" + fact("list_cursor"), token)));
    // The revocations in room-1 are news once the migration has found them, and so come later.
    assertThat(news.get("conversations"))
        .map(JsonNode::asText)
        .startsWith("room-2", "room-3")
        .contains("room-5")
        .doesNotContain("hall");
    a.site.send(Wire.get("/v1/status", token)).assertProblem(403, "scope");
  }

  private void aRepeatIsStillARepeat() throws IOException {
    a.url(b, b.site.uri().toString());
    eventually(() -> a.peer(b.origin).has("url"));
    JsonNode again = ok(a.post(letter("room-1", "a, once", b).put("id", "once")));
    again.withObject("/messages/0").remove("leaf"); // The first release gave none.
    assertThat(again).isEqualTo(facts.get("first_reply"));
    a.post(letter("room-1", "a, other", b).put("id", "once")).assertProblem(409, "this id");
  }

  private void theBacklogVerifies(boolean longAfter) throws Exception {
    long before = a.site.status().at("/verifying/root_checks").asLong();
    read(a, "room-2", "waits 1", "waits 2", "waits 3");
    assertThat(a.site.status().at("/verifying/root_checks").asLong())
        .as("the stored splices are followed")
        .isEqualTo(before + 1);

    read(a, "room-3");
    Path stranger = Files.writeString(dir.resolve("d.pub"), fact("stranger_key"));
    a.add("d.example", VerifyingKey.read(stranger), null);
    read(a, "room-3", "d, unknown");

    if (longAfter) {
      read(a, "room-4", "c, superseded");
    } else {
      read(a, "room-4");
    }
    eventually(() -> a.count("c.example", "/backlog/set_aside") == (longAfter ? 0 : 2));
  }

  private void bothOutboxesDrain() throws Exception {
    a.drain(b);
    assertThat(read(b, "room-5", "a, revoked key", "a, retired key", "a, current key"))
        .noneMatch(message -> message.has("revoked"));
    read(b, "hall", "a, elsewhere");
    read(b, "room-4", "c, superseded");
    assertThat(b.peer("c.example").findValuesAsText("status")).containsExactly("trusted");

    assertThat(b.count(a.origin, "/backlog/outbox_messages")).isEqualTo(1);
    b.url(a, a.site.uri().toString());
    b.drain(a);
    assertThat(a.count(b.origin, "/backlog/inbox_messages"))
        .as("the link went on after the stored id")
        .isEqualTo(1);
    read(a, "room-2", "waits 1", "waits 2", "waits 3", "waits 4");
    for (JsonNode peer : List.of(a.peer(b.origin), b.peer(a.origin))) {
      assertThat(peer.at("/link/gaps").asLong(-1)).isZero();
      assertThat(peer.at("/rejections/here/messages").asLong(-1)).isZero();
    }
  }

  /**
   * Of B's messages in this room, one's identity is in A's index, and the others are in its log.
   */
  private void duplicatesAreStillKnown() throws Exception {
    JsonNode again =
        ok(b.site.post("/v1/forward", "{\"to\":[\"a.example\"],\"conversation\":\"room-1\"}"));
    assertThat(again.findValuesAsText("verdict"))
        .containsExactly("valid", "valid", "valid", "revoked");
    b.drain(a);
    oldMessagesReadWithTheirEvidence();
    assertThat(a.count(b.origin, "/backlog/inbox_bytes")).isZero();
  }

  /** Reads just these texts, each with a signature that stands alone under a key that A knows. */
  private List<JsonNode> read(Member node, String conversation, String... texts) throws Exception {
    TrustedKeys keys = TrustedKeys.empty();
    a.site.directory.keys().keys().forEach(key -> keys.add(a.origin, key.publicKey()));
    PeerList peers = a.site.directory.peers();
    for (Peer peer : peers.peers()) {
      peers.lineage(peer).keys().forEach(key -> keys.add(peer.origin(), key));
    }
    List<JsonNode> messages = node.read(conversation, texts.length);
    assertThat(texts(messages)).containsExactly(texts);
    for (JsonNode message : messages) {
      assertThat(Verifier.of(keys).verify(Member.signed(message)).name()).isEqualTo("valid");
    }
    return messages;
  }

  /** The first release's file shows each of its settings in a comment. */
  @ParameterizedTest
  @ValueSource(strings = {"file", "pkcs11", "command"})
  void everySettingIsStillTaken(String type) throws IOException {
    Map<String, String> ofTypes =
        Map.of(
            "file", "file|password_file",
            "pkcs11", "library|slot|label|pin_file",
            "command", "command");
    Path file = a.site.path.resolve(Directory.CONFIG);
    String all =
        Files.readString(file)
            .replace("type = \"file\"", "type = \"" + type + '"')
            .replaceAll("(?m)^# (?!(?:" + String.join("|", ofTypes.values()) + ") =)(\\w+ =)", "$1")
            .replaceAll("(?m)^# ((?:" + ofTypes.get(type) + ") =)", "$1");

    Config config = Config.read(Files.writeString(file, all));

    assertThat(config.key().source().type()).isEqualTo(type);
    assertThat(config.limits().connections()).isEqualTo(2048);
    assertThat(config.federation().retain()).hasValue(Duration.ofDays(365));
  }

  @ParameterizedTest
  @ValueSource(strings = {"store.db", "splicesig.toml", "tokens.json", "peers.json", "keys.json"})
  void whatALaterReleaseWroteIsRefusedAndLeftUnchanged(String name) throws Exception {
    Path file = a.site.path.resolve(name);
    if (name.equals(Directory.STORE)) {
      StoreFile.makeLater(file);
    } else {
      Files.writeString(file, Files.readString(file).replaceFirst("(format\"? [:=]) 1", "$1 99"));
    }
    Map<Path, String> before = hashes();

    assertThatThrownBy(() -> Gateway.start(a.site.path).close())
        .isInstanceOf(IOException.class)
        .hasMessageStartingWith(file.toString())
        .hasMessageContaining("a later release wrote");
    if (name.equals(Directory.CONFIG)) {
      assertThatThrownBy(() -> Directory.open(a.site.path).addToken("x", Set.of(Scope.READ), ""))
          .hasMessageContaining("a later release wrote");
    }

    assertThat(hashes()).isEqualTo(before);
  }

  private Map<Path, String> hashes() throws IOException {
    Map<Path, String> hashes = new TreeMap<>();
    for (Path file : MoreFiles.listFiles(a.site.path)) {
      if (!file.toString().endsWith(".lock")) {
        hashes.put(file, MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString());
      }
    }
    return hashes;
  }
}
