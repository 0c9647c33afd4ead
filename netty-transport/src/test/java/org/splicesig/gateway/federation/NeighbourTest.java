package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;
import static org.splicesig.gateway.federation.Member.ok;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.splicesig.gateway.Answer;
import org.splicesig.gateway.FaultyKey;
import org.splicesig.gateway.Site;
import org.splicesig.gateway.Wire;
import org.splicesig.gateway.internal.directory.Scope;

/** What one token, or a client with none, can keep from the others: nothing. */
class NeighbourTest extends Mesh {
  private static final String POLL = "/v1/messages?conversation=room&wait=300";

  private static String quietToken(Member node) throws IOException {
    return node.site.directory.addToken("quiet", Set.of(Scope.SIGN, Scope.SEND, Scope.READ), "");
  }

  /** Asks to be told, with a 100, that the request has its place. */
  private Wire ask(Member node, String token, String accept) throws IOException {
    return closing(node.site.connect())
        .write(Wire.head("GET", POLL, token, "Expect: 100-continue", "Accept: " + accept));
  }

  private Wire poll(Member node, String token) throws IOException {
    Wire wire = ask(node, token, "*/*");
    assertThat(wire.read().status()).isEqualTo(100);
    return wire;
  }

  /** The one is that which asks. */
  private static void awaitNoConnections(Member node) {
    eventually(() -> node.site.get("/metrics").body().contains("\nsplicesig_connections 1.0"));
  }

  @Test
  void longPollsLockOutNeitherHealthNorMetricsNorPeersNorAnotherToken() throws Exception {
    Member a = node("a");
    Member b = node("b", "limits.connections = 100");
    String quiet = quietToken(b);
    b.trust(a);
    b.start();
    List<Wire> polls = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      polls.add(poll(b, b.site.token));
    }
    for (int i = 0; i < 100; i++) {
      ask(b, b.site.token, "*/*").read().assertProblem(503, "too many connections");
    }

    ok(b.site.send(Wire.get("/healthz", null)));
    assertThat(b.site.get("/metrics").status()).isEqualTo(200);
    link(a, b);
    a.send("hall", "the link is up", b);
    a.drain(b);

    List<Wire> others = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      others.add(poll(b, quiet));
      assertThat(ok(polls.get(i).read()).get("messages")).isEmpty();
    }
    ask(b, quiet, "*/*").read().assertProblem(503, "has its share");
    others.addAll(polls.subList(50, 100));
    a.send("room", "news", b);
    for (Wire wire : others) {
      assertThat(Member.texts(ok(wire.read()).get("messages"))).containsExactly("news");
    }
  }

  @Test
  void connectionsWithNoTokenDisplaceOnlyEachOther() throws Exception {
    Member a = node("a", "limits.connections = 4").start();
    Wire waiting = poll(a, a.site.token);
    Wire oldest = closing(a.site.connect());
    ok(oldest.write(Wire.get("/healthz", null)).read());
    for (int i = 0; i < 200; i++) {
      Wire wire = closing(a.site.connect());
      if (i % 2 == 0) { // It stays busy, with a body that never comes.
        String head = Wire.head("POST", "/v1/sign", "wrong", "Content-Length: 1000");
        wire.write(head).read().assertProblem(401, "token");
      }
    }

    oldest.assertEnded();
    ok(a.site.send(Wire.get("/healthz", null)));
    a.send("room", "news");
    assertThat(Member.texts(ok(waiting.read()).get("messages"))).containsExactly("news");
  }

  enum Ending {
    CLOSE,
    RESET,
    HALF_CLOSE,
    EMPTY_LINE_AND_CLOSE,
    STRAY_BYTE_AND_CLOSE,
    SECOND_POLL_AND_CLOSE
  }

  @ParameterizedTest
  @EnumSource
  void aPollOrStreamWhoseClientLeavesFreesItsPlace(Ending ending) throws Exception {
    Member a = node("a", "limits.connections = 1").start();
    for (String accept : List.of("*/*", "text/event-stream")) {
      Wire wire = ask(a, a.site.token, accept);
      assertThat(wire.read().status()).isEqualTo(100);
      switch (ending) {
        case CLOSE -> {}
        case RESET -> wire.socket.setSoLinger(true, 0);
        case HALF_CLOSE -> wire.socket.shutdownOutput();
        case EMPTY_LINE_AND_CLOSE -> wire.write("\r\n");
        case STRAY_BYTE_AND_CLOSE -> wire.write("G");
        case SECOND_POLL_AND_CLOSE -> wire.write(Wire.get(POLL, a.site.token));
      }
      if (ending != Ending.HALF_CLOSE) {
        wire.close();
      }
      awaitNoConnections(a);
    }
    poll(a, a.site.token);
  }

  @Test
  void aRequestBehindAPollEndsItsWaitAndAnEmptyLineDoesNot() throws Exception {
    Member a = node("a").start();
    Wire patient = poll(a, a.site.token).write("\r\n");
    Wire hasty = poll(a, a.site.token).write(Wire.get("/healthz", null));
    assertThat(ok(hasty.read()).get("messages")).isEmpty();
    assertThat(ok(hasty.read()).get("status").asText()).isEqualTo("ok");

    a.send("room", "news");
    assertThat(ok(patient.read()).get("messages")).hasSize(1);
  }

  @Test
  void aConnectionThatBecomesALinkOrFailsToIsNotCounted() throws Exception {
    Member a = node("a");
    Member b = node("b");
    link(a, b);
    a.send("room", "hello", b);
    a.drain(b);
    String upgrade =
        Wire.head(
            "GET",
            "/federation/v1",
            null,
            "Upgrade: websocket",
            "Connection: upgrade",
            "Sec-WebSocket-Version: 13",
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==");
    closing(b.site.connect()).write(upgrade).socket.shutdownOutput();
    closing(b.site.connect()).write(upgrade + "too early").assertEnded();
    awaitNoConnections(b);
  }

  @Test
  void aTokenThatFillsItsMemoryLeavesRoomForAnothersLargeRequest() throws Exception {
    var key = new FaultyKey();
    Member a = node("a", "limits.memory_bytes = 4_000_000", "key.deadline_seconds = 60");
    String quiet = quietToken(a);
    Site site = a.start(Site.withKeys(key)).site;
    a.send("room", "x".repeat(200_000));
    key.set(FaultyKey.Mood.WAITS);
    String flood = Wire.post("/v1/sign", site.token, Site.messages(1_500, "{\"text\":\"\"}"));
    Wire first = closing(site.connect()).write(flood);
    eventually(() -> site.status().at("/signing/waiting").intValue() == 1_500);
    site.send(flood).assertProblem(503, "memory");

    Answer page = site.send(Wire.get("/v1/messages?conversation=room", quiet));
    assertThat(ok(page).get("messages")).hasSize(1);
    Wire second =
        closing(site.connect())
            .write(Wire.post("/v1/sign", quiet, Site.messages(400, "{\"text\":\"\"}")));
    eventually(() -> site.status().at("/signing/waiting").intValue() == 1_900);

    key.set(FaultyKey.Mood.WORKS);
    assertThat(ok(first.read()).get("signatures")).hasSize(1_500);
    assertThat(ok(second.read()).get("signatures")).hasSize(400);
  }
}
