package org.splicesig.internal.verify;

import org.jspecify.annotations.Nullable;
import org.splicesig.VerifyingKey;
import org.splicesig.internal.value.Anchor;
import org.splicesig.internal.value.Proof;
import org.splicesig.spi.HeldMessage;
import org.splicesig.spi.Settler;

/** Judges each entry by its own root signature alone. */
public final class EagerSettler implements Settler {
  private final Results results;
  private final PassedChecks passed;

  public EagerSettler(Results results, long cacheBytes) {
    this.results = results;
    passed = new PassedChecks(cacheBytes);
  }

  @Override
  public void add(HeldMessage entry) {
    // No entry bears on another, so there is nothing to keep.
  }

  @Override
  public void remove(HeldMessage entry) {
    // Nothing was kept.
  }

  @Override
  public Search force(HeldMessage entry, VerifyingKey key) {
    Proof proof = ((Entry) entry).proof();
    Anchor known = passed.find(proof, key);
    if (known != null) {
      results.settle(entry, new ValidVerdict(proof, known, null));
    }
    return new Search() {
      @Override
      public @Nullable Check next() {
        return entry.isSettled() ? null : entry.check(key, entry.rootSignature());
      }

      @Override
      public boolean skip() {
        return false;
      }

      @Override
      public void checked(Check check, boolean ok) {
        results.settle(
            entry,
            ok ? new ValidVerdict(proof, passed.add((RootCheck) check), null) : entry.invalid());
      }
    };
  }
}
