package org.splicesig.federation.internal.history;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import org.splicesig.KeyId;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.federation.internal.send.NodeSigner;
import org.splicesig.federation.internal.send.SendQueue;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.history.Seal;

/**
 * Signs this node's seals and erasures. A round plans the blocks, signs their seals as one batch,
 * and then stores them, so a crash at any point only leaves work for the next round. Its methods
 * block.
 */
public final class Sealer {
  /**
   * After so many messages, conversations that have a whole block of them are sealed early, so that
   * no round is long. The others wait, as a block that is not full is signed again with each seal.
   */
  private static final int BUSY_MESSAGES = 32_768;

  /**
   * The same while clients share the node, since each waits for the seals that are being stored.
   */
  private static final int SHARED_MESSAGES = 2048;

  /** Sends wait while a round's leaves are hashed, and while each so many blocks are stored. */
  private static final int MAX_ROUND_LEAVES = 1 << 18;

  private static final int BLOCKS_AT_ONCE = 32;

  /** Twice what the signing queue counts for a leaf of a block. */
  private static final int LEAF_BYTES = 320;

  private static final int MAX_REQUESTS = 4096;

  private final Histories histories;
  private final LiveTrust trust;
  private final NodeSigner signer;
  private final SendQueue sends;
  private final InstantSource clock;
  private final Duration sealAfter;
  private final int roundLeaves;

  /** Conversations to seal soon, each with the position up to which. */
  private final Map<String, Long> requested = new ConcurrentHashMap<>();

  private final LongAdder prompts = new LongAdder();
  private final LongAdder seals = new LongAdder();
  private final ReentrantLock turn = new ReentrantLock(/* fair= */ true);
  private volatile boolean suspectsRestore;

  @GuardedBy("turn")
  private KeyId key;

  /** Whether the store is known to have that key as the one that seals. */
  @GuardedBy("turn")
  private boolean isKeyStored;

  @GuardedBy("turn")
  private boolean hasResealedHeads;

  /** Whether what it remembers of the store may no longer be so. */
  private final AtomicBoolean isStale = new AtomicBoolean();

  /** The round that is under way seals the news up to this position; 0 between rounds. */
  @GuardedBy("turn")
  private long roundThrough;

  public Sealer(
      Histories histories,
      LiveTrust trust,
      NodeSigner signer,
      SendQueue sends,
      InstantSource clock,
      Duration sealAfter,
      long queueBytes) {
    this.histories = histories;
    this.trust = trust;
    this.signer = signer;
    this.sends = sends;
    this.clock = clock;
    this.sealAfter = sealAfter;
    key = signer.key().id();
    roundLeaves = (int) Math.min(MAX_ROUND_LEAVES, queueBytes / LEAF_BYTES);
  }

  /**
   * Does a part of what is due, and returns whether more should follow at once.
   *
   * @param owned the store under this process's lease on the rounds. Without it, this seals only
   *     what has been asked of it
   */
  public boolean step(Optional<Histories> owned) {
    sends
        .sent()
        .takeBusiest(sends.isShared() ? SHARED_MESSAGES : BUSY_MESSAGES, Seal.BLOCK_LEAVES)
        .forEach(this::request);
    if (signer.failure().isPresent()
        || (owned.isEmpty() && requested.isEmpty() && !suspectsRestore)) {
      return false;
    }
    turn.lock();
    try {
      if (isStale.getAndSet(false)) {
        isKeyStored = false;
        hasResealedHeads = false;
      }
      if (histories.prepare(trust.roster())) {
        return true;
      }
      followKey();
      if (suspectsRestore && !hasResealedHeads) {
        histories.resealHeads(trust.roster());
        hasResealedHeads = true;
      }
      suspectsRestore = false;
      Instant now = clock.instant(); // First, so that a round takes all the news up to then.
      Histories.Backlog backlog = histories.unsealed();
      sealRequested();
      if (owned.isEmpty()) {
        return false;
      }
      boolean told = tellErasures(owned.get());
      if (roundThrough == 0 && isDue(backlog, now)) {
        startRound(backlog);
      }
      if (roundThrough > 0
          && !seal(
              owned.get(),
              histories.plan(Optional.empty(), roundThrough, roundLeaves, trust.roster()))) {
        roundThrough = 0;
      }
      return told || roundThrough > 0;
    } finally {
      turn.unlock();
    }
  }

  @GuardedBy("turn")
  private boolean isDue(Histories.Backlog backlog, Instant now) {
    // Either way, so that a clock which steps back puts nothing off.
    return backlog.hasDueBlocks()
        || backlog
            .since()
            .filter(since -> Duration.between(since, now).abs().compareTo(sealAfter) >= 0)
            .isPresent();
  }

  @GuardedBy("turn")
  private void startRound(Histories.Backlog backlog) {
    roundThrough = backlog.through();
    sends.sent().clear();
  }

