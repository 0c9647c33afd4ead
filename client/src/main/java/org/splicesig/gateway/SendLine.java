package org.splicesig.gateway;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.collect.ImmutableSet;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.splicesig.QueueClosedException;
import org.splicesig.SignedMessage;

/**
 * Letters that wait their turn. One request is open at a time, and it holds the oldest that have no
 * answer yet. So no letter can overtake another, even if a request that was given up still takes
 * effect. Safe for any thread.
 */
final class SendLine {
  private static final int REQUEST_LETTERS = 1_000;
  private static final int REQUEST_BYTES = 2 << 20;

  /** The statuses that one letter, or the number of them, can bring on a whole request. */
  private static final ImmutableSet<Integer> FAULTS_OF_A_PART =
      ImmutableSet.of(400, 403, 409, 410, 413);

  /** What follows a failure that may pass. */
  enum OnFailure {
    REPEAT,
    /** All that waits fails too, or it would overtake what its caller may yet send again. */
    FAIL_ALL
  }

  /** The letters of one call, which are sent together or not at all. */
  static final class Parcel {
    final CompletableFuture<List<SignedMessage>> result = new CompletableFuture<>();
    private final List<Letter> letters;
    private final List<byte[]> json;
    private final long bytes;

    /** Writes them at once, so that one that cannot be written is its own caller's fault. */
    Parcel(List<Letter> letters) {
      this.letters = List.copyOf(letters);
      json = this.letters.stream().map(Requests::letter).toList();
      bytes = json.stream().mapToLong(letter -> letter.length).sum();
    }

    /** Roughly its memory: each letter as it was given and as JSON, and the objects around them. */
    private long weight() {
      return 2 * bytes + 256L * (letters.size() + 1);
    }
  }

  private final HttpCalls http;
  private final Executor executor;
  private final long maxWeight;
  private final OnFailure onFailure;

  /** Each completes one stage. They run outside the lock, since they run the callers' code. */
  private final Queue<Runnable> completions = new ConcurrentLinkedQueue<>();

  @GuardedBy("this")
  private final Retries retries;

  /** Those of the open request come first. Unless it is empty, a request is open or is due. */
  @GuardedBy("this")
  private final Deque<Parcel> parcels = new ArrayDeque<>();

  @GuardedBy("this")
  private long weight;

  /** Halves after a failure, which finds the one parcel at fault, and doubles after a success. */
  @GuardedBy("this")
  private int parcelsInRequest = REQUEST_LETTERS;

  @GuardedBy("this")
  private @Nullable Throwable lastFailure;

  @GuardedBy("this")
  private boolean closed;

  SendLine(HttpCalls http, Executor executor, long maxWeight, OnFailure onFailure) {
    this.http = http;
    this.executor = executor;
    this.maxWeight = maxWeight;
    this.onFailure = onFailure;
    retries = new Retries("a send", executor);
  }

  /** Takes a parcel of any size, unless the line is full already. */
  synchronized boolean offer(Parcel parcel) {
    if (closed) {
      throw new QueueClosedException("the sender is closed", null);
    }
    if (weight >= maxWeight) {
      return false;
    }
    if (parcels.isEmpty()) {
      executor.execute(this::request);
    }
    parcels.add(parcel);
    weight += parcel.weight();
    return true;
  }

  synchronized void put(Parcel parcel) throws InterruptedException {
    while (!offer(parcel)) {
      wait();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The parcels' stages have the outcome.
  private void request() {
    List<Parcel> sent = oldest();
    if (sent.isEmpty()) {
      return;
    }
    // Inside a stage, so that whatever is thrown is an outcome too.
    CompletableFuture.completedFuture(sent)
        .thenCompose(this::post)
        .whenCompleteAsync(
            (signed, failure) -> {
              settle(sent, signed, failure == null ? null : Retries.cause(failure));
              completeStages();
            },
            executor);
  }

  private synchronized List<Parcel> oldest() {
    List<Parcel> taken = new ArrayList<>();
    long letters = 0;
    long bytes = 0;
    for (Parcel parcel : parcels) {
      letters += parcel.letters.size();
      bytes += parcel.bytes;
      if (!taken.isEmpty()
          && (taken.size() == parcelsInRequest
              || letters > REQUEST_LETTERS
              || bytes > REQUEST_BYTES)) {
        break;
      }
      taken.add(parcel);
    }
    return taken;
  }

  private CompletableFuture<List<SignedMessage>> post(List<Parcel> sent) {
    List<Letter> letters = sent.stream().flatMap(parcel -> parcel.letters.stream()).toList();
    byte[] body = Requests.send(sent.stream().flatMap(parcel -> parcel.json.stream()).toList());
    return http.post("/v1/messages?format=bundles", body, json -> Replies.sent(letters, json));
  }

  private synchronized void settle(
      List<Parcel> sent, List<SignedMessage> signed, @Nullable Throwable failure) {
    if (parcels.isEmpty()) {
      return; // Closing has given up on them.
    }
    lastFailure = failure;
    parcelsInRequest =
        failure == null
            ? Math.min(2 * parcelsInRequest, REQUEST_LETTERS)
            : Math.max(sent.size() / 2, 1);
    if (failure == null) {
      succeed(sent.size(), signed);
    } else if (!Retries.mayPass(failure)) {
      boolean splits =
          sent.size() > 1
              && failure instanceof GatewayException refusal
              && FAULTS_OF_A_PART.contains(refusal.status());
      if (!splits) {
        fail(sent.size(), failure);
      }
    } else if (onFailure == OnFailure.FAIL_ALL) {
      fail(parcels.size(), failure);
    } else {
      retries.later(failure, this::request);
      return;
    }
    retries.reset();
    if (!parcels.isEmpty()) {
      executor.execute(this::request);
    }
  }

  @GuardedBy("this")
  private void succeed(int count, List<SignedMessage> signed) {
    for (int i = 0, from = 0; i < count; i++) {
      Parcel parcel = remove();
      List<SignedMessage> own = List.copyOf(signed.subList(from, from + parcel.letters.size()));
      from += own.size();
      completions.add(() -> parcel.result.complete(own));
    }
  }

  @GuardedBy("this")
  private void fail(int count, Throwable failure) {
    for (int i = 0; i < count; i++) {
      Parcel parcel = remove();
      completions.add(() -> parcel.result.completeExceptionally(failure));
    }
  }

  @GuardedBy("this")
  private Parcel remove() {
    Parcel parcel = parcels.remove();
    weight -= parcel.weight();
    notifyAll();
    return parcel;
  }

  /** One stays listed until it has run, so all are done on return, whoever else runs them too. */
  private void completeStages() {
    for (Runnable next; (next = completions.peek()) != null; completions.remove(next)) {
      next.run();
    }
  }

  /** Takes no more, and fails what is left after so long or at an interrupt. */
  void close(Duration patience) {
    drain(NANOSECONDS.convert(patience));
    completeStages();
  }

  private synchronized void drain(long nanos) {
    closed = true;
    notifyAll();
    long start = System.nanoTime();
    try {
      while (!parcels.isEmpty() && System.nanoTime() - start < nanos) {
        NANOSECONDS.timedWait(this, nanos - (System.nanoTime() - start));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    fail(
        parcels.size(),
        new QueueClosedException(
            "the sender was closed before the gateway answered; the letter may have been sent",
            lastFailure));
  }
}
