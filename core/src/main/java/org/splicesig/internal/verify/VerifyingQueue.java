package org.splicesig.internal.verify;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.splicesig.Fork;
import org.splicesig.Group;
import org.splicesig.KeyResolver;
import org.splicesig.Pending;
import org.splicesig.QueueClosedException;
import org.splicesig.Signed;
import org.splicesig.Submitter;
import org.splicesig.Verdict;
import org.splicesig.VerifyQueue;
import org.splicesig.VerifyStats;
import org.splicesig.Watch;
import org.splicesig.internal.format.TreeName;
import org.splicesig.internal.run.AbstractQueue;
import org.splicesig.internal.run.Callbacks;
import org.splicesig.internal.run.RunOptions;

/**
 * Does what a {@link VerifyState} must not do under the lock: hashing, root checks, lookups and
 * callbacks. Submitters hash first, and put their entries straight into the engine. So every
 * arrival is known before the next force is searched, and yet none stands in line ahead of one.
 */
final class VerifyingQueue extends AbstractQueue<VerifyState> implements VerifyQueue.Manual {
  private static final int MAX_GROUPS = 4096;

  /** How many entries of a list are hashed, and then added with one turn at the lock. */
  private static final int ADMITTED_AT_ONCE = 256;

  private final KeyRecheck recheck;
  private final @Nullable KeyResolver resolver;
  private final Consumer<Fork> onFork;
  private final BooleanSupplier fromCallback = this::isOwnThread;

  VerifyingQueue(
      RunOptions<?> options,
      VerifyState state,
      KeyRecheck recheck,
      @Nullable KeyResolver resolver,
      Consumer<Fork> onFork,
      Runnable onWake) {
    super(options, state, onWake);
    this.recheck = recheck;
    this.resolver = resolver;
    this.onFork = onFork;
  }

  @Override
  public Pending submit(Signed signed, Group... groups) {
    return submitOne(null, signed, checked(groups));
  }

  @Override
  public Pending submit(Submitter submitter, Signed signed, Group... groups) {
    return submitOne(requireNonNull(submitter), signed, checked(groups));
  }

  @Override
  public Optional<Pending> trySubmit(Signed signed, Group... groups) {
    return trySubmitOne(null, signed, checked(groups));
  }

  @Override
  public Optional<Pending> trySubmit(Submitter submitter, Signed signed, Group... groups) {
    return trySubmitOne(requireNonNull(submitter), signed, checked(groups));
  }

  @Override
  public List<Pending> submitAll(List<? extends Signed> all, Group... groups) {
    return submitMany(null, all, checked(groups));
  }

  @Override
  public List<Pending> submitAll(Submitter submitter, List<? extends Signed> all, Group... groups) {
    return submitMany(requireNonNull(submitter), all, checked(groups));
  }

  @Override
  public CompletionStage<Void> whenRoomFor(Signed signed, Group... groups) {
    return requestRoom(null, signed, checked(groups));
  }

  @Override
  public CompletionStage<Void> whenRoomFor(Submitter submitter, Signed signed, Group... groups) {
    return requestRoom(requireNonNull(submitter), signed, checked(groups));
  }

  private static List<Group> checked(Group[] groups) {
    if (groups.length > MAX_GROUPS) {
      throw new IllegalArgumentException(
          "a message has " + groups.length + " groups; the limit is " + MAX_GROUPS);
    }
    return List.of(groups);
  }

  private Pending submitOne(@Nullable Submitter from, Signed signed, List<Group> into) {
    Entry entry = Entry.of(this, signed, Entry.weighLabels(from, into));
    if (!accept(state -> state.offer(entry, from, into, fromCallback, /* isFinal= */ false))) {
      awaitAdmission((state, waiter) -> state.joinLine(entry, from, into, waiter));
    }
    return entry;
  }

  private Optional<Pending> trySubmitOne(
      @Nullable Submitter from, Signed signed, List<Group> into) {
    Entry entry = Entry.of(this, signed, Entry.weighLabels(from, into));
    return accept(state -> state.offer(entry, from, into, fromCallback, /* isFinal= */ true))
        ? Optional.of(entry)
        : Optional.empty();
  }

  private List<Pending> submitMany(
      @Nullable Submitter from, List<? extends Signed> all, List<Group> into) {
    long labelBytes = Entry.weighLabels(from, into);
    List<Entry> entries = new ArrayList<>(all.size());
    Iterator<? extends Signed> arrivals = all.iterator();
    int accepted = 0;
    do {
      while (arrivals.hasNext() && entries.size() - accepted < ADMITTED_AT_ONCE) {
        entries.add(Entry.of(this, arrivals.next(), labelBytes));
      }
      accepted = offerFrom(accepted, entries, from, into);
      if (accepted < entries.size()) {
        Entry entry = entries.get(accepted++);
        awaitAdmission((state, waiter) -> state.joinLine(entry, from, into, waiter));
      }
    } while (accepted < entries.size() || arrivals.hasNext());
    return Collections.unmodifiableList(entries);
  }

  /** Offers the entries from {@code start}, and returns the index of the first that has no room. */
  private int offerFrom(
      int start, List<Entry> entries, @Nullable Submitter from, List<Group> into) {
    return accept(
        state -> {
          int at = start;
          while (at < entries.size()
              && state.offer(entries.get(at), from, into, fromCallback, /* isFinal= */ false)) {
            at++;
          }
          return at;
        });
  }

