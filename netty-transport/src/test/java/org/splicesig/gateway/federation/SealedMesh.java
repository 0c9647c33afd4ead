package org.splicesig.gateway.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.splicesig.gateway.federation.Member.ok;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.awaitility.core.ThrowingRunnable;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.VerifyingKey;
import org.splicesig.history.Audit;
import org.splicesig.history.AuditReport;

/** The base of tests in which gateways seal one conversation, and its archive is audited. */
abstract class SealedMesh extends Mesh {
  static final String ROOM = "room";

  /** Sends the numbered messages, few enough to a request for their signatures to be dropped. */
  static List<JsonNode> tell(Member sender, int from, int to, Member... named) throws IOException {
    List<JsonNode> sent = new ArrayList<>();
    for (List<String> some : Lists.partition(Member.numbered(from, to), 50)) {
      JsonNode[] letters =
          some.stream()
              .map(
                  text ->
                      named.length == 0
                          ? Member.toMembers(ROOM, text)
                          : Member.letter(ROOM, text, named))
              .toArray(JsonNode[]::new);
      ok(sender.post(letters)).get("messages").forEach(sent::add);
    }
    return sent;
  }

  static void seal(Member origin) throws IOException {
    ok(origin.site.post("/v1/seal", ""));
  }

  static void erase(Member holder, JsonNode message) throws IOException {
    ok(holder.site.post("/v1/erase", "{\"conversation\":\"room\",\"messages\":[" + message + "]}"));
  }

  static void soon(ThrowingRunnable assertion) {
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(assertion);
  }

  /** Returns the room's texts, marked "!" if revoked and otherwise "?" if not sealed. */
  static List<String> state(Member holder) throws IOException {
    List<String> state = new ArrayList<>();
    for (JsonNode bundle : holder.page(ROOM, "&format=bundles&limit=10000").get("bundles")) {
      String mark = bundle.has("revoked") ? "!" : bundle.has("sealed") ? "" : "?";
      Member.texts(bundle.get("messages")).forEach(text -> state.add(text + mark));
    }
    return state;
  }

  static void assertState(Member holder, List<String> expected) {
    soon(() -> assertThat(state(holder)).as("the room at %s", holder.origin).isEqualTo(expected));
  }

  /** Waits until so many of an origin's messages are sealed, and valid under its current key. */
  static void assertSealedUnder(Member origin, Member holder, int count) throws IOException {
    Verifier verifier = Verifier.of(TrustedKeys.of(origin.origin, origin.currentKey()));
    soon(
        () -> {
          int valid = 0;
          for (JsonNode message : holder.read(ROOM, 0)) {
            if (message.has("sealed") && verifier.verify(Member.signed(message)).isValid()) {
              valid++;
            }
          }
          assertThat(valid).as("messages under the new key at %s", holder.origin).isEqualTo(count);
        });
  }

  /** Audits an archive under each gateway's current key. */
  static String audit(Member exporter, Member... others) throws IOException {
    Map<String, VerifyingKey> keys = new HashMap<>();
    for (Member each : Lists.asList(exporter, others)) {
      keys.put(each.origin, each.currentKey());
    }
    return audit(exporter, keys);
  }

  /** Returns the verdict, and for each origin its sequence's size and each other count above 0. */
  static String audit(Member exporter, Map<String, VerifyingKey> keys) throws IOException {
    String archive = exporter.site.get("/v1/archive?conversation=room&wait=40").body();
    var audit = new Audit();
    keys.forEach(audit::trust);
    AuditReport report = audit.check(new ByteArrayInputStream(archive.getBytes(UTF_8)));
    if (!(report instanceof AuditReport.Genuine genuine)) {
      return report.toString();
    }
    return new TreeMap<>(genuine.origins())
        .entrySet().stream()
            .map(each -> each.getKey() + " " + counts(each.getValue()))
            .collect(joining("; ", report.verdict() + ": ", ""));
  }

  private static String counts(AuditReport.Part part) {
    return "%s, %s erased, %s unsealed, %s branch"
        .formatted(part.messages(), part.erased(), part.unsealed(), part.branches())
        .replaceAll(", 0 \\w+", "");
  }
}
