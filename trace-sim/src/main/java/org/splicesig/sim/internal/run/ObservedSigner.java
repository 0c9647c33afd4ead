package org.splicesig.sim.internal.run;

import static com.google.common.base.Preconditions.checkState;

import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.LongConsumer;
import org.HdrHistogram.Histogram;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SignStats;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SpliceHint;
import org.splicesig.sim.internal.cost.SeededRandom;
import org.splicesig.sim.internal.model.Post;

/** The observed server's signer, which takes whatever is waiting, signs it and repeats. */
public final class ObservedSigner {
  private final ServerSetup setup;
  private final ReplayClock clock;
  private final WaitRecorder ledger;
  private final SignQueue.Manual queue;
  private final Histogram batches = new Histogram(3);
  private long messageBytes;
  private long signatureBytes;

  public ObservedSigner(ServerSetup setup, ReplayClock clock, long durationNanos) {
    this.setup = setup;
    this.clock = clock;
    // However light the load, a message may wait for the batch before it and then for its own.
    ledger = new WaitRecorder(durationNanos, WaitRecorder.PATIENCE + 2 * setup.keyTurnNanos());
    SigningKey key = ChargedKey.signing(setup.ownKey(), clock, setup.charges().signRoot());
    SignQueue.Builder builder =
        setup
            .signer("observed.example", key, clock)
            .random(new SeededRandom(setup.scenario().seed()))
            .onBatch(batch -> batches.recordValue(batch.size()));
    Double quota = setup.maxRoots();
    queue = (quota == null ? builder : builder.maxRootsPerSecond(quota)).manual();
  }

  /** Signs the posts, telling {@code progress} the time of each. */
  public SigningResult play(Iterator<Post> posts, LongConsumer progress) {
    QueueDriver core = new QueueDriver(clock, queue);
    clock.start();
    while (posts.hasNext() && !(setup.stopsAtOverload() && ledger.overloaded())) {
      Post post = posts.next();
      core.runUntil(post.time());
      submit(post);
      progress.accept(post.time());
    }
    core.runOut();
    SignStats stats = queue.stats();
    checkState(stats.signed() == stats.submitted(), "the key failed");
    double messages = Math.max(1, stats.signed());
    return new SigningResult(
        stats.signed(),
        stats.batches(),
        new SigningResult.BatchSizes(
            (double) stats.signed() / Math.max(1, stats.batches()),
            batches.getValueAtPercentile(50),
            batches.getValueAtPercentile(99),
            batches.getMaxValue()),
        messageBytes / messages,
        signatureBytes / messages,
        ledger.close());
  }

  private void submit(Post post) {
    ledger.arrived(post.time());
    messageBytes += post.bytes();
    clock.spend(setup.charges().toSign(setup.mode(), post.bytes()));
    Message message = post.message();
    SpliceHint[] hints = post.hints().toArray(SpliceHint[]::new);
    // A submit that waits for room would sit out the key's quota in real time, on any clock.
    Optional<CompletionStage<SignedMessage>> accepted = queue.trySubmit(message, hints);
    while (accepted.isEmpty()) {
      clock.spend(queue.nanosUntilDue());
      queue.process();
      accepted = queue.trySubmit(message, hints);
    }
    accepted.get().thenAccept(signed -> onSigned(post, signed));
  }

  private void onSigned(Post post, SignedMessage signed) {
    signatureBytes += signed.signatureLength();
    ledger.done(post.time(), clock.now());
    ledger.timed(post.time(), clock.now());
  }
}
