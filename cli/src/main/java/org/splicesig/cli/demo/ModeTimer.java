package org.splicesig.cli.demo;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.splicesig.Bundle;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.Signed;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.Verifier;
import org.splicesig.VerifyQueue;
import org.splicesig.VerifyStats;
import org.splicesig.splice.SigningMode;
import org.splicesig.splice.SplicedVerifier;

/**
 * Measures one way of signing, on the calling thread: from message bytes to signature bytes, and
 * from those bytes to verdicts. Each round has a new signer and a new verifier, so that nothing is
 * cached from the one before.
 */
record ModeTimer(SigningKey key, SigningMode mode, boolean bundled) {
  private static final String ORIGIN = "demo.example";

  /** The signature of the next {@code count} messages, as it would be sent. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Sent(int count, byte[] signature) {}

  /** Runs rounds for about {@code nanos}, and at least one. */
  ModeTimes run(Sample sample, long nanos, LongSupplier clock) {
    long end = clock.getAsLong() + nanos;
    ModeTimes tally = round(sample, nanos, clock);
    while (!tally.cutShort() && clock.getAsLong() - end < 0) {
      tally = tally.plus(round(sample, nanos, clock));
    }
    return tally;
  }

  private ModeTimes round(Sample sample, long nanos, LongSupplier clock) {
    boolean simple = mode == SigningMode.SIMPLE;
    List<Sent> sent = new ArrayList<>();
    int count = 0;
    try (SignQueue.Manual signer = mode.builder(ORIGIN, key).manual();
        VerifyQueue.Manual verifier =
            SplicedVerifier.builder(trusted()).onlyWhenForced().maxBytes(Long.MAX_VALUE).manual()) {
      long start = clock.getAsLong();
      // A root signature for each message could take minutes, so those stop at half time.
      do {
        int to = Math.min(sample.roundSize(), count + (simple ? 1 : sample.batchSize()));
        sign(signer, sample, count, to, sent);
        count = to;
      } while (count < sample.roundSize() && !(simple && clock.getAsLong() - start > nanos / 2));
      long signedAt = clock.getAsLong();
      VerifyStats verified = verify(verifier, sample, sent);
      long verifiedAt = clock.getAsLong();
      return new ModeTimes(
          count,
          verified.valid(),
          signedAt - start,
          verifiedAt - signedAt,
          signer.stats().batches(),
          verified.rootChecks(),
          sent.stream().mapToLong(one -> one.signature().length).sum(),
          count < sample.roundSize());
    }
  }

  private void sign(SignQueue.Manual signer, Sample sample, int from, int to, List<Sent> sent) {
    List<Outgoing> messages = new ArrayList<>(to - from);
    for (int i = from; i < to; i++) {
      messages.add(new Outgoing(Message.of(sample.message(i)), List.of()));
    }
    CompletableFuture<SignedBatch> batch = signer.submitAll(messages).toCompletableFuture();
    while (!batch.isDone()) {
      signer.process();
    }
    for (Signed signed : bundled ? batch.join().bundles() : batch.join().split()) {
      sent.add(new Sent(signed.messages().size(), signed.signature()));
    }
  }

  private VerifyStats verify(VerifyQueue.Manual verifier, Sample sample, List<Sent> sent) {
    int next = 0;
    for (Sent one : sent) {
      List<Message> messages = new ArrayList<>(one.count());
      while (messages.size() < one.count()) {
        messages.add(Message.of(sample.message(next++)));
      }
      verifier.submit(
          bundled
              ? Bundle.of(ORIGIN, messages, one.signature())
              : SignedMessage.of(ORIGIN, messages.get(0), one.signature()));
    }
    CompletableFuture<Void> settled = verifier.forceAll().toCompletableFuture();
    while (!settled.isDone()) {
      verifier.process();
    }
    return verifier.stats();
  }

  /** Signs a batch that starts at {@code index}, and judges {@code claimed} in its first place. */
  Verdict verdictOn(byte[] claimed, Sample sample, int index) {
    List<Sent> sent = new ArrayList<>();
    try (SignQueue.Manual signer = mode.builder(ORIGIN, key).manual()) {
      sign(signer, sample, index, index + sample.batchSize(), sent);
    }
    return Verifier.of(trusted())
        .verify(SignedMessage.of(ORIGIN, Message.of(claimed), sent.get(0).signature()));
  }

  private TrustedKeys trusted() {
    return TrustedKeys.of(ORIGIN, key.verifyingKey());
  }
}
