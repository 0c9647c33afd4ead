package org.splicesig.splice.internal;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.splicesig.spi.Chain;
import org.splicesig.spi.ConsistencyProof;
import org.splicesig.spi.TreeRoot;

/**
 * A node of the graph: one root at one size of one tree, genuine or not. One that only a splice has
 * named so far is prospective: it has edges from newer commitments, and no claims.
 */
final class Commitment {
  /** A root signature offered for this commitment, shared by the claims that came with it. */
  static final class Candidate {
    final byte[] signature;
    int claims;
    boolean failed;

    private Candidate(byte[] signature) {
      this.signature = signature;
    }
  }

  final TreeRoot checkpoint;

  /** The proofs that lead to this root, rejected ones first. None once it is authenticated. */
  final Chain<Claim> claims = new Chain<>();

  /** The splices that yield this root. */
  final Chain<Claim.Edge> newer = new Chain<>();

  /** The checked checkpoint that authenticates this root; null while none does. */
  @Nullable CachedRoot checked;

  /** Leads from this root to the checked one; null if they are one. */
  @Nullable ConsistencyProof bridge;

  /** The last search that came here. */
  long visitedBy;

  // Sorted maps, since hashing a post-quantum signature would cost more than the rest of a message.
  private @Nullable TreeMap<byte[], Candidate> untried;
  private @Nullable TreeMap<byte[], Candidate> failed;

  Commitment(TreeRoot checkpoint) {
    this.checkpoint = checkpoint;
  }

  boolean isAuthenticated() {
    return checked != null;
  }

  boolean isUnused() {
    return checked == null && claims.isEmpty() && newer.isEmpty();
  }

  Candidate offer(byte[] signature) {
    Candidate candidate = failed == null ? null : failed.get(signature);
    if (candidate == null) {
      if (untried == null) {
        untried = new TreeMap<>(Arrays::compare);
      }
      candidate = untried.computeIfAbsent(signature, Candidate::new);
    }
    candidate.claims++;
    return candidate;
  }

  void withdraw(Candidate candidate) {
    if (--candidate.claims == 0) {
      removeFrom(candidate.failed ? failed : untried, candidate);
    }
  }

  /** Notes that a candidate did not verify, so that it is not checked again while it is held. */
  void fail(Candidate candidate) {
    removeFrom(untried, candidate);
    candidate.failed = true;
    if (candidate.claims > 0) {
      if (failed == null) {
        failed = new TreeMap<>(Arrays::compare);
      }
      failed.put(candidate.signature, candidate);
    }
  }

  private static void removeFrom(@Nullable Map<byte[], Candidate> map, Candidate candidate) {
    if (map != null) {
      map.remove(candidate.signature, candidate);
    }
  }

  @Nullable Candidate anyUntried() {
    Map.Entry<byte[], Candidate> first = untried == null ? null : untried.firstEntry();
    return first == null ? null : first.getValue();
  }
}
