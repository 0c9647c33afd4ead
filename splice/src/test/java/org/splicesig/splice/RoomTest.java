package org.splicesig.splice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.splicesig.splice.Sender.KEY;
import static org.splicesig.splice.Sender.ORIGIN;
import static org.splicesig.splice.Sender.drain;
import static org.splicesig.splice.Sender.isDone;
import static org.splicesig.splice.Sender.join;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.splicesig.KeyStatus;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.QueueClosedException;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SimpleSigner;
import org.splicesig.Submitter;
import org.splicesig.VerifyQueue;

/** Waiting for room in a full queue, on a thread or on a stage. */
@SuppressWarnings("FutureReturnValueIgnored")
class RoomTest {
  private static final Message HELLO = Message.of(new byte[] {1});

  private final List<SignedMessage> loners =
      new Sender(SimpleSigner.builder(ORIGIN, KEY), 1).run(9);
  private final SignedMessage stranger =
      new Sender(SplicedSigner.builder("b.example", KEY), 2).run(1).get(0);
  private final CompletableFuture<KeyStatus> lookup = new CompletableFuture<>();
  private final VerifyQueue.Builder builder =
      SplicedVerifier.builder(Sender.trusted())
          .onlyWhenForced()
          .clock(() -> 0)
          .resolver((origin, keyId) -> lookup);

