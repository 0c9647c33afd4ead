package org.splicesig.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Message;
import org.splicesig.gateway.server.Gateway;

class LifecycleTest {
  @TempDir Path dir;

  @Test
  void closingFinishesWhatWasAcceptedAndTakesNothingNew() throws IOException {
    var key = new FaultyKey();
    Site site = new Site(dir).configure("key.deadline_seconds = 60").start(key);
    key.set(FaultyKey.Mood.WAITS);
    String body = Site.messages(1, "{\"text\":\"y\"}");
    int port = site.uri().getPort();
    try (Wire idle = site.connect();
        Wire atTheKey = site.connect().write(site.signRequest("x"));
        Wire arriving = site.connect()) {
      arriving.write(
          Wire.head(
              "POST",
              "/v1/sign",
              site.token,
              "Content-Length: " + body.length(),
              "Expect: 100-continue"));
      assertThat(arriving.read().status()).isEqualTo(100);
      Site.eventually(() -> site.status().at("/signing/waiting").intValue() == 1);

      CompletableFuture<Void> closed = CompletableFuture.runAsync(site::stop);
      idle.assertEnded();
      Site.eventually(
          () -> catchThrowable(() -> new Wire(port).close()) instanceof ConnectException);
      assertThat(closed).isNotDone();
      arriving.write(body);
      key.set(FaultyKey.Mood.WORKS);

      site.assertValid(atTheKey.read().signed(0, Message.of(new byte[] {'x'})));
      site.assertValid(arriving.read().signed(0, Message.of(new byte[] {'y'})));
      atTheKey.assertEnded();
      closed.join();
    }
  }

  @Test
  void aDirectoryHasOneServerAtATime() throws IOException {
    try (Site site = new Site(dir).start()) {
      Path alias = Files.createSymbolicLink(dir.resolve("alias"), site.path);
      assertThatThrownBy(() -> Gateway.start(alias)).hasMessageContaining("in use");
      site.assertSigns();
      site.stop();
      Gateway.start(alias).close();
    }
  }

  @Test
  void aPortThatIsTakenStopsTheStartAndFreesTheDirectory() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Site site = new Site(dir)) {
      String address = "127.0.0.1:" + taken.getLocalPort();
      Files.writeString(
          site.path.resolve("splicesig.toml"), Site.settings().replace("127.0.0.1:0", address));

      assertThatThrownBy(site::start).hasMessageContaining("cannot listen on " + address);
      site.configure().start().assertSigns();
    }
  }
}
