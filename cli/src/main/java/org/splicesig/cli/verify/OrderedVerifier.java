package org.splicesig.cli.verify;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.Fork;
import org.splicesig.MessageJson;
import org.splicesig.Pending;
import org.splicesig.SignedMessage;
import org.splicesig.Verdict;
import org.splicesig.VerifyQueue;
import org.splicesig.VerifyStats;
import org.splicesig.splice.SplicedVerifier;

/**
 * Gives verdicts in the order of their lines, and as late as memory allows: the longer a message
 * waits, the more one root check settles. All work happens on the caller's thread.
 */
final class OrderedVerifier {
  /** About what a line costs beside its signature, or the reason why it is malformed. */
  private static final int LINE_BYTES = 1500;

  /** Takes the verdicts. */
  interface Sink {
    void accept(long line, Verdict verdict) throws IOException;
  }

  private record Waiting(
      long line,
      int bytes,
      boolean markedRevoked,
      @Nullable Pending pending,
      CompletableFuture<Verdict> verdict) {}

  private final KeysForRun trust;
  private final long maxBytes;
  private final Sink sink;
  private final VerifyQueue.Manual queue;
  private final ArrayDeque<Waiting> waiting = new ArrayDeque<>();

  /** The queue's own bound leaves out verdicts that only wait for an earlier line's. */
  private long waitingBytes;

  OrderedVerifier(KeysForRun trust, long maxBytes, Sink sink, Consumer<Fork> onFork) {
    this.trust = trust;
    this.maxBytes = maxBytes;
    this.sink = sink;
    queue =
        SplicedVerifier.builder(trust.keys())
            .onlyWhenForced()
            .maxBytes(maxBytes)
            .cacheBytes(Math.min(16 << 20, maxBytes / 8))
            .onFork(onFork)
            .manual();
  }

  void add(long line, MessageJson.Marked marked) throws IOException {
    SignedMessage signed = marked.signed();
    if (trust.wouldForget(signed.origin())) {
      settleAll();
    }
    trust.admit(signed.origin());
    Pending pending =
        queue.submit(
            SignedMessage.of(signed.origin(), signed.message().withoutBytes(), signed.signature()));
    int bytes = LINE_BYTES + signed.signatureLength();
    enqueue(
        new Waiting(
            line, bytes, marked.revoked(), pending, pending.verdict().toCompletableFuture()));
  }

  void addMalformed(long line, String reason) throws IOException {
    Verdict verdict = new Verdict.Malformed(reason);
    enqueue(new Waiting(line, LINE_BYTES, false, null, CompletableFuture.completedFuture(verdict)));
  }

  private void enqueue(Waiting entry) throws IOException {
    waiting.add(entry);
    waitingBytes += entry.bytes();
    while (!waiting.isEmpty()
        && (waitingBytes > maxBytes || waiting.element().verdict().isDone())) {
      settleOldest();
    }
  }

  /** Gives every verdict that is owed. */
  void settleAll() throws IOException {
    while (!waiting.isEmpty()) {
      settleOldest();
    }
  }

  private void settleOldest() throws IOException {
    Waiting oldest = waiting.remove();
    waitingBytes -= oldest.bytes();
    if (oldest.pending() != null && !oldest.verdict().isDone()) {
      var unused = queue.force(oldest.pending());
      while (!oldest.verdict().isDone()) {
        queue.process();
      }
    }
    sink.accept(oldest.line(), RevokedMark.apply(oldest.markedRevoked(), oldest.verdict().join()));
  }

  /** Returns the queue's counters, once it has told of every fork that it has found. */
  VerifyStats finish() throws IOException {
    settleAll();
    queue.close();
    return queue.stats();
  }
}
