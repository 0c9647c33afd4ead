package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;
import static org.splicesig.gateway.federation.Member.states;
import static org.splicesig.gateway.federation.Member.texts;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a peer that is dead, greedy or removed costs the others. */
class RemovedPeerTest extends Mesh {
  private static final String LARGE = "x".repeat(500_000);

  @Test
  void aDeadPeerHoldsUpNoSendAndItsOutboxGoesWithIt() throws IOException {
    // In the first release, the second message would have got 503.
    Member a = node("a", "federation.outbox_bytes = 1024");
    Member live = node("live");
    Member dead = node("dead");
    link(a, live);
    link(a, dead);
    dead.site.stop();
    a.changeMembers("room", "'add':['live.example','dead.example']");

    JsonNode last = null;
    for (int i = 0; i < 8; i++) {
      last = a.sendToMembers("room", LARGE);
    }
    assertThat(live.read("room", 8)).hasSize(8);
    a.drain(live);
    assertThat(states(a.receipts(last, 0)))
        .isEqualTo(Map.of("live.example", "stored", "dead.example", "queued"));
    assertThat(a.count(dead.origin, "/backlog/outbox_messages")).isEqualTo(8);

    a.site.directory.changePeers(peers -> peers.without(dead.origin));
    assertThat(a.receipts(last, 40).at("/dead.example/reason").asText()).contains("was removed");

    a.dial(dead);
    assertThat(a.count(dead.origin, "/backlog/outbox_bytes")).isZero();
    a.sendToMembers("room", "afresh");
    dead.start().assertReads("room", "afresh");
  }

  @Test
  void retentionSparesWhatADeadPeerIsOwedUntilItIsRemoved() throws IOException {
    Member a = node("a", "federation.retain_days = 0.00001");
    Member back = node("back");
    Member dead = node("dead");
    link(a, back);
    link(a, dead);
    back.site.stop();
    dead.site.stop();
    a.send("room", Collections.nCopies(8, LARGE), back, dead);
    eventually(() -> a.page("room", "").get("messages").isEmpty());

    assertThat(back.start().read("room", 8)).hasSize(8);
    assertThat(storeBytes(a)).isGreaterThan(4_000_000);
    a.site.directory.changePeers(peers -> peers.without(dead.origin));
    eventually(() -> storeBytes(a) < 1_000_000);
  }

  @Test
  void aPeerAtItsQuotaStopsNoOtherAndAPurgeFreesItsMessages() throws IOException {
    Member a = node("a", "federation.peer_bytes = 2_000_000");
    Member greedy = node("greedy");
    Member modest = node("modest");
    link(greedy, a);
    link(modest, a);
    for (int i = 0; i < 4; i++) {
      greedy.receipts(greedy.send("room", LARGE, a), 40);
    }
    JsonNode over = greedy.send("room", LARGE, a);
    eventually(() -> a.peer(greedy.origin).at("/link/incoming/error").asText().contains("quota"));
    assertThat(states(greedy.receipts(over, 0))).isEqualTo(Map.of("a.example", "queued"));
    assertThat(a.read("room", 4)).hasSize(4);
    assertThat(states(modest.receipts(modest.send("room", "modest", a), 40)))
        .isEqualTo(Map.of("a.example", "stored"));

    assertThat(a.site.directory.purgePeer(greedy.origin)).isTrue();

    awaitTexts(a, "modest");
    eventually(() -> storeBytes(a) < 1_000_000);
    assertThat(a.peer(greedy.origin).isMissingNode()).isTrue();
  }

  @Test
  void aPurgeWaitsForAStoppedGatewayAndSparesWhatComesAfterThePeerIsAddedAgain()
      throws IOException {
    Member a = node("a");
    Member b = node("b");
    link(b, a);
    b.send("room", "published", a);
    a.assertReads("room", "published");
    b.send("room", "in the inbox", a);
    b.drain(a);
    a.site.stop();

    a.site.directory.purgePeer(b.origin);
    a.trust(b);
    b.send("room", "after", a);
    a.start();

    awaitTexts(a, "after");
    // The wish has been cleared, so the next start purges nothing.
    assertThat(Files.readString(a.site.path.resolve("purges.json"))).doesNotContain(b.origin);
    a.site.stop();
    a.start();
    b.send("room", "later", a);
    a.assertReads("room", "after", "later");
  }

  @Test
  void anOriginThatWasRemovedEarlierCanBePurged() throws IOException {
    Member a = node("a");
    Member b = node("b");
    link(b, a);
    b.send("room", "theirs", a);
    a.assertReads("room", "theirs");
    a.send("room", "ours");
    a.site.directory.changePeers(peers -> peers.without(b.origin));
    eventually(() -> a.peer(b.origin).isMissingNode());
    a.assertReads("room", "theirs", "ours");

    assertThat(a.site.directory.purgePeer(b.origin)).isFalse();

    awaitTexts(a, "ours");
  }

  private static void awaitTexts(Member reader, String... texts) {
    eventually(() -> texts(reader.page("room", "").get("messages")).equals(List.of(texts)));
  }

  private static long storeBytes(Member of) throws IOException {
    return Files.size(of.site.path.resolve("store.db"))
        + of.site.path.resolve("store.db-wal").toFile().length();
  }
}
