package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.federation.Member.letter;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.splicesig.KeyId;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.trust.Peer;
import org.splicesig.gateway.Site;
import org.splicesig.gateway.internal.server.Surroundings;

/**
 * One {@link Error}, in each part that has a thread or a queue, stops the gateway and loses
 * nothing.
 */
@Isolated("a thread that dies fails every test that is in eventually()")
@Execution(ExecutionMode.SAME_THREAD)
class ErrorTest extends Mesh {
  private final Error error = new StackOverflowError("once");
  private final AtomicBoolean armed = new AtomicBoolean();

  private void strikeIfArmed() {
    if (armed.getAndSet(false)) {
      throw error;
    }
  }

  /** Strikes in a commit that the store's method of this name makes. */
  private Surroundings diskThatStrikes(String method) {
    return Site.withDisk(
        key -> key,
        commit -> {
          if (StackWalker.getInstance()
              .walk(all -> all.anyMatch(it -> it.getMethodName().equals(method)))) {
            strikeIfArmed();
          }
          commit.run();
        });
  }

  private record Striking(VerifyingKey key, Runnable strike) implements VerifyingKey {
    @Override
    public KeyId id() {
      return key.id();
    }

    @Override
    public String algorithm() {
      return key.algorithm();
    }

    @Override
    public byte[] encoded() {
      return key.encoded();
    }

    @Override
    public boolean verify(byte[] data, byte[] signature) {
      strike.run();
      return key.verify(data, signature);
    }
  }

  /** Waits until the error has stopped a gateway, and starts it again on its freed directory. */
  private void assertStopsAndRestart(Member node) throws IOException {
    assertThat(node.site.terminated())
        .failsWithin(Duration.ofMinutes(1))
        .withThrowableThat()
        .havingCause()
        .isSameAs(error);
    node.start();
  }

  @Test
  void withNoneTheStageCompletesWhenTheGatewayIsClosed() throws Exception {
    Member a = node("a").start();
    a.site.terminated().cancel(true);
    var terminated = a.site.terminated();
    assertThat(terminated).isNotDone();
    a.site.stop();
    assertThat(terminated).isCompleted();
  }

  @Test
  void inTheSigningQueue() throws Exception {
    UnaryOperator<SigningKey> keys =
        key -> SigningKey.of(key.signer(), new Striking(key.verifyingKey(), this::strikeIfArmed));
    Member a = node("a").start(Site.withKeys(keys));
    a.send("room", "before");
    armed.set(true);
    assertThat(a.post(letter("room", "lost")).status()).isGreaterThanOrEqualTo(500);
    assertStopsAndRestart(a);
    a.assertReads("room", "before");
  }

  @Test
  void inTheWriteOfASend() throws Exception {
    Member a = node("a").start(diskThatStrikes("send"));
    armed.set(true);
    a.post(letter("room", "lost")).assertProblem(503, "shutting down");
    assertStopsAndRestart(a);
    a.send("room", "after");
    a.assertReads("room", "after");
  }

  @Test
  void onALink() throws Exception {
    Member a = node("a");
    Member b = node("b").start(diskThatStrikes("receive"));
    link(a, b);
    a.send("room", "before", b);
    a.drain(b);
    armed.set(true);
    a.send("room", "during", b);
    a.send("room", "after", b);
    assertStopsAndRestart(b);
    b.assertReads("room", "before", "during", "after");
  }

  @Test
  void inARead() throws Exception {
    Member a = node("a");
    Member b = node("b", LAZY).start(diskThatStrikes("settle"));
    link(a, b);
    a.send("room", "unread", b);
    a.drain(b);
    armed.set(true);
    b.site.get("/v1/messages?conversation=room").assertProblem(500, "its log");
    assertStopsAndRestart(b);
    b.assertReads("room", "unread");
  }

  @Test
  void inRetention() throws Exception {
    Member a = node("a").start(diskThatStrikes("maintain"));
    armed.set(true);
    assertStopsAndRestart(a);
  }

  @Test
  void whenNoThreadCanBeMadeToDial() throws Exception {
    Member a = node("a");
    Member b = node("b");
    b.trust(a);
    ThreadFactory exhausted =
        task -> {
          strikeIfArmed();
          return new Thread(task);
        };
    a.start(new Surroundings(Map.of(), key -> key, (node, store) -> node.threads(exhausted)));
    b.start();
    armed.set(true);
    a.site.directory.changePeers(
        peers ->
            peers.with(new Peer(b.origin, b.url(), List.of(), List.of(b.site.key.verifyingKey()))));
    assertStopsAndRestart(a);
    a.send("room", "dialled", b);
    b.assertReads("room", "dialled");
  }
}
