package org.splicesig.splice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.splice.Sender.KEY;
import static org.splicesig.splice.Sender.ORIGIN;
import static org.splicesig.splice.Sender.drain;
import static org.splicesig.splice.Sender.isDone;
import static org.splicesig.splice.Sender.join;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Message;
import org.splicesig.Pending;
import org.splicesig.QueueClosedException;
import org.splicesig.RootSigner;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyQueue;
import org.splicesig.WorkQueue;

/** How a queue ends: closed, or on an error from anything that it calls. */
@SuppressWarnings("FutureReturnValueIgnored")
class TerminationTest {
  private static final Message HELLO = Message.of(new byte[] {1});
  private static final ThreadFactory QUIET =
      task -> {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dead, expected) -> {});
        return thread;
      };

  private final Error error = new UnsatisfiedLinkError("no library");
  private final List<SignedMessage> run = new Sender(1).run(2);
  private final AtomicReference<RootSigner> key = new AtomicReference<>(KEY.signer());
  private final SignQueue.Builder signer =
      SplicedSigner.builder(ORIGIN, SigningKey.of(data -> key.get().sign(data), KEY.verifyingKey()))
          .threadFactory(QUIET);

  private <T> CompletableFuture<T> raise() {
    throw error;
  }

  private void assertEndedByTheError(WorkQueue queue, CompletionStage<?>... stages) {
    assertThatThrownBy(() -> join(queue.terminated())).cause().isSameAs(error);
    for (CompletionStage<?> stage : stages) {
      assertThatThrownBy(() -> join(stage))
          .cause()
          .isInstanceOf(QueueClosedException.class)
          .cause()
          .isSameAs(error);
    }
    queue.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aClosedQueueTerminatesAfterItsOtherStages(boolean patient) {
    SignQueue.Manual queue = signer.manual();
    var result = queue.submit(HELLO);
    queue.terminated().toCompletableFuture().cancel(true);
    var sawResult = queue.terminated().thenApply(ended -> isDone(result));
    assertThat(isDone(sawResult)).isFalse();
    queue.close(patient ? Duration.ofDays(1) : Duration.ZERO);
    assertThat(sawResult.toCompletableFuture()).isCompletedWithValue(true);
    assertThat(result.toCompletableFuture().isCompletedExceptionally()).isEqualTo(!patient);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anErrorFromTheKey(boolean thrown) {
    SignQueue queue = signer.start();
    key.set(data -> thrown ? raise() : CompletableFuture.failedStage(error));
    assertEndedByTheError(queue, queue.submit(HELLO));
    assertThatThrownBy(() -> queue.submit(HELLO)).isInstanceOf(QueueClosedException.class);
    assertThatThrownBy(signer::start).isSameAs(error);
  }

  @Test
  void anErrorFromAKeyThatIsPastItsDeadline() {
    AtomicLong now = new AtomicLong();
    SignQueue.Manual queue = signer.clock(now::get).manual();
    CompletableFuture<byte[]> late = new CompletableFuture<>();
    key.set(data -> late.minimalCompletionStage());
    var result = queue.submit(HELLO);
    drain(queue);
    now.set(Duration.ofMinutes(1).toNanos());
    drain(queue);
    assertThatThrownBy(() -> join(result)).hasCauseInstanceOf(SigningException.class);
    late.completeExceptionally(error);
    assertThat(queue.nanosUntilDue()).isZero();
    drain(queue);
    assertEndedByTheError(queue);
  }

  @Test
  void anErrorFromABatchListenerOnAnExecutor() {
    ExecutorService pool = Executors.newSingleThreadExecutor(QUIET);
    SignQueue queue = signer.onBatch(batch -> raise()).callbackExecutor(pool).start();
    assertEndedByTheError(queue, queue.submit(HELLO));
    pool.shutdown();
  }

  @Test
  void anErrorFromAForkListener() {
    VerifyQueue.Manual queue =
        SplicedVerifier.builder(Sender.trusted()).onFork(fork -> raise()).manual();
    Pending first = queue.submit(run.get(0));
    queue.submit(new Sender(1).saying("other").run(1).get(0));
    Pending held = queue.submit(new Sender(2).run(1).get(0));
    var all = queue.forceAll();
    assertThatThrownBy(() -> drain(queue)).isSameAs(error);
    assertThat(isDone(first.verdict())).isTrue();
    assertEndedByTheError(queue, held.verdict(), all, queue.forceAll());
  }

  @Test
  void anErrorFromAPublicKeyReachesThoseWhoWaitForRoom() throws InterruptedException {
    SpyKey spy = new SpyKey(KEY.verifyingKey());
    CompletableFuture<Void> gate = new CompletableFuture<>();
    spy.beforeCheck =
        () -> {
          gate.join();
          raise();
        };
    VerifyQueue queue =
        SplicedVerifier.builder(TrustedKeys.of(ORIGIN, spy))
            .maxBytes(1)
            .threadFactory(QUIET)
            .start();
    Pending held = queue.submit(run.get(0));
    var room = queue.whenRoomFor(run.get(1));
    CompletableFuture<Pending> submitted = new CompletableFuture<>();
    Blocked.in(() -> submitted.completeAsync(() -> queue.submit(run.get(1)), Runnable::run));
    gate.complete(null);
    assertEndedByTheError(queue, held.verdict(), room, submitted);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anErrorFromTheResolver(boolean thrown) {
    VerifyQueue queue =
        SplicedVerifier.builder(TrustedKeys.empty())
            .resolver((origin, keyId) -> thrown ? raise() : CompletableFuture.failedStage(error))
            .start();
    assertEndedByTheError(queue, queue.submit(run.get(0)).verdict());
  }

  /** Gives a stage that never completes, and whose cancelling throws the error. */
  private CompletableFuture<byte[]> uncancellable() {
    return new CompletableFuture<>() {
      @Override
      public boolean cancel(boolean interrupt) {
        throw error;
      }
    };
  }

  @Test
  void anErrorFromCancellingAKeysLateStage() {
    AtomicLong now = new AtomicLong();
    SignQueue.Manual queue = signer.clock(now::get).manual();
    key.set(data -> uncancellable());
    var result = queue.submit(HELLO);
    drain(queue);
    now.set(Duration.ofMinutes(1).toNanos());
    assertThatThrownBy(() -> drain(queue)).isSameAs(error);
    assertThat(isDone(result)).isTrue();
    assertEndedByTheError(queue, result);
  }

  @Test
  void anErrorThatCutsTheEndShortLeavesNoStageOpen() {
    CompletableFuture<Void> armed = new CompletableFuture<>();
    SignQueue queue = signer.maxBatch(1).onBatch(batch -> raise()).start();
    var closed = queue.terminated().handle((ended, failure) -> inAnotherThread(queue::close));
    // The second batch is at the key when the first one's listener ends the queue.
    key.set(
        data -> {
          key.set(next -> uncancellable());
          return armed.thenCompose(go -> KEY.signer().sign(data));
        });
    var results = List.of(queue.submit(HELLO), queue.submit(HELLO));
    var sawResults = queue.terminated().handle((ended, failure) -> isDone(results.get(1)));
    armed.complete(null);
    assertThat(List.of(join(closed), join(sawResults))).containsOnly(true);
    assertEndedByTheError(queue, results.get(0), results.get(1));
  }

  /** As when the callback calls System.exit, which waits for a hook that closes the queue. */
  @Test
  void closingDoesNotWaitForTheCallbackOfAFailure() {
    SignQueue queue = signer.start();
    var closed = queue.terminated().handle((ended, failure) -> inAnotherThread(queue::close));
    key.set(data -> raise());
    queue.submit(HELLO);
    assertThat(join(closed)).isTrue();
  }

  private static boolean inAnotherThread(Runnable task) {
    CompletableFuture.runAsync(task, work -> QUIET.newThread(work).start()).join();
    return true;
  }
}
