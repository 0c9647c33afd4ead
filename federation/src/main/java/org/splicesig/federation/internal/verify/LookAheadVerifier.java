package org.splicesig.federation.internal.verify;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.splicesig.Bundle;
import org.splicesig.Fork;
import org.splicesig.Pending;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.VerifyQueue;
import org.splicesig.VerifyStats;
import org.splicesig.federation.internal.run.NodeThreads;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.splice.SplicedVerifier;

/**
 * Gives verdicts on stored pieces. Before it pays for a root check it looks ahead in the inbox for
 * the newest batch that is spliced to the piece's, since checking that one settles all between.
 *
 * <p>Safe for any thread. Origins are spread over a few verifiers, which work side by side. All of
 * one origin's messages meet in one, whoever carried them, so its forks are found.
 */
public final class LookAheadVerifier {
  private static final int VERIFIERS = 4;
  private static final int CACHE_BYTES = 8 << 20;
  private static final int NEAREST = 16;
  private static final int FARTHEST = 1024;

  /** How often in a row a piece is tried while its key gives no answer. */
  private static final int TRIES = 3;

  /**
   * How many batches ahead to look in one peer's inbox. For a reader it starts short and grows
   * fourfold with each check, so a first page costs the same whatever the backlog, and a thousand
   * batches still cost four checks.
   */
  static final class Reach {
    private int forReaders = NEAREST;
    private boolean readerWaits;
    private boolean misled;
    private long checks;

    void startRound(boolean forReader) {
      readerWaits = forReader;
      misled = false;
      checks = 0;
    }

    /** Returns the root checks of this round. */
    long checks() {
      return checks;
    }
  }

  private final Store store;
  private final List<VerifyQueue.Manual> verifiers;

  public LookAheadVerifier(
      Store store, TrustedKeys keys, Consumer<Fork> onFork, NodeThreads threads) {
    this.store = store;
    VerifyQueue.Builder builder =
        SplicedVerifier.builder(keys).onlyWhenForced().cacheBytes(CACHE_BYTES).onFork(onFork);
    verifiers = Stream.generate(builder::manual).limit(VERIFIERS).toList();
    verifiers.forEach(threads::watch);
  }

  Verdict verify(Bundle bundle, long arrival, Reach reach) {
    VerifyQueue.Manual verifier = verifierOf(bundle.origin());
    synchronized (verifier) {
      long before = verifier.stats().rootChecks();
      Verdict verdict;
      int tries = 0;
      do {
        verdict = attempt(verifier, bundle, arrival, reach);
      } while (++tries < TRIES && verdict instanceof Verdict.UnknownKey key && key.undecided());
      reach.checks += verifier.stats().rootChecks() - before;
      return verdict;
    }
  }

  private VerifyQueue.Manual verifierOf(String origin) {
    return verifiers.get(Math.floorMod(origin.hashCode(), VERIFIERS));
  }

  /**
   * Gives the verdicts on some bundles of one origin. Those that are spliced cost one root check.
   */
  List<Verdict> verifyAll(List<Bundle> bundles) {
    VerifyQueue.Manual verifier = verifierOf(bundles.get(0).origin());
    synchronized (verifier) {
      List<Pending> all = new ArrayList<>();
      for (Bundle bundle : bundles) {
        all.add(verifier.submit(bundle));
        drive(verifier);
      }
      for (Pending pending : Lists.reverse(all)) {
        verifier.force(pending);
        drive(verifier);
      }
      return all.stream().map(pending -> pending.verdict().toCompletableFuture().join()).toList();
    }
  }

  private Verdict attempt(VerifyQueue.Manual verifier, Bundle bundle, long arrival, Reach reach) {
    Pending pending = verifier.submit(bundle);
    drive(verifier);
    try {
      if (!reach.misled && pending.verdictNow().isEmpty()) {
        List<Bundle> chain =
            store.splicedAfter(arrival, reach.readerWaits ? reach.forReaders : FARTHEST);
        if (reach.readerWaits) {
          // It shrinks again when the backlog is gone.
          reach.forReaders = Ints.constrainToRange(4 * chain.size(), NEAREST, FARTHEST);
        }
        authenticate(verifier, chain);
        // A peer whose splices lead nowhere is not followed again in this round.
        reach.misled = !chain.isEmpty() && pending.verdictNow().isEmpty();
      }
    } finally {
      verifier.force(pending);
      drive(verifier);
    }
    return pending.verdict().toCompletableFuture().join();
  }

  /** Newest first, so that a chain which is not what it says is dropped after two checks. */
  private static void authenticate(VerifyQueue.Manual verifier, List<Bundle> chain) {
    long allowed = verifier.stats().rootChecks() + 1;
    for (Bundle link : Lists.reverse(chain)) {
      CompletionStage<Verdict> verdict = verifier.force(verifier.submit(link));
      drive(verifier);
      if (!verdict.toCompletableFuture().join().isValid()
          || verifier.stats().rootChecks() > allowed) {
        return;
      }
    }
  }

  private static void drive(VerifyQueue.Manual verifier) {
    while (verifier.process() > 0) {
      // Each step is one force, or the delivery of its verdicts.
    }
  }

  /** Returns one of the verifiers' counters, summed. */
  public long total(ToLongFunction<VerifyStats> counter) {
    return verifiers.stream().map(VerifyQueue::stats).mapToLong(counter).sum();
  }
}
