package org.splicesig.gateway.internal.federation;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.splicesig.Bundle;
import org.splicesig.Fork;
import org.splicesig.Pending;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.VerifyQueue;
import org.splicesig.VerifyStats;
import org.splicesig.gateway.internal.store.Database;
import org.splicesig.gateway.internal.store.Inbox;
import org.splicesig.splice.SplicedVerifier;

/**
 * Gives verdicts on stored pieces. Before it pays for a root check it looks ahead on the disk for
 * the newest batch that is spliced to the piece's, since checking that one settles all between. For
 * one thread at a time.
 *
 * <p>A reader's look starts short and grows fourfold with each check. So a first page costs the
 * same whatever the backlog, and a thousand batches still cost four checks.
 */
final class Examiner {
  private static final int FARTHEST = 1024;
  private static final int NEAREST = 16;

  private final Database database;
  private final VerifyQueue.Manual verifier;
  private final Map<String, Integer> reach = new HashMap<>();

  private long checksBeforeRound;
  private boolean misled;

  Examiner(Database database, TrustedKeys keys, Consumer<Fork> onFork) {
    this.database = database;
    verifier = SplicedVerifier.builder(keys).onlyWhenForced().onFork(onFork).manual();
  }

  void startRound() {
    checksBeforeRound = stats().rootChecks();
    misled = false;
  }

  long checksInRound() {
    return stats().rootChecks() - checksBeforeRound;
  }

  Verdict examine(String peer, Inbox.Waiting piece, Bundle bundle, boolean readerWaits) {
    Pending pending = verifier.submit(bundle);
    drive();
    try {
      if (!misled && !pending.verdict().toCompletableFuture().isDone()) {
        int limit = readerWaits ? reach.getOrDefault(peer, NEAREST) : FARTHEST;
        List<Bundle> chain = database.read(tables -> tables.inbox.chain(piece.arrival(), limit));
        if (readerWaits) {
          // It shrinks again when the backlog is gone.
          reach.put(peer, Ints.constrainToRange(4 * chain.size(), NEAREST, FARTHEST));
        }
        authenticate(chain);
        // A peer whose splices lead nowhere is not followed again in this round.
        misled = !chain.isEmpty() && !pending.verdict().toCompletableFuture().isDone();
      }
    } finally {
      verifier.force(pending);
      drive();
    }
    return pending.verdict().toCompletableFuture().join();
  }

  /** Newest first, so that a chain which is not what it says is dropped after two checks. */
  private void authenticate(List<Bundle> chain) {
    long allowed = verifier.stats().rootChecks() + 1;
    for (Bundle link : Lists.reverse(chain)) {
      CompletionStage<Verdict> verdict = verifier.force(verifier.submit(link));
      drive();
      if (!verdict.toCompletableFuture().join().isValid()
          || verifier.stats().rootChecks() > allowed) {
        return;
      }
    }
  }

  private void drive() {
    while (verifier.process() > 0) {
      // Each step is one force, or the delivery of its verdicts.
    }
  }

  VerifyStats stats() {
    return verifier.stats();
  }
}
