package org.splicesig.sim.internal.run;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.splicesig.Group;
import org.splicesig.Pending;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.VerifyQueue;
import org.splicesig.VerifyStats;
import org.splicesig.VerifyingKey;
import org.splicesig.sim.Tuning;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.cost.ManualQueues;
import org.splicesig.sim.internal.model.PeerSigners;
import org.splicesig.sim.internal.model.VerifierEvent;
import org.splicesig.splice.SigningMode;

/** The observed server's verifier, and the application that forces what its users are to see. */
public final class ObservedVerifier {
  private static final long NOT_FORCED = -1;

  /** A message between its arrival and its verdict. */
  private static final class AwaitingVerdict {
    final long arrivedAt;
    final boolean forged;
    long forcedAt = NOT_FORCED;
    boolean settled;

    AwaitingVerdict(VerifierEvent.MessageArrival arrival) {
      arrivedAt = arrival.time();
      forged = arrival.forged();
    }
  }

  private final ServerSetup setup;
  private final ReplayClock clock;
  private final WaitRecorder ledger;
  private final VerifyQueue.Manual queue;

  /** For each room that has a member online, what ends that. */
  private final Long2ObjectMap<Runnable> attended = new Long2ObjectOpenHashMap<>();

  /** For each other room, the messages that a login would force, oldest first. */
  private final Long2ObjectMap<Queue<AwaitingVerdict>> unread = new Long2ObjectOpenHashMap<>();

  private long forgeries;
  private long wrongVerdicts;
  private long signatureBytes;

  public ObservedVerifier(ServerSetup setup, ReplayClock clock, long durationNanos) {
    this.setup = setup;
    this.clock = clock;
    ledger = new WaitRecorder(durationNanos, WaitRecorder.PATIENCE);
    Costs charges = setup.charges();
    VerifyingKey key =
        new ChargedKey(
            setup.peersKey().verifyingKey(), clock, charges.checkRoot(), charges.rejectRoot());
    TrustedKeys keys = TrustedKeys.empty();
    for (int signer = 0; signer < setup.scenario().federation().signers(); signer++) {
      keys.add(PeerSigners.origin(signer), key);
    }
    Tuning tuning = setup.scenario().tuning();
    VerifyQueue.Builder builder = ManualQueues.verifier(setup.mode(), keys).clock(clock::now);
    if (isLazy()) {
      builder.idleDelay(Duration.ofNanos(Costs.nanos(tuning.idleMillis())));
    }
    queue = (tuning.rootCache() ? builder : builder.cacheBytes(0)).manual();
  }

  private boolean isLazy() {
    return setup.mode() == SigningMode.SPLICED;
  }

  /** Takes the events, telling {@code progress} the time of each. */
  public VerifyingResult play(
      Iterator<VerifierEvent> events, LongSupplier lost, LongConsumer progress) {
    QueueDriver core = new QueueDriver(clock, queue);
    clock.start();
    while (events.hasNext() && !(setup.stopsAtOverload() && ledger.overloaded())) {
      VerifierEvent event = events.next();
      core.runUntil(event.time());
      if (event instanceof VerifierEvent.MessageArrival arrival) {
        receive(arrival);
      } else if (event instanceof VerifierEvent.Attendance attendance) {
        attend(attendance);
      }
      progress.accept(event.time());
    }
    ManualQueues.drain(queue);
    // Closing settles at once what would have waited for the idle delay.
    queue.close();
    VerifyStats stats = queue.stats();
    QueueTimings service = ledger.close();
    return new VerifyingResult(
        stats.submitted(),
        stats.valid(),
        service.latencyMs().count(),
        stats.rootChecks(),
        stats.failedRootChecks(),
        lost.getAsLong(),
        forgeries,
        wrongVerdicts,
        (double) signatureBytes / Math.max(1, stats.submitted()),
        service);
  }

  private void receive(VerifierEvent.MessageArrival arrival) {
    ledger.arrived(arrival.time());
    forgeries += arrival.forged() ? 1 : 0;
    signatureBytes += arrival.signed().signatureLength();
    clock.spend(setup.charges().toVerify(setup.mode(), arrival.bytes()));
    long room = arrival.room();
    AwaitingVerdict held = new AwaitingVerdict(arrival);
    Pending pending = queue.submit(arrival.signed(), group(room));
    boolean watches = setup.scenario().federation().loginForce();
    if (arrival.wanted() || attended.containsKey(room)) {
      held.forcedAt = arrival.time();
      if (arrival.wanted() || !watches) {
        queue.force(pending);
      }
    } else if (watches) {
      unread.computeIfAbsent(room, unused -> new ArrayDeque<AwaitingVerdict>(2)).add(held);
    }
    pending.verdict().thenAccept(verdict -> settle(held, room, verdict));
  }

  private static Group group(long room) {
    // A room is two small numbers, which Long.hashCode would fold onto each other.
    return Group.of(HashCommon.mix(room));
  }

  private void attend(VerifierEvent.Attendance change) {
    long room = change.room();
    if (!change.online()) {
      attended.remove(room).run();
    } else if (setup.scenario().federation().loginForce()) {
      Queue<AwaitingVerdict> backlog = unread.remove(room);
      if (backlog != null) {
        backlog.forEach(held -> held.forcedAt = change.time());
      }
      attended.put(room, queue.watch(group(room))::close);
    } else {
      attended.put(room, () -> {});
    }
  }

  private void settle(AwaitingVerdict held, long room, Verdict verdict) {
    long now = clock.now();
    wrongVerdicts += verdict.isValid() == held.forged ? 1 : 0;
    // An eager verifier owes a check for every message; a lazy one, only for what is forced.
    if (!isLazy()) {
      ledger.done(held.arrivedAt, now);
    } else if (held.forcedAt != NOT_FORCED) {
      ledger.done(held.forcedAt, now);
    }
    held.settled = true;
    if (held.forcedAt == NOT_FORCED) {
      forgetSettled(room);
    } else if (!held.forged) {
      // A forgery is felt only by the genuine messages that wait behind it.
      ledger.timed(held.forcedAt, now);
    }
  }

  private void forgetSettled(long room) {
    Queue<AwaitingVerdict> backlog = unread.get(room);
    while (backlog != null && backlog.element().settled) {
      backlog.remove();
      if (backlog.isEmpty()) {
        unread.remove(room);
        return;
      }
    }
  }
}
