package org.splicesig.sim.internal.gateway;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SignedBatch;
import org.splicesig.sim.Tuning;
import org.splicesig.sim.internal.cost.DigestKey;
import org.splicesig.sim.internal.cost.ManualQueues;
import org.splicesig.sim.internal.cost.SeededRandom;
import org.splicesig.sim.internal.run.ServerSetup;
import org.splicesig.splice.SigningMode;

/** A gateway's signer on the virtual clock: the library's own queue, and the turns of its key. */
final class ModelKey {
  /** The default of {@code key.check_seconds}. */
  private static final long CHECK_NANOS = SECONDS.toNanos(60);

  /**
   * A check is a leaf that the next splice must reach over. Past so many, that costs little more.
   */
  private static final int MAX_HASHED_CHECKS = 1024;

  private static final Outgoing FILLER = Outgoing.of(Message.of(new byte[0], "filler"));

  private final ServerSetup setup;
  private final SignQueue.Manual queue;
  private long readyAt;
  private long answeredAt;
  private long rootSignatures;
  private long checks;

  ModelKey(ServerSetup setup) {
    this.setup = setup;
    queue =
        setup
            .mode()
            .builder(GatewayModel.ORIGIN, DigestKey.of(setup.costs().rootSignatureBytes()))
            .checkRoots(false)
            .random(new SeededRandom(setup.scenario().seed()))
            .manual();
    if (setup.mode() == SigningMode.SPLICED) {
      // Proofs grow with the tree, and on an average day a gateway's is half full.
      run(Collections.nCopies(Tuning.LIBRARY.treeSize() / 2, FILLER));
    }
  }

  /** Signs what it is given at a time, and moves {@link #answeredAt} on. */
  SignedBatch sign(List<Outgoing> messages, long time) {
    idleUntil(time);
    long before = queue.stats().batches();
    SignedBatch signed = run(messages);
    call(queue.stats().batches() - before, time);
    return signed;
  }

  private void idleUntil(long time) {
    long period = Math.max(CHECK_NANOS + setup.costs().signRoot(), setup.keyTurnNanos());
    long due = Math.floorDiv(time - answeredAt + setup.costs().signRoot(), period);
    if (due > 0) {
      run(Collections.nCopies((int) Math.min(due, MAX_HASHED_CHECKS), FILLER));
      checks += due;
      rootSignatures += due - 1;
      call(1, answeredAt + due * period - setup.costs().signRoot());
    }
  }

  private void call(long times, long from) {
    long last = Math.max(from, readyAt) + (times - 1) * setup.keyTurnNanos();
    readyAt = last + setup.keyTurnNanos();
    answeredAt = last + setup.costs().signRoot();
    rootSignatures += times;
  }

  private SignedBatch run(List<Outgoing> messages) {
    CompletableFuture<SignedBatch> signed = queue.submitAll(messages).toCompletableFuture();
    ManualQueues.drain(queue);
    return signed.join();
  }

  /** Returns when the key gave its latest signature. */
  long answeredAt() {
    return answeredAt;
  }

  long rootSignatures() {
    return rootSignatures;
  }

  long checks() {
    return checks;
  }
}
