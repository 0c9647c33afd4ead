package org.splicesig.splice.internal;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.splicesig.VerifyingKey;
import org.splicesig.spi.HeldMessage;
import org.splicesig.spi.Settler;
import org.splicesig.splice.internal.Commitment.Candidate;

/**
 * The checks for one forced entry: the newest root signatures that lead to it, until two have
 * failed, and then its own. So it is invalid only if its own signature is.
 */
final class ForcedSearch implements Settler.Search {
  static final int MAX_FAILURES = 2;

  private record Attempt(Commitment commitment, Candidate candidate, HeldMessage witness) {}

  private final Graph graph;
  private final HeldMessage entry;
  private final VerifyingKey key;
  private final Claim own;
  private final List<Commitment> above;
  private int failures;
  private @Nullable Attempt attempt;

  ForcedSearch(Graph graph, HeldMessage entry, VerifyingKey key, List<Commitment> above) {
    this.graph = graph;
    this.entry = entry;
    this.key = key;
    this.above = above;
    own = Claim.of(entry);
  }

  @Override
  public Settler.@Nullable Check next() {
    if (entry.isSettled()) {
      return null;
    }
    if (failures < MAX_FAILURES) {
      for (Commitment commitment : above) {
        Candidate candidate = commitment.anyUntried();
        if (candidate != null) {
          return attempt(commitment, candidate);
        }
      }
    }
    if (!own.candidate.failed) {
      return attempt(own.commitment, own.candidate);
    }
    Candidate other = own.commitment.anyUntried();
    if (other != null && failures < MAX_FAILURES) {
      return attempt(own.commitment, other);
    }
    graph.reject(entry);
    return null;
  }

  private Settler.Check attempt(Commitment commitment, Candidate candidate) {
    // An untried candidate belongs to a claim with members, and such claims come last.
    Claim claim = requireNonNull(commitment.claims.last());
    HeldMessage any = requireNonNull(claim.members.first());
    attempt = new Attempt(commitment, candidate, any);
    return any.check(key, candidate.signature);
  }

  @Override
  public boolean skip() {
    // The key is in trouble, so spare it all but the one check that decides this entry.
    failures = MAX_FAILURES;
    return requireNonNull(attempt).candidate() != own.candidate;
  }

  @Override
  public void checked(Settler.Check check, boolean passed) {
    Attempt made = requireNonNull(attempt);
    if (passed) {
      graph.accept(made.commitment().checkpoint, new CachedRoot(made.witness().passed(check)));
    } else {
      failures++;
      made.commitment().fail(made.candidate());
    }
  }
}
