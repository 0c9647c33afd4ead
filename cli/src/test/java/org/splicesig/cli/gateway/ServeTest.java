package org.splicesig.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.SignedMessage;
import org.splicesig.cli.Run;
import org.splicesig.cli.main.Splicesig;
import org.splicesig.gateway.server.Gateway;

class ServeTest {
  @TempDir Path dir;
  private Path gateway;

  @BeforeEach
  void init() {
    gateway = dir.resolve("gateway");
    Run.of(
            "init",
            gateway,
            "--origin",
            "a.example",
            "--listen",
            "127.0.0.1:0",
            "--algorithm",
            "ecdsa-p256")
        .succeeded();
  }

  @Test
  void anErrorEndsTheProcessForItsSupervisorToRestart() throws Exception {
    // Too little for the buffer that the first request is read into.
    List<String> starved =
        Served.java(Splicesig.class, "-XX:MaxDirectMemorySize=20k", Served.scratchIn(dir));
    try (var served = new Served(gateway, starved, Map.of())) {
      var unused = served.sign();
      Served.until(() -> !served.process.isAlive());
      assertThat(served.process.exitValue()).isEqualTo(70);
      assertThat(served.log()).contains("stopped by java.lang.OutOfMemoryError");
    }
  }

  @Test
  void sigtermFinishesWhatWasAccepted() throws Exception {
    Tools.run(dir, Map.of(), "openssl", "version");
    Files.writeString(
        gateway.resolve("splicesig.toml"),
        """
        origin = "a.example"
        listen = "127.0.0.1:0"
        limits.shutdown_seconds = 120
        [key]
        type = "command"
        deadline_seconds = 120
        command = ["sh", "-c", "cd $0; while [ -e hold ]; do sleep 0.05; done; openssl dgst -sha256 -sign signing.key", '%s']
        """
            .formatted(gateway));
    try (var served = new Served(gateway, Splicesig.class, Map.of())) {
      int port = served.uri().getPort();
      Run.of("serve", gateway).failedWith("in use");
      Path hold = Files.createFile(gateway.resolve("hold"));
      List<CompletableFuture<SignedMessage>> accepted = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        accepted.add(served.sign());
      }
      Served.until(() -> served.get("/v1/status").body().contains("\"waiting\":20"));

      served.process.toHandle().destroy();
      Served.until(() -> refusesConnections(port));
      assertThat(accepted).noneMatch(CompletableFuture::isDone);
      Files.delete(hold);

      for (CompletableFuture<SignedMessage> signed : accepted) {
        served.assertValid(signed.join());
      }
      assertThat(served.process.waitFor()).isZero();
    }
  }

  private static boolean refusesConnections(int port) throws IOException {
    try {
      new Socket(InetAddress.getLoopbackAddress(), port).close();
      return false;
    } catch (ConnectException e) {
      return true;
    } catch (SocketException resetAsTheListenerClosed) {
      return false;
    }
  }

  @Test
  void logsHoldNoMessageTokenOrKeyAndAKillLeavesNoLock() throws Exception {
    List<String> secrets = new ArrayList<>(List.of("confidential", "mistyped-token"));
    try (var served = new Served(gateway, Splicesig.class, Map.of())) {
      String token = served.token();
      secrets.addAll(List.of(token, privateKeyLine()));
      String message = "{\"messages\":[{\"text\":\"confidential\",\"context\":\"confidential\"}]}";
      assertThat(served.send("/v1/sign", token, message).join().statusCode()).isEqualTo(200);
      assertThat(served.send("/v1/verify", token, message).join().statusCode()).isEqualTo(200);
      assertThat(served.send("/v1/sign", token, "{confidential").join().statusCode())
          .isEqualTo(400);
      assertThat(served.send("/v1/sign", "mistyped-token", message).join().statusCode())
          .isEqualTo(401);
      assertThat(served.get("/confidential?token=" + token).statusCode()).isEqualTo(404);

      String added =
          Run.of("token", "add", gateway, "app", "--scopes", "sign").succeeded().out().strip();
      Served.until(() -> served.send("/v1/sign", added, message).join().statusCode() == 200);
      String next = Run.of("key", "rotate", gateway).succeeded().out().strip();
      Served.until(() -> served.log().contains("now signing with key " + next));
      secrets.addAll(List.of(added, privateKeyLine()));
      String sound = Files.readString(gateway.resolve("tokens.json"));
      Files.writeString(gateway.resolve("tokens.json"), added);
      Served.until(() -> served.log().contains("tokens.json: is damaged"));
      Files.writeString(gateway.resolve("tokens.json"), sound);

      String told = served.log() + served.get("/metrics").body() + served.get("/v1/status").body();
      assertThat(told).contains("DEBUG").doesNotContain(secrets);
    }
    Gateway.start(gateway).close();
  }

  private String privateKeyLine() throws IOException {
    return Files.readAllLines(gateway.resolve("signing.key")).get(2);
  }
}
