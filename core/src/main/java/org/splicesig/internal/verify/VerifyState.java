package org.splicesig.internal.verify;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.Fork;
import org.splicesig.Group;
import org.splicesig.Submitter;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyStats;
import org.splicesig.internal.format.TreeName;
import org.splicesig.internal.run.QueueState;
import org.splicesig.internal.run.Waiter;
import org.splicesig.spi.Settler;

/** A verifying queue's engine, the lines before it, the results after it, and its counters. */
final class VerifyState extends QueueState {
  /** What a queue that gives up still owes. The entries were counted as their verdicts stood. */
  record Owed(List<Entry> counted, List<CompletableFuture<?>> all) {}

  private final Outbox outbox = new Outbox();
  private final VerifyEngine engine;
  private final WaitingLines lines;
  private final LongSupplier clock;

  /** Whether a delivery has begun and not ended. There is one at a time. */
  private boolean delivering;

  /** The entries, and then the forces, whose callbacks that delivery is running. */
  private List<Entry> released = List.of();

  private List<CompletableFuture<Void>> finished = List.of();

  private long submitted;
  private long refused;
  private long valid;
  private long notValid;
  private long rootChecks;
  private long failedRootChecks;
  private boolean abandoned;

  VerifyState(
      TrustedKeys keys, VerifyEngine.Policy policy, Settler.Factory settlers, LongSupplier clock) {
    this.clock = clock;
    engine = new VerifyEngine(keys, policy, settlers, outbox);
    lines = new WaitingLines(engine, this::admit);
  }

  // Arrivals.

  /**
   * Accepts an entry if it fits, and returns whether it did.
   *
   * @param isFinal whether to count it as refused if it does not fit
   */
  boolean offer(
      Entry entry,
      @Nullable Submitter submitter,
      List<Group> groups,
      BooleanSupplier mayOvertake,
      boolean isFinal) {
    long now = engine.arrivalTime(entry, clock);
    if (lines.hasRoom(entry.weight, entry.treeIfAny(), submitter, mayOvertake, now)) {
      add(entry, submitter, groups, now);
      return true;
    }
    refused += isFinal ? entry.count() : 0;
    requestStepForForces();
    return false;
  }

  /** Returns whether {@link #offer} would accept such an entry from any thread. */
  boolean hasRoom(long weight, @Nullable TreeName tree, @Nullable Submitter submitter) {
    boolean hasRoom = lines.hasRoom(weight, tree, submitter, () -> false, clock.getAsLong());
    requestStepForForces();
    return hasRoom;
  }

  /** Puts an entry in line, and returns what takes it out again. */
  Runnable joinLine(Entry entry, @Nullable Submitter submitter, List<Group> groups, Waiter waiter) {
    var blocked = new WaitingLines.Blocked(entry, submitter, groups, waiter);
    lines.join(blocked, clock.getAsLong());
    requestStepForForces();
    return () -> {
      lines.leave(blocked);
      offerRoom();
    };
  }

  @Override
  protected void admitWaiters() {
    if (!lines.isEmpty()) {
      lines.advance(clock.getAsLong());
      requestStepForForces();
    }
  }

  private void admit(WaitingLines.Blocked blocked, long now) {
    add(blocked.entry, blocked.submitter, blocked.groups, now);
    blocked.waiter.admit();
  }

  private void add(Entry entry, @Nullable Submitter submitter, List<Group> groups, long now) {
    submitted += entry.count();
    if (engine.add(entry, submitter, groups, now)) {
      requestStep();
    }
  }

  /** A test for room forces the oldest entry under a bound that it meets. */
  private void requestStepForForces() {
    if (engine.hasForces()) {
      requestStep();
    }
  }

  // Forces.

  void force(Entry entry) {
    if (!entry.isSettled()) {
      engine.force(entry);
      requestStep();
    }
  }

