package org.splicesig.gateway.federation;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.federation.Node.letter;

import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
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
import org.splicesig.gateway.internal.server.Surroundings;
import org.splicesig.gateway.internal.store.Database;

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

  /** Strikes in a commit on a thread whose name has {@code part}. */
  private Surroundings diskThatStrikes(String part) {
    return new Surroundings(
        Map.of(),
        key -> key,
        InstantSource.system(),
        commit -> {
          if (Thread.currentThread().getName().contains(part)) {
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
  private void assertStopsAndRestart(Node node) throws IOException {
    assertThat(node.site.terminated())
        .failsWithin(Duration.ofMinutes(1))
        .withThrowableThat()
        .havingCause()
        .isSameAs(error);
    node.start();
  }

  @Test
  void withNoneTheStageCompletesWhenTheGatewayIsClosed() throws Exception {
    Node a = node("a").start();
    a.site.terminated().cancel(true);
    var terminated = a.site.terminated();
    assertThat(terminated).isNotDone();
    a.site.stop();
    assertThat(terminated).isCompleted();
  }

  @Test
  void inTheSigningQueue() throws Exception {
    // A wrapped key looks like a change of key, which must fail, or it would replace the queue.
    var opened = new AtomicBoolean();
    UnaryOperator<SigningKey> keys =
        key ->
            opened.getAndSet(true)
                ? SigningKey.of(
                    text -> failedFuture(new IOException("not again")), key.verifyingKey())
                : SigningKey.of(
                    key.signer(), new Striking(key.verifyingKey(), this::strikeIfArmed));
    Node a =
        node("a")
            .start(new Surroundings(Map.of(), keys, InstantSource.system(), Database.Disk.REAL));
    a.send("room", "before");
    armed.set(true);
    assertThat(a.post(letter("room", "lost")).status()).isGreaterThanOrEqualTo(500);
    assertStopsAndRestart(a);
    a.assertReads("room", "before");
  }

  @Test
  void inTheWriteOfASend() throws Exception {
    Node a = node("a").start(diskThatStrikes("link"));
    armed.set(true);
    a.post(letter("room", "lost")).assertProblem(500, "its log");
    assertStopsAndRestart(a);
    a.send("room", "after");
    a.assertReads("room", "after");
  }

  @Test
  void onALink() throws Exception {
    Node a = node("a");
    Node b = node("b").start(diskThatStrikes("link"));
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
    Node a = node("a");
    Node b = node("b", "federation.verify_after_seconds = 3600").start(diskThatStrikes("reader"));
    link(a, b);
    a.send("room", "unread", b);
    a.drain(b);
    armed.set(true);
    b.site.get("/v1/messages?conversation=room").assertProblem(500, "its log");
    assertStopsAndRestart(b);
    b.assertReads("room", "unread");
  }

  @Test
  void inUpkeep() throws Exception {
    Node a = node("a").start(diskThatStrikes("upkeep"));
    armed.set(true);
    assertStopsAndRestart(a);
  }

  @Test
  void whenNoThreadCanBeMadeToDial() throws Exception {
    Node a = node("a");
    Node b = node("b");
    b.trust(a);
    a.dial(b.start());
    ThreadFactory exhausted =
        task -> {
          throw error;
        };
    a.start(
        new Surroundings(
            Map.of(), key -> key, InstantSource.system(), Database.Disk.REAL, exhausted));
    assertStopsAndRestart(a);
    a.send("room", "dialled", b);
    b.assertReads("room", "dialled");
  }
}
