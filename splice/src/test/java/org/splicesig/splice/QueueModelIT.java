package org.splicesig.splice;

import static org.splicesig.splice.ModelChecker.check;
import static org.splicesig.splice.ModelChecker.race;
import static org.splicesig.splice.Sender.ORIGIN;
import static org.splicesig.splice.Sender.isDone;
import static org.splicesig.splice.Sender.join;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.splicesig.EagerVerifier;
import org.splicesig.KeyId;
import org.splicesig.KeyStatus;
import org.splicesig.MerkleSigner;
import org.splicesig.Message;
import org.splicesig.QueueClosedException;
import org.splicesig.RootSigner;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.Submitter;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyQueue;
import org.splicesig.VerifyingKey;

/** The real queues, in many orders of their threads: no lost wake-up, and no stage left open. */
@SuppressWarnings("FutureReturnValueIgnored")
@Timeout(value = 10, unit = TimeUnit.MINUTES) // Lincheck is slow under load.
@Tag("slow")
class QueueModelIT {
  private static final Message HELLO = Message.of(new byte[] {1});
  private static final SignedMessage SIGNED = new Sender(1).run(1).get(0);
  private static final Submitter PEER = Submitter.of(1);
  private static final VerifyingKey LENIENT = new LenientKey(Sender.KEY.verifyingKey().id());
  private static final RootSigner AT_ONCE = data -> CompletableFuture.completedFuture(new byte[1]);

  /** Passes every signature, since the arithmetic is not what is being checked. */
  private record LenientKey(KeyId id) implements VerifyingKey {
    @Override
    public String algorithm() {
      return "lenient";
    }

    @Override
    public byte[] encoded() {
      return new byte[1];
    }

    @Override
    public boolean verify(byte[] data, byte[] signature) {
      return true;
    }
  }

  /** Holds one message at a time. */
  private static SignQueue.Manual signer(RootSigner key) {
    return MerkleSigner.builder(ORIGIN, SigningKey.of(key, LENIENT))
        .maxMessages(1)
        .clock(() -> 0)
        .manual();
  }

  /** Holds one message at a time. */
  private static VerifyQueue.Builder verifier(TrustedKeys keys) {
    return EagerVerifier.builder(keys)
        .onlyWhenForced()
        .maxBytes(1)
        .clock(() -> 0)
        .threadFactory(ModelChecker::newThread);
  }

  private static VerifyQueue.Builder verifier() {
    return verifier(TrustedKeys.of(ORIGIN, LENIENT));
  }

  private static void require(boolean holds, String promise) {
    if (!holds) {
      throw new AssertionError(promise);
    }
  }

  /** A call that may come too late, and the stage that it gave if it did not. */
  private static final class Attempt implements Runnable {
    private final Supplier<CompletionStage<?>> call;
    private final AtomicReference<CompletionStage<?>> stage = new AtomicReference<>();

    Attempt(Supplier<CompletionStage<?>> call) {
      this.call = call;
    }

    @Override
    public void run() {
      try {
        stage.set(call.get());
      } catch (QueueClosedException e) {
        stage.set(CompletableFuture.completedFuture(null));
      }
    }

    boolean isOver() {
      return isDone(stage.get());
    }
  }

  @Test
  void submittersTakeTurnsToDriveASignerWhoseKeyAnswersFromAnotherThread() {
    check(
        () -> {
          AtomicReference<RootSigner> key = new AtomicReference<>(AT_ONCE);
          SignQueue.Manual queue = signer(data -> key.getAndSet(AT_ONCE).sign(data));
          CompletableFuture<byte[]> answer = new CompletableFuture<>();
          key.set(data -> answer);
          queue.submit(HELLO);
          queue.process();
          race(
              () -> queue.submit(HELLO),
              () -> queue.submit(HELLO),
              () -> answer.complete(new byte[1]));
          queue.close();
          require(queue.stats().signed() == 3, "all are signed");
        });
  }

  @Test
  void aSignerClosesWhileOthersSubmit() {
    check(
        () -> {
          SignQueue queue = signer(AT_ONCE);
          var held = queue.submit(HELLO);
          Attempt submit = new Attempt(() -> queue.submit(HELLO));
          Attempt room = new Attempt(() -> queue.whenRoomFor(HELLO));
          race(submit, room, queue::close);
          require(isDone(held) && submit.isOver() && room.isOver(), "no stage is open");
          require(queue.stats().signed() == queue.stats().submitted(), "all are signed");
          require(isDone(queue.terminated()), "it has terminated");
        });
  }

  @Test
  void aRefusedCallerHearsOfRoom() {
    check(
        () -> {
          VerifyQueue queue = verifier().start();
          queue.submit(PEER, SIGNED);
          while (queue.trySubmit(PEER, SIGNED).isEmpty()) {
            join(queue.whenRoomFor(PEER, SIGNED));
          }
          join(queue.forceAll());
          queue.close();
          require(queue.stats().valid() == 2 && queue.stats().refused() == 1, "one refusal");
        });
  }

  @Test
  void aSubmitterWaitsForAKeyThatAnotherThreadBrings() {
    check(
        () -> {
          CompletableFuture<KeyStatus> lookup = new CompletableFuture<>();
          VerifyQueue queue =
              verifier(TrustedKeys.empty()).resolver((origin, keyId) -> lookup).start();
          queue.submit(SIGNED);
          race(
              () -> join(queue.force(queue.submit(PEER, SIGNED))),
              () -> lookup.complete(KeyStatus.trusted(LENIENT)));
          queue.close();
          require(queue.stats().valid() == 2, "both are valid");
        });
  }

  @Test
  void aVerifierGivesUpWhileOthersSubmitAndForce() {
    check(
        () -> {
          VerifyQueue queue = verifier().start();
          var held = queue.submit(SIGNED).verdict();
          Attempt submit = new Attempt(() -> queue.submit(SIGNED).verdict());
          Attempt force = new Attempt(queue::forceAll);
          race(submit, force, () -> queue.close(Duration.ZERO));
          queue.close();
          require(isDone(held) && submit.isOver() && force.isOver(), "no stage is open");
          require(queue.stats().pending() == 0, "all are counted");
          join(queue.terminated());
        });
  }

  @Test
  void anErrorFromAnotherThreadEndsAVerifier() {
    Error error = new LinkageError("gone");
    check(
        () -> {
          CompletableFuture<KeyStatus> lookup = new CompletableFuture<>();
          VerifyQueue queue =
              verifier(TrustedKeys.empty()).resolver((origin, keyId) -> lookup).start();
          var held = queue.submit(SIGNED).verdict();
          Attempt submit = new Attempt(() -> queue.submit(SIGNED).verdict());
          Attempt room = new Attempt(() -> queue.whenRoomFor(SIGNED));
          race(submit, room, () -> lookup.completeExceptionally(error));
          Throwable cause = join(queue.terminated().handle((ended, thrown) -> thrown.getCause()));
          require(cause == error, "terminated names the error");
          require(isDone(held) && submit.isOver() && room.isOver(), "no stage is open");
        });
  }
}
