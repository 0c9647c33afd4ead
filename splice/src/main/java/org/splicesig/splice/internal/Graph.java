package org.splicesig.splice.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;
import org.splicesig.Fork;
import org.splicesig.Verdict;
import org.splicesig.VerifyingKey;
import org.splicesig.spi.ConsistencyProof;
import org.splicesig.spi.HeldMessage;
import org.splicesig.spi.Settler;
import org.splicesig.spi.TreeRoot;

/**
 * The dependency graph of the lazy verifier: commitments, and the splices between them.
 *
 * <p>Everything in it is unauthenticated but the commitments in the {@link RootCache}. It is sound
 * because an edge comes only from a proof that hashes, whole, to the newer root, and trust flows
 * only down edges from a root signature that passed. It is complete because a commitment is keyed
 * by its root, so that no forgery displaces another, and each {@link ForcedSearch} falls back on
 * the entry's own signature.
 *
 * <p>Edges lead to strictly smaller sizes, so there are no cycles.
 */
public final class Graph implements Settler {
  private static final Comparator<Commitment> OLDEST_FIRST =
      Comparator.comparingLong(commitment -> commitment.checkpoint.size());

  private final Results results;
  private final BinaryOperator<ConsistencyProof> joiner = ConsistencyProof.joiner();
  private final Map<TreeRoot, Commitment> commitments = new HashMap<>();
  private final NewerRootFinder finder = new NewerRootFinder();
  private final RootCache authenticated;

  /** Claims whose messages ended invalid. Their edges may be true, and their failure is known. */
  private final ArrayDeque<Claim> rejected = new ArrayDeque<>();

  private final long maxRejectedBytes;
  private long rejectedBytes;

  /** The last claim for each first byte of a root, so that interleaved senders each find theirs. */
  private final @Nullable Claim[] recent = new Claim[256];

  public Graph(Results results, long cacheBytes) {
    this.results = results;
    maxRejectedBytes = cacheBytes / 4;
    authenticated = new RootCache(cacheBytes - maxRejectedBytes);
  }

  @Override
  public void add(HeldMessage entry) {

    Claim last = recent[entry.rootByte()];
    if (last != null && last.covers(entry)) {
      last.add(entry);
      return;
    }
    Commitment commitment = commitment(entry.root());
    if (commitment.isAuthenticated()) {
      List<Commitment> reached = new ArrayList<>(0);
      for (int i = 0; i < entry.spliceCount(); i++) {
        follow(commitment, entry.splice(i), commitment(entry.olderRoot(i)), reached);
      }
      Verdict verdict = valid(entry, commitment);
      spread(reached);
      results.settle(entry, verdict);
      return;
    }
    Claim claim = new Claim(commitment, entry);
    commitment.claims.add(claim);
    for (int i = 0; i < entry.spliceCount(); i++) {
      Claim.Edge edge = new Claim.Edge(commitment, commitment(entry.olderRoot(i)), entry.splice(i));
      claim.edges.add(edge);
      edge.older.newer.add(edge);
      finder.edgeAdded();
    }
    claim.add(entry);
    recent[entry.rootByte()] = claim;
  }

  private Commitment commitment(TreeRoot checkpoint) {
    return commitments.computeIfAbsent(checkpoint, Commitment::new);
  }

  @Override
  public Search force(HeldMessage entry, VerifyingKey key) {
    Commitment own = Claim.of(entry).commitment;
    return new ForcedSearch(this, entry, key, finder.newestAbove(own, ForcedSearch.MAX_FAILURES));
  }

  /** Authenticates a checkpoint whose signature passed, and all that it leads to. */
  void accept(TreeRoot checkpoint, CachedRoot checked) {
    // Looked up afresh: arrivals during the check may have authenticated it, or even evicted it.
    Commitment commitment = commitment(checkpoint);
    if (!commitment.isAuthenticated()) {
      commitment.checked = checked;
      List<Commitment> reached = new ArrayList<>();
      reached.add(commitment);
      spread(reached);
    }
  }

  /** Authenticates {@code older} by a splice from an authenticated root, unless it already is. */
  private void follow(
      Commitment newer, ConsistencyProof splice, Commitment older, List<Commitment> reached) {
    if (!older.isAuthenticated()) {
      older.checked = newer.checked;
      older.bridge = newer.bridge == null ? splice : joiner.apply(splice, newer.bridge);
      reached.add(older);
    }
  }

  /**
   * Follows every edge below the newly authenticated {@code reached}, and settles all under them.
   */
  private void spread(List<Commitment> reached) {
    for (int i = 0; i < reached.size(); i++) {
      Commitment newer = reached.get(i);
      for (Claim claim = newer.claims.first(); claim != null; claim = claim.next()) {
        for (Claim.Edge edge : claim.edges) {
          follow(newer, edge.splice, edge.older, reached);
        }
      }
    }
    reached.sort(OLDEST_FIRST);
    for (Commitment commitment : reached) {
      Fork fork = authenticated.add(commitment);
      if (fork != null) {
        results.fork(fork);
      }
      settleUnder(commitment);
    }
    authenticated.trim(this::dropIfUnused);
  }

  private void settleUnder(Commitment commitment) {
    for (Claim claim = commitment.claims.first();
        claim != null;
        claim = commitment.claims.first()) {
      for (HeldMessage entry = claim.members.first();
          entry != null;
          entry = claim.members.first()) {
        claim.members.remove(entry);
        results.settle(entry, valid(entry, commitment));
      }
      release(claim);
    }
  }

  private static Verdict valid(HeldMessage entry, Commitment commitment) {
    return entry.valid(requireNonNull(commitment.checked).root, commitment.bridge);
  }

  /** Settles as invalid an entry whose own root signature has failed. */
  void reject(HeldMessage entry) {
    Claim claim = leave(entry);
    results.settle(entry, entry.invalid());
    if (claim.members.isEmpty()) {
      claim.commitment.claims.moveToFront(claim);
      rejected.add(claim);
      rejectedBytes += claim.weight;
      while (rejectedBytes > maxRejectedBytes) {
        Claim oldest = rejected.removeFirst();
        rejectedBytes -= oldest.weight;
        release(oldest);
      }
    }
  }

  @Override
  public void remove(HeldMessage entry) {
    Claim claim = leave(entry);
    if (claim.members.isEmpty()) {
      release(claim);
    }
  }

  private static Claim leave(HeldMessage entry) {
    Claim claim = Claim.of(entry);
    claim.members.remove(entry);
    return claim;
  }

  private void release(Claim claim) {
    if (claim.released) {
      return;
    }
    claim.released = true;
    if (recent[claim.rootByte] == claim) {
      recent[claim.rootByte] = null;
    }
    for (Claim.Edge edge : claim.edges) {
      edge.older.newer.remove(edge);
      dropIfUnused(edge.older);
    }
    claim.commitment.claims.remove(claim);
    claim.commitment.withdraw(claim.candidate);
    dropIfUnused(claim.commitment);
  }

  private void dropIfUnused(Commitment commitment) {
    if (commitment.isUnused()) {
      commitments.remove(commitment.checkpoint);
    }
  }
}