  private CompletionStage<Void> requestRoom(
      @Nullable Submitter from, Signed signed, List<Group> into) {
    // The request keeps these two, and not the message, for which there is no room.
    Entry entry = Entry.of(this, signed, Entry.weighLabels(from, into));
    long weight = entry.weight;
    TreeName tree = entry.treeIfAny();
    return requestRoom(state -> state.hasRoom(weight, tree, from));
  }

  @Override
  public CompletionStage<Verdict> force(Pending pending) {
    Entry entry = (Entry) pending;
    if (entry.queue != this) {
      throw new IllegalArgumentException("the message was submitted to another queue");
    }
    change(state -> state.force(entry));
    return entry.verdict();
  }

  @Override
  public CompletionStage<Void> force(Group group) {
    requireNonNull(group);
    return forceMany(engine -> engine.force(group));
  }

  @Override
  public CompletionStage<Void> forceAll() {
    return forceMany(VerifyEngine::forceAll);
  }

  private CompletionStage<Void> forceMany(Function<VerifyEngine, CompletableFuture<Void>> force) {
    return change(
            state -> Optional.of(state.forceMany(force)), Optional.<CompletableFuture<Void>>empty())
        .orElseGet(() -> CompletableFuture.failedFuture(closedException()));
  }

  @Override
  public Watch watch(Group group) {
    requireNonNull(group);
    return accept(
        state ->
            new GroupWatch(state.watch(group), state.forceMany(engine -> engine.force(group))));
  }

  private final class GroupWatch implements Watch {
    private final AtomicReference<@Nullable Backlog> watched;
    private final CompletionStage<Void> caughtUp;

    GroupWatch(Backlog backlog, CompletionStage<Void> caughtUp) {
      watched = new AtomicReference<>(backlog);
      this.caughtUp = caughtUp;
    }

    @Override
    public CompletionStage<Void> caughtUp() {
      return caughtUp;
    }

    @Override
    public void close() {
      change(state -> Optional.ofNullable(watched.getAndSet(null)).ifPresent(Backlog::unwatch));
    }
  }

  @Override
  protected int work() {
    // Lookups go out before a check that may be slow. Every step also settles, or a stream of
    // unknown keys would starve the forces.
    int work = (resolver == null ? 0 : startLookups(resolver)) + settle();
    int results = change(VerifyState::beginDelivery, 0);
    if (results > 0) {
      callbacks.run(this::deliver);
    }
    return Math.max(work, results);
  }

  private int startLookups(KeyResolver resolver) {
    List<KeyLookups.Lookup> lookups = change(VerifyState::lookupsToStart, List.of());
    for (KeyLookups.Lookup lookup : lookups) {
      ResolverCall.start(
          resolver,
          lookup.name,
          answer -> change(state -> state.resolved(lookup, answer)),
          this::fail);
    }
    return lookups.size();
  }

  private int settle() {
    SettlingRound round = new SettlingRound();
    Optional<RootCheck> check = nextCheck(state -> state.begin(round));
    while (check.isPresent()) {
      check = nextCheck(make(check.get(), round));
    }
    return round.entries();
  }

  private Optional<RootCheck> nextCheck(Function<VerifyState, Optional<RootCheck>> action) {
    return change(action, Optional.empty());
  }

  /** Makes a root check, and returns the change that takes its result. */
  private static Function<VerifyState, Optional<RootCheck>> make(
      RootCheck check, SettlingRound round) {
    try {
      boolean passed = check.passes();
      return state -> state.checked(round, check, passed);
    } catch (Exception e) {
      return state -> state.skipped(round, e);
    }
  }

  /** Delivers what has been settled, a parcel at a time. What comes meanwhile is a later step's. */
  private void deliver() {
    int left = change(VerifyState::undeliveredEntries, 0);
    change(VerifyState::takeForks, List.<Fork>of()).forEach(fork -> Callbacks.tell(onFork, fork));
    while (left > 0) {
      int most = left;
      List<Entry> parcel = change(state -> state.release(most), List.of());
      if (parcel.isEmpty()) {
        return;
      }
      left -= parcel.size();
      parcel.forEach(this::complete);
      List<CompletableFuture<Void>> forces = change(VerifyState::retire, List.of());
      forces.forEach(force -> force.complete(null));
    }
    change(VerifyState::endDelivery);
  }

  private void complete(Entry entry) {
    Verdict verdict = recheck.confirm(entry);
    if (entry.outcome instanceof ValidVerdict && !verdict.isValid()) {
      counters(state -> state.recountAsNotValid(entry));
    }
    entry.result.complete(verdict);
  }

  @Override
  protected long untilDue(VerifyState state, long now) {
    return state.untilDue(now);
  }

  @Override
  protected Runnable abandon(VerifyState state, QueueClosedException cause) {
    VerifyState.Owed owed = state.abandon();
    return () -> {
      for (Entry entry : owed.counted()) {
        if (entry.result.completeExceptionally(cause)) {
          counters(locked -> locked.recountAsNotValid(entry));
        }
      }
      owed.all().forEach(result -> result.completeExceptionally(cause));
    };
  }

  @Override
  public VerifyStats stats() {
    return counters(VerifyState::stats);
  }
}
