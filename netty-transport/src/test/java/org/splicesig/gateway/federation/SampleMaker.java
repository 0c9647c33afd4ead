package org.splicesig.gateway.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.splicesig.gateway.Site.eventually;
import static org.splicesig.gateway.federation.Member.letter;
import static org.splicesig.gateway.federation.Member.ok;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.splicesig.Message;
import org.splicesig.MessageJson;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.internal.store.jdbc.StoreFile;
import org.splicesig.gateway.Site;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.directory.Scope;
import org.splicesig.gateway.internal.server.Surroundings;

/**
 * Has real gateways make the sample that {@link CompatibilityTest} opens, in the new folder that
 * the argument names. Run it when a format changes, and keep the result beside the older ones.
 *
 * <p>A is the subject. B is its peer both ways, C only writes to it, and D is a stranger to it.
 */
final class SampleMaker extends Mesh {
  private static final Instant MADE = Instant.parse("2026-01-01T00:00:00Z");
  private static final String LAZY = "federation.verify_after_seconds = 86400";

  private final ObjectNode facts = JsonNodeFactory.instance.objectNode();
  private Member a;
  private Member b;
  private Member c;
  private Member d;

  public static void main(String[] arguments) throws Exception {
    var maker = new SampleMaker();
    maker.dir = Files.createTempDirectory("splicesig-sample");
    try {
      maker.make(Files.createDirectory(Path.of(arguments[0])));
    } finally {
      maker.closeAll();
      MoreFiles.deleteRecursively(maker.dir, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  static Surroundings at(Instant time) {
    return Site.withClock(InstantSource.fixed(time));
  }

  private void make(Path sample) throws Exception {
    a = node("a", LAZY, "federation.retain_days = 5");
    b = node("b", LAZY);
    c = node("c");
    d = node("d");
    facts.put("made", MADE.toString()).put("stranger_key", d.site.key.verifyingKey().toPem());
    facts.put("room_token", a.site.directory.addToken("rooms", Set.of(Scope.READ), "room"));
    expire();
    publish();
    leaveUnverified();
    leaveUnacknowledged();
    a.url(b, "https://b.example");
    b.url(a, "https://a.example");
    keep(a, sample);
    keep(b, sample);
    Files.writeString(sample.resolve("facts.json"), facts.toPrettyString() + "\n");
    recordLink(sample);
  }

  private void expire() throws Exception {
    a.trust(b);
    a.trust(c);
    b.trust(a);
    a.start(at(MADE.minus(Duration.ofDays(10))));
    b.start(at(MADE));
    a.dial(b);
    facts.set("overtaken_cursor", a.page("old", "").get("next"));
    a.send("old", "expired", b);
    a.drain(b);
    a.site.stop();
    a.start(at(MADE));
    eventually(() -> a.page("old", "").get("messages").isEmpty());
  }

  private void publish() throws Exception {
    b.dial(a);
    facts.set("first_reply", ok(a.post(letter("room-1", "a, once", b).put("id", "once"))));
    b.send("room-1", "b, indexed", a);
    a.assertReads("room-1", "a, once", "b, indexed");
    a.site.stop();
    StoreFile.indexIdentities(a.site.path.resolve("store.db"));
    a.start(at(MADE));
    b.rotate();
    b.send("room-1", List.of("b, rotated", "b, é😀"), a);
    a.read("room-1", 4);
    facts.set("cursor", a.page("room-1", "&limit=3").get("next"));
    c.dial(a);
    c.start().send("room-1", "c, since revoked", a);
    a.read("room-1", 5);
    b.read("room-1", 4);
    a.drain(b);
    facts.set("list_cursor", ok(a.site.get("/v1/conversations")).get("next"));
  }

  private void leaveUnverified() throws Exception {
    for (String text : List.of("waits 1", "waits 2", "waits 3")) {
      b.send("room-2", text, a);
    }
    b.trust(d);
    Message stranger = Message.of("d, unknown".getBytes(UTF_8), "room-3");
    forward(b, MessageJson.toJson(Stranger.sign(d.origin, d.site.key, stranger)), a);
    b.drain(a);
    a.assertReads("room-3");

    // C loses its outbox before it revokes its first key, so it never sends these again.
    c.send("room-4", "c, revoked unread", a);
    c.drain(a);
    VerifyingKey next = c.rotate();
    JsonNode later = c.send("room-4", "c, superseded", a);
    c.drain(a);
    a.add(c.origin, next, null);
    b.add(c.origin, next, null);
    c.restore(null);
    c.site.directory.ownKeys().revoke(c.site.key.verifyingKey().id(), Map.of());
    eventually(() -> a.count(c.origin, "/backlog/set_aside") == 2);
    c.site.stop();
    b.site.stop();
    forward(a, later.toString(), b);
  }

  private static void forward(Member from, String message, Member to) throws IOException {
    ok(
        from.site.post(
            "/v1/forward", "{\"to\":[\"" + to.origin + "\"],\"messages\":[" + message + "]}"));
  }

  private void leaveUnacknowledged() throws Exception {
    a.send("room-5", "a, revoked key", b);
    b.add(a.origin, a.rotate(), null);
    a.send("room-5", "a, retired key", b);
    a.rotate();
    a.send("room-5", "a, current key", b);
    a.send("hall", "a, elsewhere", b);
    a.site.stop();
    a.site.directory.ownKeys().revoke(a.site.key.verifyingKey().id(), Map.of());
    a.trust(b, "room", "hall");
    b.start(at(MADE)).send("room-2", "waits 4", a);
    b.site.stop();
  }

  private static void keep(Member node, Path sample) throws IOException {
    Path copy = Files.createDirectory(sample.resolve(node.origin));
    for (String name :
        List.of("signing.key", "signing.pub", "token", "tokens.json", "peers.json", "keys.json")) {
      Files.write(copy.resolve(name), Files.readAllBytes(node.site.path.resolve(name)));
    }
    Files.writeString(copy.resolve("splicesig.toml"), Config.template(node.origin, "127.0.0.1:0"));
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(copy.resolve("store.db.gz")))) {
      Files.copy(node.site.path.resolve("store.db"), out);
    }
  }

  /** A B that has lost its store and takes less than before gives a link every kind of frame. */
  private void recordLink(Path sample) throws Exception {
    Files.delete(b.site.path.resolve("store.db"));
    b.url(a, null);
    b.add(a.origin, a.site.directory.keys().current(), null, "room");
    Relay relay = closing(new Relay(b.start()));
    var tap = new Tap();
    relay.tap = tap;
    a.url(b, relay.url());
    a.start(at(MADE)).drain(b);
    a.site.stop();
    eventually(() -> !b.peer(a.origin).at("/link/incoming/up").asBoolean());
    Files.write(sample.resolve("link.txt"), tap.lines());
  }
}
