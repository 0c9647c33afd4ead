package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;

/**
 * A gateway with thousands of peers. It counts the JVM's threads, so no other test runs beside it.
 */
@Isolated
class ManyPeersTest extends Mesh {
  @Test
  void twoThousandPeersCostFewThreadsAndSmallMetrics() throws IOException {
    Member a = node("a");
    Member down = node("down").start();
    down.site.stop();
    addPeers(a, 2000, down.url());
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    int before = threads.getThreadCount();
    threads.resetPeakThreadCount();

    a.start().changeMembers("room", "'add':" + Member.origins(2000));
    JsonNode sent = a.sendToMembers("room", "hello");
    eventually(() -> a.site.status().get("peers").findValues("error").size() == 2000);
    assertThat(a.receipts(sent, 0)).hasSize(2000);
    String metrics = a.site.get("/metrics").body();

    assertThat(threads.getPeakThreadCount() - before)
        .isLessThan(40 + 8 * Runtime.getRuntime().availableProcessors());
    assertThat(metrics.length()).isLessThan(100_000);
    assertThat(metrics.lines().filter(line -> line.startsWith("splicesig_peer_outbox_messages{")))
        .hasSize(101)
        .contains("splicesig_peer_outbox_messages{peer=\"(others)\"} 1900.0")
        .contains("splicesig_peer_outbox_messages{peer=\"p0.example\"} 1.0");
  }

  @Test
  void aListHasAtMost4096Members() throws IOException {
    Member a = node("a");
    addPeers(a, 4097, null);
    JsonNode full = a.start().changeMembers("room", "'add':" + Member.origins(4096));
    assertThat(full.get("members")).hasSize(4096);

    a.site
        .post("/v1/members", "{\"conversation\":\"room\",\"add\":[\"p4096.example\"]}")
        .assertProblem(400, "4097 members; the limit is 4096");
    assertThat(a.site.get("/v1/members?conversation=room").json()).isEqualTo(full);
  }

  private static void addPeers(Member to, int count, String url) throws IOException {
    List<VerifyingKey> keys = List.of(SigningKey.generate(Algorithm.ED25519).verifyingKey());
    List<Peer> all =
        IntStream.range(0, count)
            .mapToObj(i -> new Peer("p" + i + ".example", url, List.of(), keys))
            .toList();
    to.site.directory.changePeers(none -> new PeerList(all, List.of()));
  }
}