  private static long sleeps(List<Thread> threads) {
    return threads.stream()
        .map(thread -> ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId()))
        .mapToLong(info -> info.getWaitedCount())
        .sum();
  }

  @Test
  void threadsThatWaitForAKeySleepThroughOtherTraffic() throws InterruptedException {
    VerifyQueue queue = builder.maxBytes(20_000).start();
    while (queue.trySubmit(stranger).isPresent()) {
      // Uses up the room for messages that wait for a key.
    }
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      threads.add(Blocked.in(() -> queue.submit(stranger)));
    }
    long before = sleeps(threads);
    for (int i = 0; i < 200; i++) {
      join(queue.force(queue.submit(loners.get(0))));
    }
    // Each may have been seen just before its one sleep began.
    assertThat(sleeps(threads) - before).isLessThanOrEqualTo(8);

    lookup.complete(KeyStatus.trusted(KEY.verifyingKey()));
    for (Thread thread : threads) {
      thread.join();
    }
    queue.close();
    assertThat(queue.stats().notValid()).isZero();
  }

  @Test
  void anInterruptedThreadLeavesItsPlaceToTheNext() throws InterruptedException {
    CompletableFuture<Void> gate = new CompletableFuture<>();
    VerifyQueue queue =
        builder.maxBytes(20_000).callbackExecutor(task -> gate.thenRun(task)).start();
    queue.submit(loners.get(0));
    SignedMessage large = SignedMessage.of(ORIGIN, Message.of(new byte[19_000]), new byte[1]);
    Thread first =
        Blocked.in(() -> CompletableFuture.runAsync(() -> queue.submit(large), Runnable::run));
    Thread second = Blocked.in(() -> queue.submit(loners.get(1)));
    var room = queue.whenRoomFor(loners.get(2));
    first.interrupt();
    second.join();
    assertThat(queue.stats().submitted()).isEqualTo(2);
    gate.complete(null);
    join(room);
    queue.close();
  }

  /** Its interrupt would reach the key, and fail the messages of others. */
  @Test
  void anInterruptedThreadDoesNotDriveAManualQueue() {
    SignQueue.Manual queue = SplicedSigner.builder(ORIGIN, KEY).maxMessages(1).manual();
    var held = queue.submit(HELLO);
    Thread.currentThread().interrupt();
    Throwable thrown = catchThrowable(() -> queue.submit(HELLO));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(thrown).isInstanceOf(RejectedExecutionException.class);
    assertThat(isDone(held)).isFalse();
    queue.close();
    assertThat(queue.stats().signed()).isEqualTo(1);
  }

  @Test
  void aSignerSaysWhenTheseMessagesFit() {
    SignQueue.Manual queue = SplicedSigner.builder(ORIGIN, KEY).maxMessages(2).maxBatch(1).manual();
    assertThat(isDone(queue.whenRoomFor(HELLO))).isTrue();
    queue.submit(HELLO);
    queue.submit(HELLO);
    var one = queue.whenRoomFor(HELLO);
    var two = queue.whenRoomForAll(List.of(Outgoing.of(HELLO), Outgoing.of(HELLO)));
    assertThat(List.of(one, two)).noneMatch(Sender::isDone);
    queue.process();
    assertThat(List.of(one, two)).extracting(Sender::isDone).containsExactly(true, false);
    queue.process();
    assertThat(isDone(two)).isTrue();
  }

  @Test
  void roomThatOneCallbackTakesWakesNoOther() {
    SignQueue.Manual queue = SplicedSigner.builder(ORIGIN, KEY).maxMessages(1).manual();
    queue.submit(HELLO);
    for (int i = 0; i < 20; i++) {
      queue.whenRoomFor(HELLO).thenRun(() -> queue.trySubmit(HELLO));
    }
    drain(queue);
    assertThat(queue.stats().signed()).isEqualTo(21);
    assertThat(queue.stats().refused()).isZero();
  }

  @Test
  void aVerifierForcesUntilALargeMessageFitsItsShare() {
    VerifyQueue.Manual queue = builder.shareBytes(20_000).manual();
    Submitter peer = Submitter.of("peer");
    queue.submitAll(peer, loners);
    SignedMessage large = SignedMessage.of(ORIGIN, Message.of(new byte[15_000]), new byte[1]);
    assertThat(isDone(queue.whenRoomFor(Submitter.of("other"), large))).isTrue();
    var accepted =
        queue.whenRoomFor(peer, large).thenApply(room -> queue.trySubmit(peer, large).isPresent());
    assertThat(isDone(accepted)).isFalse();
    drain(queue);
    assertThat(accepted.toCompletableFuture()).isCompletedWithValue(true);
    assertThat(queue.stats().valid()).isBetween(2L, 8L);
  }

  @Test
  void roomToWaitForAKeyComesWhenItsLookupEnds() {
    AtomicInteger wakes = new AtomicInteger();
    VerifyQueue.Manual queue = builder.maxBytes(20_000).manual(wakes::incrementAndGet);
    while (queue.trySubmit(stranger).isPresent()) {
      // Uses up the room for messages that wait for a key.
    }
    var room = queue.whenRoomFor(stranger);
    queue.force(queue.submit(loners.get(0)));
    drain(queue);
    assertThat(isDone(room)).isFalse();
    assertThat(queue.nanosUntilDue()).isPositive();
    wakes.set(0);
    lookup.complete(KeyStatus.trusted(KEY.verifyingKey()));
    assertThat(wakes).hasValue(1);
    drain(queue);
    assertThat(isDone(room)).isTrue();
  }

  @Test
  void aCancelledRequestForcesNoMore() {
    VerifyQueue.Manual queue = builder.maxBytes(20_000).manual();
    queue.submitAll(loners);
    SignedMessage large = SignedMessage.of(ORIGIN, Message.of(new byte[19_000]), new byte[1]);
    queue.whenRoomFor(large).toCompletableFuture().cancel(false);
    drain(queue);
    assertThat(queue.stats().valid()).isEqualTo(1);
  }

  @Test
  void closingFailsARequest() {
    for (Duration patience : List.of(Duration.ZERO, Duration.ofDays(1))) {
      VerifyQueue.Manual queue = builder.maxBytes(1).manual();
      queue.submit(loners.get(0));
      var early = queue.whenRoomFor(loners.get(1));
      queue.close(patience);
      for (CompletionStage<Void> room : List.of(early, queue.whenRoomFor(loners.get(1)))) {
        assertThat(isDone(room)).isTrue();
        assertThatThrownBy(() -> join(room)).hasCauseInstanceOf(QueueClosedException.class);
      }
    }
  }
}
