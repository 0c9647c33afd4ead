package org.splicesig.splice.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.splicesig.spi.Chain;
import org.splicesig.spi.ConsistencyProof;
import org.splicesig.spi.HeldMessage;

/**
 * What one proof puts in the graph: a commitment, a root signature for it, and an edge for each
 * splice. Messages that come close together with the same three share one claim. A claim owns its
 * part of the graph, so releasing it frees all that its messages were charged for.
 */
final class Claim extends Chain.Link<Claim> {
  /** Says that {@code older} is authentic if {@code newer} is. Only hashes vouch for it. */
  static final class Edge extends Chain.Link<Edge> {
    final Commitment newer;
    final Commitment older;
    final ConsistencyProof splice;

    Edge(Commitment newer, Commitment older, ConsistencyProof splice) {
      this.newer = newer;
      this.older = older;
      this.splice = splice;
    }
  }

  final Commitment commitment;
  final Commitment.Candidate candidate;
  final List<Edge> edges;
  final Chain<HeldMessage> members = new Chain<>();
  final long weight;
  boolean released;

  final int rootByte;

  Claim(Commitment commitment, HeldMessage first) {
    this.commitment = commitment;
    rootByte = first.rootByte();
    candidate = commitment.offer(first.rootSignature());
    edges = new ArrayList<>(first.spliceCount());
    weight = first.proofWeight();
  }

  /** Returns the claim of a pending entry. */
  static Claim of(HeldMessage entry) {
    return (Claim) requireNonNull(entry.note());
  }

  /** Returns whether {@code entry} would make the same claim, and this one is still pending. */
  boolean covers(HeldMessage entry) {
    HeldMessage member = members.first();
    return member != null
        && entry.hasSameRootsAs(member)
        && entry.hasRootSignature(candidate.signature);
  }

  void add(HeldMessage entry) {
    members.add(entry);
    entry.note(this);
  }
}
