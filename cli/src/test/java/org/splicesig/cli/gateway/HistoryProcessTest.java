package org.splicesig.cli.gateway;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.Run;

/**
 * Sealed history between real processes, as {@code audit} finds it. The property {@code
 * faults.seed} moves the kills.
 */
@Tag("slow")
class HistoryProcessTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final SplittableRandom random = new SplittableRandom(Long.getLong("faults.seed", 1));

  @TempDir Path dir;
  private Station a;
  private Station b;
  private Front front;
  private volatile boolean stopping;

  @BeforeEach
  void introduce() throws IOException {
    a = new Station(dir, "a.example");
    b = new Station(dir, "b.example");
    front = new Front(b);
    Run.of(
            "peer",
            "add",
            a.directory(),
            "--origin",
            b.origin,
            "--key",
            key(b),
            "--url",
            front.url())
        .succeeded();
    pin(key(a));
  }

  @AfterEach
  void end() throws IOException {
    stopping = true;
    a.close();
    b.close();
    front.close();
  }

  private static Path key(Station station) {
    return station.directory().resolve("signing.pub");
  }

  private void pin(Path key) {
    Run.of("peer", "add", b.directory(), "--origin", a.origin, "--key", key).succeeded();
  }

  private void startBoth() throws IOException {
    b.launch();
    a.start();
    b.awaitListening();
  }

  /** Repeats a request until it is answered. */
  private static JsonNode insist(Station station, String path, String body) throws Exception {
    while (true) {
      JsonNode reply = station.call(path, body.replace('\'', '"')).orElse(null);
      if (reply != null) {
        return reply;
      }
      Thread.sleep(20);
    }
  }

  private JsonNode send(String conversation, List<String> texts) throws Exception {
    String letter = "{'conversation':'%s','to':['b.example'],'id':'%s','text':'%s'}";
    return insist(
            a,
            "/v1/messages",
            texts.stream()
                .map(
                    text ->
                        letter.formatted(
                            conversation, conversation + " " + text.replace("secret", "s"), text))
                .collect(joining(",", "{'messages':[", "]}")))
        .get("messages");
  }

  /** Returns a conversation's texts, marked "!" if revoked and otherwise "?" if not sealed. */
  private static List<String> state(Station holder, String conversation) throws Exception {
    List<String> state = new ArrayList<>();
    String route = "/v1/messages?format=bundles&limit=10000&conversation=" + conversation;
    JsonNode page = insist(holder, route, "");
    while (!page.get("bundles").isEmpty()) {
      for (JsonNode bundle : page.get("bundles")) {
        String mark = bundle.has("revoked") ? "!" : bundle.has("sealed") ? "" : "?";
        bundle.findValuesAsText("text").forEach(text -> state.add(text + mark));
      }
      page = insist(holder, route + "&after=" + page.get("next").asText(), "");
    }
    return state;
  }

  private JsonNode audit(String archive, Object... options) throws IOException {
    Run run =
        Run.withInput(
            archive, "audit", "--key", "a.example=" + key(a), "b.example=" + key(b), options);
    assertThat(run.out()).as(run.err()).isNotEmpty();
    return JSON.readTree(run.out());
  }

  @Test
  void aTimestampProvesWhatAnOriginTakesBackByClaimingATheft() throws Exception {
    try (var authority = new AuthorityServer(dir.resolve("authority"))) {
      b.configure("timestamps.url = '" + authority.url() + "'");
      startBoth();
      send("replaced", List.of("agreed"));
      send("dropped", List.of("agreed"));
      insist(a, "/v1/seal", "{}");

      // All this is done while the authority hangs.
      authority.asked.join();
      a.awaitDelivery();
      Path beforeThePromise = dir.resolve("before");
      Run.of("backup", a.directory(), "--to", beforeThePromise);
      for (String room : List.of("replaced", "dropped")) {
        send(room, List.of("promised"));
      }
      insist(a, "/v1/seal", "{}");
      Served.until(() -> state(b, "dropped").equals(List.of("agreed", "promised")));
      assertThat(audit(b.download("/v1/archive?conversation=replaced")).get("verdict").asText())
          .isEqualTo("sealed");
      assertThat(b.isHealthy()).isTrue();
      authority.failFirstRequest();
      Served.until(() -> b.log().contains("the timestamp authority has failed"));
      Served.until(() -> b.status().at("/history/unstamped").asInt(-1) == 0);
      Instant claimedTheft = Instant.now().plusSeconds(2);

      Path oldKey = Files.copy(key(a), dir.resolve("old.pub"));
      String old = VerifyingKey.read(oldKey).id().toString();
      Run.of("key", "rotate", beforeThePromise);
      Run.of("key", "revoke", beforeThePromise, old);
      pin(beforeThePromise.resolve("signing.pub"));
      a.restore(beforeThePromise);
      send("replaced", List.of("denied"));
      insist(a, "/v1/seal", "{}");
      Served.until(() -> state(b, "replaced").equals(List.of("agreed", "promised!", "denied")));
      Served.until(() -> state(b, "dropped").equals(List.of("agreed", "promised!")));
      assertThat(b.status().at("/history/branches").asInt()).isEqualTo(2);

      for (String room : List.of("replaced", "dropped")) {
        String today = b.download("/v1/archive?conversation=" + room);
        String proof = b.download("/v1/archive?conversation=" + room + "&key=" + old);
        Object[] stamped = {
          "a.example=" + oldKey, "--tsa", authority.certificate(), "--trust-before"
        };

        assertThat(today).doesNotContain("promised");
        assertThat(audit(today).get("verdict").asText()).isEqualTo("sealed");
        JsonNode branched = audit(today, stamped, old + "=" + claimedTheft);
        assertThat(branched.path("branches").asInt()).as("%s", branched).isOne();

        assertThat(proof).contains("\"text\":\"promised\"");
        JsonNode proven = audit(proof, stamped, old + "=" + claimedTheft);
        assertThat(proven.at("/origins/a.example/messages").asInt()).as("%s", proven).isEqualTo(2);
        assertThat(proven.at("/origins/a.example/erased").asInt(-1)).isZero();
        assertThat(audit(proof).get("verdict").asText()).isEqualTo("invalid");
        assertThat(audit(proof, stamped, old + "=2020-01-01T00:00:00Z").get("verdict").asText())
            .isEqualTo("invalid");
      }
    }
  }

  /** A seals without a pause, so both sides are always sealing, erasing or dropping signatures. */
  @Test
  void eitherSideIsKilledWhileHistoryIsSealedErasedAndResealed() throws Exception {
    a.configure("federation.seal_after_seconds = 0");
    startBoth();
    insist(a, "/v1/members", "{'conversation':'room','add':['b.example']}");
    List<String> kept = new CopyOnWriteArrayList<>();
    var client = new FutureTask<>(() -> sendAndErase(kept));
    new Thread(client).start();

    for (Station victim : List.of(a, b)) {
      int goal = kept.size() + 300;
      Served.until(() -> client.isDone() || kept.size() >= goal);
      Run.of("key", "rotate", a.directory());
      String next = VerifyingKey.read(key(a)).id().toString();
      Served.until(() -> a.status().at("/key/key_id").asText().equals(next));
      Thread.sleep(random.nextInt(300));
      victim.kill();
      victim.start();
      Thread.sleep(random.nextInt(700));
      victim.kill();
      victim.start();
    }
    stopping = true;
    int erased = client.get();

    for (Station holder : List.of(a, b)) {
      Served.until(() -> state(holder, "room").equals(kept));
      Served.until(() -> !storeHas(holder, "secret-"));
      assertThat(storeHas(holder, "kept-0-1")).isTrue();
      Served.until(() -> audit(holder.download("/v1/archive?conversation=room")).has("origins"));
      JsonNode report = audit(holder.download("/v1/archive?conversation=room"));
      assertThat(report.get("verdict").asText()).isEqualTo("sealed");
      assertThat(report.at("/origins/a.example/messages").asInt()).isEqualTo(kept.size() + erased);
      assertThat(report.at("/origins/a.example/erased").asInt()).isEqualTo(erased);
      Served.until(() -> holder.status().at("/history/troubles").isEmpty());
    }
  }

  /** Erases the first message of each request, and returns how many that were. */
  private int sendAndErase(List<String> kept) throws Exception {
    int requests = 0;
    for (; !stopping; requests++) {
      String mark = "-" + requests + "-";
      List<String> texts =
          IntStream.range(0, 31).mapToObj(i -> (i == 0 ? "secret" : "kept") + mark + i).toList();
      JsonNode secret = send("room", texts).get(0);
      insist(a, "/v1/erase", "{'conversation':'room','messages':[" + secret + "]}");
      kept.addAll(texts.subList(1, texts.size()));
      Thread.sleep(50);
    }
    return requests;
  }

  private static boolean storeHas(Station holder, String text) throws IOException {
    for (Path file : MoreFiles.listFiles(holder.directory())) {
      if (file.getFileName().toString().startsWith("store.db")
          && Files.readString(file, StandardCharsets.ISO_8859_1).contains(text)) {
        return true;
      }
    }
    return false;
  }
}
