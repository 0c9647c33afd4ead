package org.splicesig.internal.verify;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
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
import org.splicesig.internal.run.AbstractQueue;
import org.splicesig.internal.run.RunOptions;
import org.splicesig.internal.verify.Shares.Asking;

/**
 * Shares a {@link VerifyEngine} between threads. Submitters hash before they take the lock, and put
 * their entries straight into the engine. So every arrival is known before the next force is
 * searched, and yet no arrival stands in line ahead of one.
 */
final class VerifyingQueue extends AbstractQueue implements VerifyQueue.Manual {
  private static final int MAX_GROUPS = 4096;

  /** How many entries of a list are hashed, and then added with one turn at the lock. */
  private static final int ADMITTED_AT_ONCE = 256;

  /** How many entries one step may settle without a root check. */
  private static final int FREE_FORCES = 1024;

  private final VerifyEngine engine;
  private final Outbox outbox;
  private final @Nullable KeyResolver resolver;
  private final Delivery delivery;

  private long submitted;
  private long refused;
  private long rootChecks;
  private long failedRootChecks;

  VerifyingQueue(
      RunOptions<?> options,
      VerifyEngine engine,
      Outbox outbox,
      @Nullable KeyResolver resolver,
      Consumer<Fork> onFork,
      Runnable onWake) {
    super(options, onWake);
    this.engine = engine;
    this.outbox = outbox;
    this.resolver = resolver;
    delivery =
        new Delivery(
            engine,
            outbox,
            onFork,
            new Delivery.Host(lock, this::isSound, this::wake, this::signalChange));
  }

  @Override
  public Pending submit(Signed signed, Group... groups) {
    return requireNonNull(accept(null, signed, groups, /* wait= */ true));
  }

  @Override
  public Pending submit(Submitter submitter, Signed signed, Group... groups) {
    return requireNonNull(accept(requireNonNull(submitter), signed, groups, /* wait= */ true));
  }

  @Override
  public Optional<Pending> trySubmit(Signed signed, Group... groups) {
    return Optional.ofNullable(accept(null, signed, groups, /* wait= */ false));
  }

  @Override
  public Optional<Pending> trySubmit(Submitter submitter, Signed signed, Group... groups) {
    return Optional.ofNullable(
        accept(requireNonNull(submitter), signed, groups, /* wait= */ false));
  }

  @Override
  public List<Pending> submitAll(List<? extends Signed> all, Group... groups) {
    return acceptAll(null, all, groups);
  }

  @Override
  public List<Pending> submitAll(Submitter submitter, List<? extends Signed> all, Group... groups) {
    return acceptAll(requireNonNull(submitter), all, groups);
  }

  private static List<Group> checked(Group[] groups) {
    if (groups.length > MAX_GROUPS) {
      throw new IllegalArgumentException(
          "a message has " + groups.length + " groups; the limit is " + MAX_GROUPS);
    }
    return List.of(groups);
  }

  private @Nullable Pending accept(
      @Nullable Submitter submitter, Signed signed, Group[] groups, boolean wait) {
    List<Group> into = checked(groups);
    Entry entry = new Entry(this, signed, into.size());
    return change(() -> admit(entry, submitter, into, wait)) ? entry : null;
  }

  private List<Pending> acceptAll(
      @Nullable Submitter submitter, List<? extends Signed> all, Group[] groups) {
    List<Group> into = checked(groups);
    List<Entry> entries = new ArrayList<>(all.size());
    Iterator<? extends Signed> arrivals = all.iterator();
    do {
      int from = entries.size();
      while (arrivals.hasNext() && entries.size() - from < ADMITTED_AT_ONCE) {
        entries.add(new Entry(this, arrivals.next(), into.size()));
      }
      change(
          () -> {
            checkOpen();
            for (int i = from; i < entries.size(); i++) {
              admit(entries.get(i), submitter, into, /* wait= */ true);
            }
            return entries;
          });
    } while (arrivals.hasNext());
    return Collections.unmodifiableList(entries);
  }

  /** Returns false if {@code entry} is refused. Has the lock, except while it waits. */
  private boolean admit(
      Entry entry, @Nullable Submitter submitter, List<Group> into, boolean wait) {
    checkOpen();
    long now = engine.arrivalTime(entry, clock);
    Asking asking = isOwnThread() ? Asking.FROM_CALLBACK : Asking.ONCE;
    if (!engine.makeRoom(entry, submitter, asking, now)) {
      wakeForForces();
      if (!wait) {
        refused += entry.count();
        return false;
      }
      now = awaitRoom(entry, submitter, asking == Asking.ONCE ? Asking.IN_LINE : asking);
    }
    submitted += entry.count();
    if (engine.add(entry, submitter, into, now)) {
      wake();
    }
    return true;
  }

  /** Returns the time at which {@code entry} has room. */
  private long awaitRoom(Entry entry, @Nullable Submitter submitter, Asking asking) {
    try {
      while (true) {
        checkOpen();
        long now = clock.getAsLong();
        Share line = entry.blockedAt;
        if (engine.makeRoom(entry, submitter, asking, now)) {
          return now;
        }
        if (line != null && line != entry.blockedAt) {
          signalChange();
        }
        wakeForForces();
        awaitRoom();
      }
    } finally {
      Shares.leaveLine(entry);
      signalChange();
    }
  }

