package org.splicesig.internal.verify;

import org.jspecify.annotations.Nullable;
import org.splicesig.Verdict;
import org.splicesig.VerifyingKey;
import org.splicesig.internal.value.Anchor;
import org.splicesig.internal.value.Proof;

/** Judges each entry by its own root signature alone. */
public final class EagerSettler implements Settler {
  private final Results results;
  private final PassedChecks passed;

  public EagerSettler(Results results, long cacheBytes) {
    this.results = results;
    passed = new PassedChecks(cacheBytes);
  }

  @Override
  public void add(Entry entry) {
    // No entry bears on another, so there is nothing to keep.
  }

  @Override
  public void remove(Entry entry) {
    // Nothing was kept.
  }

  @Override
  public Search force(Entry entry, VerifyingKey key) {
    Proof proof = entry.proof();
    Anchor known = passed.find(proof, key);
    if (known != null) {
      results.settle(entry, new ValidVerdict(proof, known, null));
    }
    return new Search() {
      @Override
      public @Nullable RootCheck next() {
        return entry.isSettled() ? null : new RootCheck(key, proof.claim(), proof.rootSignature());
      }

      @Override
      public boolean skip() {
        return false;
      }

      @Override
      public void checked(RootCheck check, boolean ok) {
        results.settle(
            entry,
            ok
                ? new ValidVerdict(proof, passed.add(check), null)
                : new Verdict.Invalid(proof.tree().origin(), proof.keyId()));
      }
    };
  }
}
