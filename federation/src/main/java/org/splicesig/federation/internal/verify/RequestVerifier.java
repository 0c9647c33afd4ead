package org.splicesig.federation.internal.verify;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.splicesig.Fork;
import org.splicesig.Group;
import org.splicesig.Pending;
import org.splicesig.SignedMessage;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.VerifyQueue;
import org.splicesig.VerifyStats;
import org.splicesig.federation.internal.run.NodeThreads;
import org.splicesig.federation.model.FederationException;
import org.splicesig.splice.SplicedVerifier;

/**
 * Verifies the messages that a caller brings. All are submitted before any is forced, so a run of
 * spliced messages costs one root check.
 */
public final class RequestVerifier {
  private final VerifyQueue queue;

  public RequestVerifier(
      TrustedKeys keys, long maxBytes, Consumer<Fork> onFork, NodeThreads threads) {
    queue =
        SplicedVerifier.builder(keys)
            .maxBytes(maxBytes)
            .shareBytes(maxBytes)
            .onFork(onFork)
            .start();
    threads.watch(queue);
  }

  /** Gives a verdict for each, in order. It hashes them on the caller's thread. */
  public CompletionStage<List<Verdict>> verify(List<SignedMessage> messages) {
    Group group = Group.of(new Object());
    List<CompletableFuture<Verdict>> verdicts = new ArrayList<>(messages.size());
    for (SignedMessage message : messages) {
      Pending pending = queue.trySubmit(message, group).orElseThrow(RequestVerifier::full);
      verdicts.add(pending.verdict().toCompletableFuture());
    }
    return queue
        .force(group)
        .thenCompose(
            unused -> CompletableFuture.allOf(verdicts.toArray(CompletableFuture<?>[]::new)))
        .thenApply(unused -> verdicts.stream().map(CompletableFuture::join).toList());
  }

  private static FederationException full() {
    return new FederationException(FederationException.Reason.BUSY, "the verifying queue is full");
  }

  public VerifyStats stats() {
    return queue.stats();
  }

  /** Fails whatever is still waiting. */
  public void close() {
    queue.close(Duration.ZERO);
  }
}
