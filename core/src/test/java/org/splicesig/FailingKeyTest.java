package org.splicesig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.Samples.KEY;
import static org.splicesig.Samples.ORIGIN;
import static org.splicesig.Samples.isDone;
import static org.splicesig.Samples.join;
import static org.splicesig.Samples.message;
import static org.splicesig.Samples.verdict;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.splicesig.internal.sign.SignCounts;

class FailingKeyTest {
  private final AtomicReference<RootSigner> behaviour = new AtomicReference<>(KEY.signer());
  private final SignQueue.Builder builder =
      MerkleSigner.builder(
          ORIGIN, SigningKey.of(data -> behaviour.get().sign(data), KEY.verifyingKey()));

  private static Arguments fault(String cause, RootSigner signer) {
    return Arguments.of(cause, signer);
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        fault(
            "the key failed: no session",
            data -> {
              throw new IllegalStateException("no session");
            }),
        fault(
            "the key failed: quota", data -> CompletableFuture.failedStage(new Exception("quota"))),
        fault("returned null", data -> null),
        fault("of 0 bytes", data -> CompletableFuture.completedFuture(null)),
        fault("of 65537 bytes", data -> CompletableFuture.completedFuture(new byte[65_537])),
        fault("do not match", SigningKey.generate(Algorithm.ED25519).signer()));
  }

  private static void assertFails(CompletionStage<?> result, String cause) {
    assertThatThrownBy(() -> join(result))
        .cause()
        .isInstanceOf(SigningException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void aFaultStopsTheStart(String cause, RootSigner fault) {
    behaviour.set(fault);
    assertThatThrownBy(builder::start)
        .isInstanceOf(SigningException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void aFaultFailsItsBatchAndTheNextWorks(String cause, RootSigner fault) {
    try (SignQueue queue = builder.start()) {
      behaviour.set(fault);
      assertFails(queue.submitAll(Samples.outgoing(3)), cause);
      assertThat(queue.stats().keyFailing()).isTrue();
      behaviour.set(KEY.signer());
      assertThat(verdict(join(queue.submit(message(0))))).isEqualTo("valid");
      assertThat(queue.stats()).isEqualTo(new SignCounts(4, 0, 1, 3, 1, 1, 1, false));
    }
  }

  @Test
  void aKeyThatHangsStopsTheStart() {
    behaviour.set(data -> new CompletableFuture<>());
    assertThatThrownBy(builder.keyDeadline(Duration.ofMillis(20))::start)
        .hasMessage("the key gave no signature within 20 ms");
  }

  @Test
  void hashingGoesOnWhileTheKeySignsAndAnAnswerThatNeverComesIsCancelled() {
    AtomicLong now = new AtomicLong();
    SignQueue.Manual queue = builder.clock(now::get).keyDeadline(Duration.ofSeconds(5)).manual();
    Queue<CompletableFuture<byte[]>> calls = new ArrayDeque<>();
    for (int round = 0; round < 10; round++) {
      behaviour.set(
          data -> {
            CompletableFuture<byte[]> never = new CompletableFuture<>();
            calls.add(never);
            return never;
          });
      var doomed = queue.submit(message(0));
      queue.process();
      var next = queue.submit(message(1));
      assertThat(queue.process()).isEqualTo(1);
      assertThat(queue.nanosUntilDue()).isEqualTo(5_000_000_000L);
      assertThat(isDone(doomed)).isFalse();

      behaviour.set(KEY.signer());
      now.addAndGet(5_000_000_000L);
      queue.process();
      assertFails(doomed, "within 5000 ms");
      assertThat(calls.remove()).isCancelled();
      queue.process();
      assertThat(verdict(join(next))).isEqualTo("valid");
    }
  }

  @Test
  void aTimedCloseCancelsTheCallAtTheKey() {
    SignQueue.Manual queue = builder.manual();
    CompletableFuture<byte[]> never = new CompletableFuture<>();
    behaviour.set(data -> never);
    var result = queue.submit(message(0));
    queue.process();
    queue.close(Duration.ZERO);
    assertThat(never).isCancelled();
    assertThatThrownBy(() -> join(result)).hasCauseInstanceOf(QueueClosedException.class);
  }

  @Test
  void blockedCallsAreInterruptedAndDoNotPileUp() throws InterruptedException {
    CountDownLatch release = new CountDownLatch(1);
    AtomicInteger blocked = new AtomicInteger();
    AtomicInteger interrupted = new AtomicInteger();
    CountDownLatch returned = new CountDownLatch(4);
    // The clock stands still until a call has blocked, so no deadline comes early on a slow
    // machine.
    AtomicLong now = new AtomicLong();
    try (SignQueue queue = builder.clock(now::get).keyDeadline(Duration.ofSeconds(1)).start()) {
      behaviour.set(
          data -> {
            blocked.incrementAndGet();
            Uninterruptibles.awaitUninterruptibly(release);
            interrupted.addAndGet(Thread.interrupted() ? 1 : 0);
            returned.countDown();
            return KEY.signer().sign(data);
          });
      for (int call = 1; call <= 4; call++) {
        var doomed = queue.submit(message(0));
        while (blocked.get() < call) {
          Thread.sleep(1);
        }
        now.addAndGet(1_000_000_000);
        assertFails(doomed, "no signature within");
      }
      assertFails(queue.submit(message(0)), "4 earlier calls to it still hang");
      assertThat(blocked).hasValue(4);

      behaviour.set(KEY.signer());
      release.countDown();
      returned.await();
      assertThat(interrupted).hasValue(4);
      while (!join(queue.submit(message(0)).handle((signed, failure) -> failure == null))) {
        Thread.sleep(1);
      }
    }
  }
}