  @GuardedBy("turn")
  private void followKey() {
    KeyId signing = signer.key().id();
    boolean hasChanged = !signing.equals(key);
    if (hasChanged) {
      // Holders refuse what the old key signed once the new one has sealed without it.
      sends.awaitStored();
    }
    if (hasChanged || !isKeyStored) {
      // The store sees no change if the key has rotated before the first step.
      if (histories.sealWith(signing, trust.roster()) || hasChanged) {
        startRound(histories.unsealed());
      }
      key = signing;
      isKeyStored = true;
    }
  }

  @GuardedBy("turn")
  private void sealRequested() {
    if (requested.isEmpty()) {
      return;
    }
    Map<String, Long> taken = new HashMap<>();
    for (String name : Set.copyOf(requested.keySet())) {
      taken.put(name, requireNonNull(requested.remove(name)));
    }
    // Only now, so that each request covers all that was stored before it was made.
    long through = histories.unsealed().through();
    List<Histories.Plan> plans = new ArrayList<>();
    Map<String, Long> begun = new HashMap<>();
    // Fewer than in a round, since these come with heavy traffic, which needs the memory.
    int atOnce = Math.min(roundLeaves, 2 * BUSY_MESSAGES);
    long leaves = 0;
    for (Map.Entry<String, Long> each : taken.entrySet()) {
      String conversation = each.getKey();
      long until = Math.min(through, each.getValue());
      if (leaves >= atOnce) {
        requested.putIfAbsent(conversation, until);
        continue;
      }
      for (Histories.Plan plan :
          histories.plan(Optional.of(conversation), until, atOnce, trust.roster())) {
        plans.add(plan);
        begun.put(conversation, until);
        leaves += plan.blocks().stream().mapToLong(it -> it.block().leaves().size()).sum();
      }
    }
    seal(histories, plans);
    // Each may have more than one round takes. What has come since is not chased.
    begun.forEach(requested::putIfAbsent);
    prompts.add(begun.size());
  }

  /** Has a conversation's news sealed soon. It never blocks. */
  public void request(String conversation) {
    if (requested.size() < MAX_REQUESTS) {
      requested.put(conversation, Long.MAX_VALUE);
      prompts.increment();
    }
  }

  /**
   * Has each sequence's end sealed again, once, so that holders see if this store has gone back.
   */
  public void suspectRestore() {
    suspectsRestore = true;
    prompts.increment();
  }

  /** Returns how often it has been given work that the store does not show. */
  public long prompts() {
    return prompts.sum();
  }

  /** Has it take nothing about the store for granted, as after a start. It never blocks. */
  public void startOver(boolean wasRestored) {
    isStale.set(true);
    if (wasRestored) {
      suspectRestore();
    }
  }

  /**
   * Seals all the news so far, of one conversation or of all, and returns once that is on the disk.
   */
  public void sealNow(Optional<String> conversation) {
    long through = histories.unsealed().through();
    for (boolean more = true; more; ) {
      turn.lock();
      try {
        more = histories.prepare(trust.roster());
        if (!more) {
          followKey();
          more =
              seal(histories, histories.plan(conversation, through, roundLeaves, trust.roster()));
        }
      } finally {
        turn.unlock();
      }
    }
  }

  /** Signs and stores the plans, and returns whether there were any. */
  @GuardedBy("turn")
  private boolean seal(Histories into, List<Histories.Plan> plans) {
    List<Outgoing> unsigned = new ArrayList<>();
    plans.forEach(
        plan ->
            plan.blocks().forEach(each -> unsigned.add(each.seal().toSign(each.block().hashes()))));
    List<SignedMessage> signed = sign(unsigned).orElse(null);
    for (int from = 0, to = 0, first = 0; signed != null && from < plans.size(); from = to) {
      int last = first;
      while (to < plans.size() && last - first < BLOCKS_AT_ONCE) {
        last += plans.get(to++).blocks().size();
      }
      into.keep(plans.subList(from, to), List.copyOf(signed.subList(first, last)), trust.roster());
      seals.add(last - first);
      first = last;
    }
    return !plans.isEmpty();
  }

  @GuardedBy("turn")
  private boolean tellErasures(Histories into) {
    Roster roster = trust.roster();
    List<Histories.Untold> untold = histories.untold(roster);
    if (!untold.isEmpty()) {
      sign(Lists.transform(untold, each -> Outgoing.of(each.erasure().toMessage())))
          .ifPresent(signed -> into.tell(untold, signed, roster));
    }
    return !untold.isEmpty();
  }

  /**
   * Gives nothing if the key has changed meanwhile, since all must then start again with that one.
   */
  @GuardedBy("turn")
  private Optional<List<SignedMessage>> sign(List<Outgoing> messages) {
    List<SignedMessage> signed =
        messages.isEmpty() ? List.of() : signer.signAndWait(messages).split();
    return signer.key().id().equals(key) ? Optional.of(signed) : Optional.empty();
  }

  /** Returns how many seals it has made since the start. */
  public long seals() {
    return seals.sum();
  }
}
