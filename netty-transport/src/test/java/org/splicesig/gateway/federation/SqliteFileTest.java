package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;
import static org.splicesig.gateway.federation.Member.letter;
import static org.splicesig.gateway.federation.Member.ok;
import static org.splicesig.gateway.federation.Member.texts;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.splicesig.federation.internal.store.jdbc.StoreFile;
import org.splicesig.gateway.Answer;

/** A store's file that fills, or gives its room back. */
class SqliteFileTest extends Mesh {
  @Test
  void aFullStoreRefusesSendsAndHoldsBackArrivalsUntilThereIsRoom() throws Exception {
    Member a = node("a", "federation.store_bytes = 3_000_000");
    Member b = node("b", "federation.store_bytes = 1_048_576");
    link(a, b);
    List<String> acknowledged = new ArrayList<>();
    for (int i = 0; ; i++) {
      String text = i + "x".repeat(50_000);
      Answer answer = a.post(letter("room", text, b));
      if (answer.status() != 200) {
        answer.assertProblem(503, "disk is full");
        break;
      }
      acknowledged.add(text);
      // A link that lags brings a mebibyte at once, which takes B past its quota to a full store.
      eventually(() -> isAtItsQuota(a, b) || a.count(b.origin, "/backlog/outbox_messages") == 0);
    }
    assertThat(acknowledged).hasSizeGreaterThan(21);
    assertThat(texts(a.read("room", 0)).equals(acknowledged)).isTrue();
    eventually(() -> isAtItsQuota(a, b));
    assertThat(texts(b.read("room", 1))).as("what has come can still be published").isNotEmpty();

    b.site.stop();
    b.configure().start();
    assertThat(texts(b.read("room", acknowledged.size())).equals(acknowledged)).isTrue();
  }

  private static boolean isAtItsQuota(Member sender, Member receiver) throws IOException {
    return receiver.peer(sender.origin).at("/link/incoming/error").asText().contains("quota");
  }

  @Test
  void retentionMakesRoomInAFullStoreByItself() throws Exception {
    Member a = node("a");
    Member b =
        node(
            "b",
            "federation.store_bytes = 1_048_576",
            "federation.retain_days = 0.00001",
            "federation.verify_after_seconds = 0");
    link(a, b);
    a.send("room", Collections.nCopies(6, "x".repeat(700_000)), b);
    eventually(() -> b.site.status().at("/verifying/published").asInt() == 6);
  }

  @Test
  void aDiskThatIsNearlyFullTakesNothingNew() throws Exception {
    Member a = node("a", "federation.min_free_bytes = 9_000_000_000_000_000").start();
    a.post(letter("room", "x")).assertProblem(503, "disk is full");
    assertThat(a.site.status().at("/disk/error").asText()).contains("min_free_bytes");
    a.assertReads("room");
  }

  @Test
  void aLinkThatIsNotBeingReadIsNotShownAsUp() throws Exception {
    Member a = node("a");
    Member b = node("b", "federation.min_free_bytes = 9_000_000_000_000_000");
    link(a, b);
    a.send("room", "x", b);
    eventually(
        () -> b.peer(a.origin).at("/link/incoming/error").asText().contains("min_free_bytes"));
    assertThat(b.peer(a.origin).at("/link/incoming/up").asBoolean()).isFalse();
  }

  @Test
  void expiredTextLeavesTheFilesOfRunningGateways() throws Exception {
    var hours = new AtomicLong();
    Member a = node("a", "federation.retain_days = 1").start(shifted(hours));
    Member b = node("b", "federation.retain_days = 1").start(shifted(hours));
    link(a, b);
    ok(a.post(letter("room", "secret-text", b).put("id", "1")));
    a.send("room", "secret-text".repeat(80_000), b);
    String overtaken = b.page("room", "&limit=1&wait=40").get("next").asText();
    assertThat(b.read("room", 2)).hasSize(2);
    a.drain(b);
    assertThat(StoreFile.text(b.site.directory.store())).contains("secret-text");

    hours.set(25);
    for (Member node : List.of(a, b)) {
      eventually(
          () -> {
            String files = StoreFile.text(node.site.directory.store());
            return !files.contains("secret-text") && files.length() < 500_000;
          });
      assertThat(node.site.get("/v1/conversations").json().get("conversations")).isEmpty();
    }
    String resumed = "/v1/messages?conversation=room&after=" + overtaken;
    b.site.get(resumed).assertProblem(410, "retention");
    a.send("room", "again", b);
    b.assertReads("room", "again");
    b.site.get(resumed).assertProblem(410, "retention");
  }
}
