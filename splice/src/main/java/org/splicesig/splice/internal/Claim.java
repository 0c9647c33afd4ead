package org.splicesig.splice.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.splicesig.internal.run.Chain;
import org.splicesig.internal.tree.Roots;
import org.splicesig.internal.tree.Splice;
import org.splicesig.internal.value.Proof;
import org.splicesig.internal.verify.Entry;

/**
 * What one proof puts in the graph: a commitment, a root signature for it, and an edge for each
 * splice. Messages that follow each other with the same three share one claim. A claim owns its
 * part of the graph, so releasing it frees all that its messages were charged for.
 */
final class Claim extends Chain.Link<Claim> {
  /** Says that {@code older} is authentic if {@code newer} is. Only hashes vouch for it. */
  static final class Edge extends Chain.Link<Edge> {
    final Commitment newer;
    final Commitment older;
    final Splice splice;

    Edge(Commitment newer, Commitment older, Splice splice) {
      this.newer = newer;
      this.older = older;
      this.splice = splice;
    }
  }

  /** A pending entry's place in its claim. */
  static final class Member extends Chain.Link<Member> {
    final Entry entry;
    final Claim claim;

    private Member(Entry entry, Claim claim) {
      this.entry = entry;
      this.claim = claim;
    }

    static Member of(Entry entry) {
      return (Member) requireNonNull(entry.note());
    }
  }

  final Commitment commitment;
  final Commitment.Candidate candidate;
  final List<Edge> edges;
  final Chain<Member> members = new Chain<>();
  final long weight;
  boolean released;

  private final Roots roots;

  Claim(Commitment commitment, Proof proof) {
    this.commitment = commitment;
    roots = proof.roots();
    candidate = commitment.offer(proof.rootSignature());
    edges = new ArrayList<>(roots.splices().size());
    weight = Entry.weigh(proof);
  }

  /** Returns whether {@code proof} would make the same claim, and this one is still pending. */
  boolean covers(Proof proof) {
    return proof.roots() == roots
        && !members.isEmpty()
        && proof.tree().equals(commitment.checkpoint.tree())
        && proof.fields().hasRootSignature(candidate.signature);
  }

  void add(Entry entry) {
    Member member = new Member(entry, this);
    members.add(member);
    entry.note(member);
  }
}
