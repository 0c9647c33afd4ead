package org.splicesig.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.SignedMessage;

/** Clients that hold on to what the server has little of. */
class PressureTest {
  private static final String EMPTY = "{\"text\":\"\"}";

  @TempDir Path dir;
  private final List<Wire> wires = new ArrayList<>();

  private Wire hold(Site site) throws IOException {
    wires.add(site.connect());
    return wires.get(wires.size() - 1);
  }

  @AfterEach
  void letGo() throws IOException {
    for (Wire wire : wires) {
      wire.close();
    }
  }

  @Test
  void clientsThatNeverReadLoseTheirMemoryToThoseWhoDo() throws IOException {
    try (Site site =
        new Site(dir, Algorithm.ML_DSA_65)
            .configure("limits.memory_bytes = 50_000_000", "limits.stall_seconds = 3600")
            .start()) {
      String large = Wire.post("/v1/sign", site.token, Site.messages(3_000, EMPTY));
      for (int i = 0; i < 10; i++) {
        hold(site).write(large);
        site.assertSigns();
        assertThat(site.memoryUsed()).isLessThanOrEqualTo(50_000_000);
      }

      // This reply makes memory tight too, so its reader also has only two seconds for a slice.
      Site.eventually(
          () -> Stalls.outlast(Duration.ofSeconds(2), () -> site.send(large)).status() == 200);
      Site.eventually(() -> site.memoryUsed() == 0);
    }
  }

  @Test
  void aClientThatPipelinesAndNeverReadsIsNotReadEither() throws IOException {
    try (Site site = new Site(dir).configure("limits.stall_seconds = 0.5").start()) {
      Wire deaf = hold(site);
      String requests = Wire.get("/openapi.yaml", null).repeat(1_000);

      // The writes block, until the server gives up on the connection.
      assertThatThrownBy(
              () -> {
                for (int i = 0; i < 2_000; i++) {
                  deaf.write(requests);
                  site.assertSigns();
                }
              })
          .isInstanceOf(IOException.class);
      site.assertSigns();
    }
  }

  private void beginBodies(Site site) throws IOException {
    for (int i = 0; i < 100; i++) {
      hold(site).write(Wire.head("POST", "/v1/sign", site.token, "Content-Length: 3000000") + "{");
    }
  }

  @Test
  void aBodyIsChargedForWhatHasCome() throws IOException {
    try (Site site =
        new Site(dir)
            .configure("limits.memory_bytes = 4_000_000", "limits.stall_seconds = 3600")
            .start()) {
      beginBodies(site);

      assertThat(site.memoryUsed()).isLessThan(1_000);
      // Over a quarter of the memory, so it must not pause for two seconds.
      site.assertValid(Stalls.outlast(Duration.ofSeconds(2), () -> site.sign("x".repeat(1 << 20))));
      letGo();
    }
  }

  @Test
  void aBodyMustKeepComing() throws IOException {
    try (Site site = new Site(dir).configure("limits.stall_seconds = 0.3").start()) {
      beginBodies(site);

      for (Wire wire : wires) {
        wire.read().assertProblem(408, "too slowly");
        wire.assertEnded();
      }
    }
  }

  @Test
  void fullMemoryRefusesLargeRequestsAndStillServesSmallOnes() throws IOException {
    var key = new FaultyKey();
    try (Site site =
        new Site(dir)
            .configure("limits.memory_bytes = 4_000_000", "key.deadline_seconds = 60")
            .start(key)) {
      SignedMessage early = site.sign("early");
      key.set(FaultyKey.Mood.WAITS);
      // Its reply stays under a quarter of the memory, past which a reader has only two seconds.
      String large = Wire.post("/v1/sign", site.token, Site.messages(1_400, EMPTY));
      Wire first = hold(site).write(large);
      Site.eventually(() -> site.status().at("/signing/waiting").intValue() == 1_400);

      site.send(large).assertProblem(503, "memory");
      assertThat(site.verdict(early)).isEqualTo("valid");

      key.set(FaultyKey.Mood.WORKS);
      assertThat(first.read().status()).isEqualTo(200);
      Site.eventually(() -> site.memoryUsed() == 0);
      site.post("/v1/sign", Site.messages(5_000, EMPTY)).assertProblem(413, "send fewer messages");
    }
  }

  @Test
  void aFullQueueRefusesAtOnceAndFinishesWhatItTook() throws IOException {
    var key = new FaultyKey();
    try (Site site =
        new Site(dir)
            .configure("limits.queue_messages = 10", "key.deadline_seconds = 60")
            .start(key)) {
      key.set(FaultyKey.Mood.WAITS);
      Wire first = hold(site).write(Wire.post("/v1/sign", site.token, Site.messages(25, EMPTY)));
      Site.eventually(() -> site.status().at("/signing/waiting").intValue() == 25);

      site.send(site.signRequest("one more")).assertProblem(503, "queue is full");
      assertThat(site.get("/healthz").status()).isEqualTo(200);

      key.set(FaultyKey.Mood.WORKS);
      assertThat(first.read().json().get("signatures")).hasSize(25);
      site.assertSigns();
    }
  }

  @Test
  void aClientThatLeavesBeforeItsAnswerLeavesNothingBehind() throws IOException {
    var key = new FaultyKey();
    try (Site site = new Site(dir).configure("key.deadline_seconds = 60").start(key)) {
      key.set(FaultyKey.Mood.WAITS);
      try (Wire wire = site.connect()) {
        wire.write(Wire.post("/v1/sign", site.token, Site.messages(2_000, EMPTY)));
        Site.eventually(() -> site.status().at("/signing/waiting").intValue() == 2_000);
        wire.socket.setSoLinger(true, 0);
      }
      assertThat(site.memoryUsed()).isPositive();
      key.set(FaultyKey.Mood.WORKS);
      site.assertSigns();
    }
  }

  @Test
  void atTheLimitOnConnectionsIdleOnesMakeRoomAndBusyOnesDoNot() throws IOException {
    try (Site site = new Site(dir).configure("limits.connections = 4").start()) {
      String request = site.signRequest("one more");
      for (int i = 0; i < 4; i++) {
        String head =
            Wire.head("POST", "/v1/sign", site.token, "Content-Length: 2", "Expect: 100-continue");
        assertThat(hold(site).write(head).read().status()).isEqualTo(100);
      }
      site.send(request).assertProblem(503, "too many connections");

      wires.get(0).write("{}").read().assertProblem(400, "missing");
      Site.eventually(() -> site.send(request).status() == 200);
      wires.get(0).assertEnded();
      letGo();
    }
  }

  @Test
  void aHeadThatNeverEndsLosesItsConnection() throws IOException {
    try (Site site = new Site(dir).configure("limits.idle_seconds = 1").start()) {
      Duration idle = Duration.ofSeconds(1);

      assertThat(
              Stalls.outlast(
                  idle,
                  () ->
                      hold(site)
                          .write("GET /healthz HTTP/1.1\r\nHo")
                          .socket
                          .getInputStream()
                          .read()))
          .isEqualTo(-1);

      assertThat(Stalls.outlast(idle, site::memoryUsed)).isZero();
      site.stop();
    }
  }
}
