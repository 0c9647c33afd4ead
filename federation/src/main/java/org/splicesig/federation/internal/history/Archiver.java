package org.splicesig.federation.internal.history;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.splicesig.federation.internal.read.ConversationReader;
import org.splicesig.federation.internal.run.NodeThreads;
import org.splicesig.federation.internal.send.NodeSigner;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.LiveTrust;

/** Gets a conversation as wholly sealed as it can, and then starts its archive. No thread waits. */
public final class Archiver {
  private static final Duration POLL = Duration.ofMillis(50);

  /** How long a fresh seal's timestamp is worth waiting for, while the authority works. */
  private static final Duration STAMP_WAIT = Duration.ofSeconds(2);

  private final Store store;
  private final LiveTrust trust;
  private final NodeSigner signer;
  private final ConversationReader reader;
  private final Sealer sealer;
  private final SealAsker asker;
  private final Optional<Timestamper> timestamper;
  private final NodeThreads threads;
  private final LongSupplier nanos;

  public Archiver(
      Store store,
      LiveTrust trust,
      NodeSigner signer,
      ConversationReader reader,
      Sealer sealer,
      SealAsker asker,
      Optional<Timestamper> timestamper,
      NodeThreads threads,
      LongSupplier nanos) {
    this.store = store;
    this.trust = trust;
    this.signer = signer;
    this.reader = reader;
    this.sealer = sealer;
    this.asker = asker;
    this.timestamper = timestamper;
    this.threads = threads;
    this.nanos = nanos;
  }

  /** The origins that were asked for a seal, when the conversation had got to a position. */
  private record Asked(String conversation, long through, List<String> origins, long at) {}

  /** Gives the export once the seals that it has asked for have come, or the wait is over. */
  public CompletableFuture<ArchiveExport> start(
      String client, String conversation, BooleanSupplier givenUp, Histories.View view) {
    return threads.call(
        () ->
            threads
                .read(client, () -> ask(conversation))
                .thenCompose(asked -> await(client, asked, givenUp))
                .thenApplyAsync(
                    asked ->
                        new ArchiveExport(
                            store, trust.roster(), signer, conversation, asked.through, view),
                    threads.readers(client)));
  }

  private Asked ask(String conversation) {
    reader.catchUp(Selection.of(conversation));
    long through = store.histories().unsealed().through();
    List<String> origins = asker.askAll(conversation);
    sealer.sealNow(Optional.of(conversation));
    return new Asked(conversation, through, origins, nanos.getAsLong());
  }

  private CompletableFuture<Asked> await(String client, Asked asked, BooleanSupplier givenUp) {
    var done = new CompletableFuture<Asked>();
    poll(client, asked, givenUp, done);
    return done;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Each outcome goes to done.
  private void poll(
      String client, Asked asked, BooleanSupplier givenUp, CompletableFuture<Asked> done) {
    threads
        .read(client, () -> isWorthWaiting(asked, givenUp))
        .whenComplete(
            (waits, failure) -> {
              if (failure != null) {
                done.completeExceptionally(failure);
              } else if (waits) {
                CompletableFuture.delayedExecutor(
                        POLL.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(() -> poll(client, asked, givenUp, done));
              } else {
                done.complete(asked);
              }
            });
  }

  private boolean isWorthWaiting(Asked asked, BooleanSupplier givenUp) {
    Duration waited = Duration.ofNanos(nanos.getAsLong() - asked.at);
    Histories histories = store.histories();
    if (givenUp.getAsBoolean()) {
      return false;
    }
    return asked.origins.stream()
            .anyMatch(
                origin ->
                    histories.awaitsSeal(asked.conversation, origin, asked.through, trust.roster()))
        || (waited.compareTo(STAMP_WAIT) < 0
            && timestamper.filter(it -> it.failure().isEmpty()).isPresent()
            && histories.unstamped(Optional.of(asked.conversation)).isPresent());
  }
}
