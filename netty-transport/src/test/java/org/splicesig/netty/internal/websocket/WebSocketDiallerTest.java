package org.splicesig.netty.internal.websocket;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.gateway.Site;
import org.splicesig.netty.internal.failure.FatalErrors;
import org.splicesig.netty.internal.outbound.Connector;
import org.splicesig.netty.internal.outbound.ProxyRules;

/** Dials this test's own gateway, with a resolver that asks no name server. */
class WebSocketDiallerTest {
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private volatile CompletableFuture<Void> nameServer = CompletableFuture.completedFuture(null);
  private WebSocketDialler dialler;
  private Site site;

  @BeforeEach
  void start(@TempDir Path dir) throws IOException {
    site = new Site(dir).start();
    dialler =
        new WebSocketDialler(
            Connector.toPeers(Optional.empty(), false, ProxyRules.USUAL, Map.of()),
            this::resolve,
            new FatalErrors());
  }

  @AfterEach
  void stop() {
    nameServer.complete(null);
    dialler.close();
    site.close();
  }

  private InetAddress[] resolve(String host) throws UnknownHostException {
    threads.add(Thread.currentThread());
    if (host.endsWith(".invalid")) {
      nameServer.join();
      throw new UnknownHostException(host);
    }
    return new InetAddress[] {InetAddress.getLoopbackAddress()};
  }

  private CompletableFuture<Void> dial(String host) {
    String url = "http://" + host + ":" + site.uri().getPort();
    return dialler.connect(url, 0, channel -> threads.add(Thread.currentThread()));
  }

  private List<CompletableFuture<Void>> dialTheDead() {
    return IntStream.range(0, 2_000).mapToObj(i -> dial("p" + i + ".invalid")).toList();
  }

  @Test
  void twoThousandPeersCostFiveThreads() throws Exception {
    nameServer = new CompletableFuture<>();
    List<CompletableFuture<Void>> dead = dialTheDead();
    dial("127.0.0.1").get(1, MINUTES);
    nameServer.complete(null);
    for (int i = 0; i < 20; i++) {
      dial("p" + i + ".localhost").get(1, MINUTES);
    }

    assertThat(dead.get(1_999))
        .failsWithin(Duration.ofMinutes(1))
        .withThrowableThat()
        .withRootCauseInstanceOf(UnknownHostException.class);
    assertThat(threads).hasSizeBetween(2, 5).doesNotContain(Thread.currentThread());
  }

  @Test
  void hostsThatKeepFailingHoldUpNoOther() throws Exception {
    dialTheDead().forEach(it -> assertThat(it).failsWithin(Duration.ofMinutes(1)));
    nameServer = new CompletableFuture<>();
    List<CompletableFuture<Void>> again = dialTheDead();

    dial("alive.localhost").get(1, MINUTES);

    assertThat(again).noneMatch(CompletableFuture::isDone);
  }
}
