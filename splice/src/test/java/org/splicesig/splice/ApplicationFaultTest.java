package org.splicesig.splice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.splice.Sender.KEY;
import static org.splicesig.splice.Sender.ORIGIN;
import static org.splicesig.splice.Sender.drain;
import static org.splicesig.splice.Sender.join;
import static org.splicesig.splice.Sender.state;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.splicesig.Group;
import org.splicesig.Message;
import org.splicesig.Pending;
import org.splicesig.QueueClosedException;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;
import org.splicesig.SpliceHint;
import org.splicesig.Submitter;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.Verifier;
import org.splicesig.VerifyQueue;

/** What the queues do when the application's own code throws inside them. */
@SuppressWarnings("FutureReturnValueIgnored")
class ApplicationFaultTest {
  private static final Message HELLO = Message.of(new byte[] {1});

  private final List<SignedMessage> run = new Sender(1).run(10);
  private final SpyKey key = new SpyKey(KEY.verifyingKey());
  private final TrustedKeys keys = TrustedKeys.of(ORIGIN, key);
  private final VerifyQueue.Builder builder = SplicedVerifier.builder(keys).onlyWhenForced();

  /** Throws a checked exception without declaring it, as Kotlin and Scala do. */
  @SuppressWarnings("unchecked")
  private static <T extends Throwable> void raise(Throwable thrown) throws T {
    throw (T) thrown;
  }

  static Stream<Throwable> thrown() {
    return Stream.of(new IOException("gone"), new IllegalStateException("gone"), new Error("gone"));
  }

  static Stream<Throwable> exceptions() {
    return thrown().filter(Exception.class::isInstance);
  }

  @ParameterizedTest
  @MethodSource("exceptions")
  void aForkListenerThatThrowsCostsNoVerdict(Throwable thrown) {
    VerifyQueue.Manual queue = builder.onFork(fork -> raise(thrown)).manual();
    SignedMessage rival = new Sender(1).saying("other").run(1).get(0);
    List<Pending> all = queue.submitAll(List.of(run.get(0), rival));
    queue.close();
    assertThat(queue.stats().forks()).isEqualTo(1);
    assertThat(all).extracting(Sender::state).containsOnly("valid");
  }

  @ParameterizedTest
  @MethodSource("exceptions")
  void aBatchListenerThatThrowsCostsNoSignature(Throwable thrown) {
    SignQueue.Manual queue =
        SplicedSigner.builder(ORIGIN, KEY).maxBatch(1).onBatch(batch -> raise(thrown)).manual();
    var results = List.of(queue.submit(HELLO), queue.submit(HELLO));
    queue.close();
    assertThat(results).allMatch(result -> Verifier.of(keys).verify(join(result)).isValid());
  }

  @Test
  void aPublicKeysCheckedExceptionLeavesAVerdictUndecided() {
    key.beforeCheck = () -> raise(new IOException("the token is gone"));
    VerifyQueue.Manual queue = builder.manual();
    var queued = queue.force(queue.submit(run.get(0)));
    drain(queue);
    for (Verdict verdict : List.of(join(queued), Verifier.of(keys).verify(run.get(0)))) {
      assertThat(((Verdict.UnknownKey) verdict).undecided()).isTrue();
      assertThat(verdict.reason()).contains("the token is gone");
    }
  }

  @Test
  void aPublicKeysCheckedExceptionFailsOnlyItsBatch() {
    SignQueue.Manual queue =
        SplicedSigner.builder(ORIGIN, SigningKey.of(KEY.signer(), key)).manual();
    key.beforeCheck = () -> raise(new IOException("the token is gone"));
    var first = queue.submit(HELLO);
    drain(queue);
    key.beforeCheck = () -> {};
    var second = queue.submit(HELLO);
    queue.close();
    assertThatThrownBy(() -> join(first)).hasCauseInstanceOf(SigningException.class);
    assertThat(Verifier.of(keys).verify(join(second)).isValid()).isTrue();
  }

  /** A label's key that throws when it is hashed, or else when a queue compares it with 0. */
  private record Trap(boolean whenHashed, Throwable thrown) {
    @Override
    public int hashCode() {
      if (whenHashed) {
        raise(thrown);
      }
      return 0;
    }