  private void wakeForForces() {
    if (engine.hasForces()) {
      wake();
    }
  }

  @Override
  public CompletionStage<Verdict> force(Pending pending) {
    Entry entry = (Entry) pending;
    if (entry.queue != this) {
      throw new IllegalArgumentException("the message was submitted to another queue");
    }
    return change(
        () -> {
          if (!entry.isSettled()) {
            engine.force(entry);
            wake();
          }
          return entry.verdict();
        });
  }

  @Override
  public CompletionStage<Void> force(Group group) {
    requireNonNull(group);
    return force(() -> engine.force(group));
  }

  @Override
  public CompletionStage<Void> forceAll() {
    return force(engine::forceAll);
  }

  private CompletionStage<Void> force(Supplier<CompletableFuture<Void>> action) {
    return change(
        () -> {
          QueueClosedException cause = abandonment();
          if (cause != null) {
            return CompletableFuture.failedFuture(cause);
          }
          CompletableFuture<Void> done = action.get();
          if (!done.isDone()) {
            wake();
          }
          // A copy, so that one caller's cancel does not reach the others.
          return done.copy();
        });
  }

  @Override
  public Watch watch(Group group) {
    requireNonNull(group);
    return change(
        () -> {
          checkOpen();
          return new GroupWatch(engine.watch(group), force(group));
        });
  }

  private final class GroupWatch implements Watch {
    private final CompletionStage<Void> caughtUp;
    private @Nullable Backlog backlog;

    GroupWatch(Backlog backlog, CompletionStage<Void> caughtUp) {
      this.backlog = backlog;
      this.caughtUp = caughtUp;
    }

    @Override
    public CompletionStage<Void> caughtUp() {
      return caughtUp;
    }

    @Override
    public void close() {
      lock.lock();
      try {
        if (backlog != null) {
          backlog.unwatch();
          backlog = null;
        }
      } finally {
        lock.unlock();
      }
    }
  }

  @Override
  protected int step() {
    // Lookups go out before a check that may be slow. Every step also settles, or a stream of
    // unknown keys would starve the forces.
    int work = resolver == null ? 0 : startLookups();
    boolean startDelivery;
    lock.lock();
    try {
      work += settleDue(clock.getAsLong());
      startDelivery = delivery.isDue();
      if (startDelivery) {
        delivery.begin();
        work = Math.max(work, outbox.size());
      }
    } finally {
      lock.unlock();
    }
    if (startDelivery) {
      deliver(delivery::run);
    }
    return work;
  }

  private int startLookups() {
    List<KeyLookups.Lookup> lookups;
    lock.lock();
    try {
      long now = clock.getAsLong();
      lookups = engine.lookupsToStart(now);
      if (engine.endOverdueLookups(now)) {
        signalChange();
      }
    } finally {
      lock.unlock();
    }
    lookups.forEach(this::lookUp);
    return lookups.size();
  }

  /** Settles entries up to and with the first that needs a root check. Has the lock, mostly. */
  private int settleDue(long now) {
    long checksBefore = rootChecks;
    int forced = 0;
    while (forced < FREE_FORCES && rootChecks == checksBefore && isSound()) {
      Entry entry = engine.next(now);
      if (entry == null) {
        break;
      }
      forced++;
      Settler.Search search = engine.search(entry);
      if (search != null) {
        runChecks(entry, search);
      }
    }
    return forced;
  }

  private void runChecks(Entry entry, Settler.Search search) {
    for (RootCheck check = search.next(); check != null; check = search.next()) {
      boolean passed;
      try {
        passed = runUnlocked(check);
      } catch (Exception e) {
        if (!search.skip() && !entry.isSettled()) {
          engine.withdraw(entry, Verdicts.unusableKey(entry.proof(), e));
        }
        continue;
      }
      failedRootChecks += passed ? 0 : 1;
      search.checked(check, passed);
    }
  }

  private boolean runUnlocked(RootCheck check) {
    lock.unlock();
    try {
      return check.passes();
    } finally {
      lock.lock();
      rootChecks++;
    }
  }

  private void lookUp(KeyLookups.Lookup lookup) {
    ResolverCall.start(
        requireNonNull(resolver),
        lookup.name,
        answer ->
            change(
                () -> {
                  engine.resolved(lookup, answer, clock.getAsLong());
                  wake();
                  signalChange();
                  return answer;
                }),
        this::endOn);
  }

  @Override
  protected long untilDue(long now) {
    return delivery.isDue() ? 0 : engine.untilDue(now);
  }

  @Override
  protected boolean isDrained() {
    return engine.isEmpty() && delivery.isDone();
  }

  @Override
  protected void onClose() {
    var unused = engine.forceAll();
  }

  @Override
  protected Runnable onAbandon(QueueClosedException cause) {
    return delivery.abandon(cause, submitted);
  }

  @Override
  public VerifyStats stats() {
    lock.lock();
    try {
      return new VerifyCounts(
          submitted,
          refused,
          delivery.valid(),
          delivery.notValid(),
          rootChecks,
          failedRootChecks,
          outbox.forksFound(),
          abandonment() == null ? engine.heldBytes() : 0);
    } finally {
      lock.unlock();
    }
  }
}