  /** Makes a force, and returns a stage of the caller's own, whose cancel reaches no other. */
  CompletableFuture<Void> forceMany(Function<VerifyEngine, CompletableFuture<Void>> force) {
    CompletableFuture<Void> done = force.apply(engine);
    if (!done.isDone()) {
      requestStep();
    }
    return done.copy();
  }

  Backlog watch(Group group) {
    return engine.watch(group);
  }

  @Override
  protected void finishAll() {
    var unused = engine.forceAll();
  }

  // Lookups.

  /** Ends the lookups that are overdue, and returns those for which to call the resolver. */
  List<KeyLookups.Lookup> lookupsToStart() {
    long now = clock.getAsLong();
    List<KeyLookups.Lookup> lookups = engine.lookupsToStart(now);
    if (engine.endOverdueLookups(now)) {
      lookupEnded();
    }
    return lookups;
  }

  void resolved(KeyLookups.Lookup lookup, ResolverCall.Answer answer) {
    engine.resolved(lookup, answer, clock.getAsLong());
    lookupEnded();
  }

  private void lookupEnded() {
    lines.lookupEnded();
    offerRoom();
    requestStep();
  }

  // Settling.

  Optional<RootCheck> begin(SettlingRound round) {
    return round.begin(engine, clock.getAsLong());
  }

  Optional<RootCheck> checked(SettlingRound round, RootCheck check, boolean passed) {
    rootChecks++;
    failedRootChecks += passed ? 0 : 1;
    return round.checked(check, passed);
  }

  Optional<RootCheck> skipped(SettlingRound round, Exception thrown) {
    rootChecks++;
    return round.skipped(engine, thrown);
  }

  long untilDue(long now) {
    return !delivering && !outbox.isEmpty() ? 0 : engine.untilDue(now);
  }

  // Delivery.

  /** Begins a delivery if one is due, and returns how many results await it, or else 0. */
  int beginDelivery() {
    int results = delivering ? 0 : outbox.size();
    delivering |= results > 0;
    return results;
  }

  List<Fork> takeForks() {
    return outbox.takeForks();
  }

  int undeliveredEntries() {
    return outbox.entryCount();
  }

  /** Counts up to {@code most} entries and frees their room, before their callbacks run. */
  List<Entry> release(int most) {
    released = outbox.takeEntries(most);
    for (Entry entry : released) {
      entry.countedValid = entry.outcome instanceof ValidVerdict;
      if (entry.countedValid) {
        valid += entry.count();
      } else {
        notValid += entry.count();
      }
    }
    offerRoom();
    return released;
  }

  /** Corrects the count of a released entry that does not end valid; returns whether it had to. */
  boolean recountAsNotValid(Entry entry) {
    boolean wasValid = entry.countedValid;
    if (wasValid) {
      entry.countedValid = false;
      valid -= entry.count();
      notValid += entry.count();
    }
    return wasValid;
  }

  /** Forgets the released entries, and returns the forces that have thereby finished. */
  List<CompletableFuture<Void>> retire() {
    finished = new ArrayList<>();
    engine.retire(released, finished);
    released = List.of();
    return finished;
  }

  void endDelivery() {
    delivering = false;
    finished = List.of();
    if (!outbox.isEmpty()) {
      requestStep();
    }
  }

  @Override
  protected boolean isEmpty() {
    return engine.isEmpty() && !delivering && outbox.isEmpty();
  }

  /** Counts all that has no verdict as not valid. */
  Owed abandon() {
    abandoned = true;
    notValid = submitted - valid;
    List<CompletableFuture<?>> all = engine.owed();
    all.addAll(finished);
    return new Owed(released, all);
  }

  VerifyStats stats() {
    return new VerifyCounts(
        submitted,
        refused,
        valid,
        notValid,
        rootChecks,
        failedRootChecks,
        outbox.forksFound(),
        abandoned ? 0 : engine.whole().heldBytes);
  }
}