    @Override
    public boolean equals(Object other) {
      raise(thrown);
      return false;
    }
  }

  @Test
  void aKeyThatCannotBeHashedNeverReachesAQueue() {
    var trap = new Trap(true, new IllegalStateException("not loaded"));
    assertThatThrownBy(() -> Group.of(trap)).isSameAs(trap.thrown());
    assertThatThrownBy(() -> Submitter.of(trap)).isSameAs(trap.thrown());
    assertThatThrownBy(() -> SpliceHint.of(trap)).isSameAs(trap.thrown());
  }

  @ParameterizedTest
  @MethodSource("thrown")
  void aSubmissionThatIsCutShortStopsTheQueueWithItsCause(Throwable thrown) {
    Queue<Runnable> callbacks = new ArrayDeque<>();
    VerifyQueue.Manual queue = builder.callbackExecutor(callbacks::add).manual();
    Pending settled = queue.submit(run.get(0));
    queue.force(settled);
    drain(queue);
    Pending held = queue.submit(run.get(1));

    queue.watch(Group.of(0));
    Group group = Group.of(new Trap(false, thrown));
    assertThatThrownBy(() -> queue.submit(run.get(2), group)).isSameAs(thrown);
    assertThatThrownBy(() -> queue.submit(run.get(3)))
        .isInstanceOf(QueueClosedException.class)
        .cause()
        .isSameAs(thrown);
    callbacks.remove().run();
    assertThat(state(settled)).isEqualTo("pending");

    drain(queue);
    for (Pending pending : List.of(settled, held)) {
      assertThatThrownBy(() -> join(pending.verdict()))
          .hasCauseInstanceOf(QueueClosedException.class)
          .rootCause()
          .isSameAs(thrown);
    }
    assertThat(queue.stats().pending()).isZero();
  }

  @Test
  void aQueueWhoseThreadDiesBetweenStepsFailsWhatItHolds() {
    var armed = new AtomicBoolean();
    Error thrown = new OutOfMemoryError("gone");
    builder.clock(
        () -> {
          if (armed.getAndSet(false)) {
            throw thrown;
          }
          return 0;
        });
    VerifyQueue queue = builder.start();
    Pending held = queue.submit(new Sender(2).run(1).get(0));
    Pending first = queue.submit(run.get(0));
    // The clock is next read when the step that runs this callback is over.
    first.verdict().thenRun(() -> armed.set(true));
    queue.force(first);
    assertThatThrownBy(() -> join(held.verdict())).rootCause().isSameAs(thrown);
    assertThatThrownBy(() -> queue.submit(run.get(1))).isInstanceOf(QueueClosedException.class);
    queue.close();
  }

  @Test
  void closingWaitsForTheCallbacksOfAQueueThatIsStoppingItself() throws InterruptedException {
    VerifyQueue queue = builder.start();
    var running = new CompletableFuture<Void>();
    var gate = new CompletableFuture<Void>();
    queue
        .submit(run.get(0))
        .verdict()
        .whenComplete(
            (verdict, failure) -> {
              running.complete(null);
              gate.join();
            });
    var trap = new Trap(false, new Error("gone"));
    queue.watch(Group.of(0));
    Group group = Group.of(trap);
    assertThatThrownBy(() -> queue.submit(run.get(1), group)).isSameAs(trap.thrown());
    running.join();

    Thread closer = Blocked.in(queue::close);
    gate.complete(null);
    closer.join();
  }

  @Test
  void aMissingArgumentStopsNothing() {
    VerifyQueue.Manual queue = builder.manual();
    assertThatThrownBy(() -> queue.force((Group) null)).isInstanceOf(NullPointerException.class);
    assertThatThrownBy(() -> queue.watch(null)).isInstanceOf(NullPointerException.class);
    assertThatThrownBy(() -> queue.submit(run.get(0), (Group) null))
        .isInstanceOf(NullPointerException.class);
    Pending pending = queue.submit(run.get(0));
    queue.close();
    assertThat(state(pending)).isEqualTo("valid");
  }
}
