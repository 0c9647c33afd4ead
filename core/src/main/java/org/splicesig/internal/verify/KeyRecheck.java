package org.splicesig.internal.verify;

import static java.util.Objects.requireNonNull;

import org.splicesig.KeyStatus;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;

/**
 * Reads a key's status once more as a verdict is delivered. This is what makes a revocation reach
 * past every cache. It is for whoever delivers, one thread at a time, and needs no lock.
 */
final class KeyRecheck {
  private final KeyTable.Reader keys;
  private final boolean hasResolver;

  KeyRecheck(TrustedKeys keys, boolean hasResolver) {
    this.keys = ((KeyTable) keys).new Reader();
    this.hasResolver = hasResolver;
  }

  /** Returns a settled entry's verdict as the keys stand now. */
  Verdict confirm(Entry entry) {
    Verdict verdict = requireNonNull(entry.outcome);
    if (verdict instanceof Verdict.Malformed || verdict instanceof Verdict.Revoked) {
      return verdict;
    }
    KeyStatus status = entry.keyStatus(keys);
    if (verdict instanceof Verdict.UnknownKey unknown && status != KeyStatus.Untrusted.REVOKED) {
      return status instanceof KeyStatus.Trusted && !unknown.undecided()
          ? Verdicts.undecided(entry.proof(), "it was added too late for this verdict")
          : verdict;
    }
    boolean stands =
        status instanceof KeyStatus.Trusted trusted
            && (!(verdict instanceof ValidVerdict valid)
                || valid.anchor().wasCheckedWith(trusted.key()));
    return stands ? verdict : Verdicts.withdrawn(status, entry.proof(), hasResolver);
  }
}
