package org.splicesig.internal.verify;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.splicesig.spi.Settler;

/**
 * One step's settling: the entries that are due, up to and with the first that needs root checks.
 * It stops at each check, which its caller makes without the queue's lock.
 */
final class SettlingRound {
  /** How many entries one round may settle without a root check. */
  private static final int MAX_ENTRIES = 1024;

  private int entries;
  private @Nullable Entry entry;
  private Settler.@Nullable Search search;

  /** Returns how many entries have had their turn. */
  int entries() {
    return entries;
  }

  /** Returns the first check to make, or nothing if the round needs none. */
  Optional<RootCheck> begin(VerifyEngine engine, long now) {
    while (entries < MAX_ENTRIES && (entry = engine.next(now)) != null) {
      entries++;
      search = engine.search(entry);
      RootCheck check = search == null ? null : (RootCheck) search.next();
      if (check != null) {
        return Optional.of(check);
      }
    }
    return Optional.empty();
  }

  /** Takes a check's result, and returns the next check, or nothing if the round is over. */
  Optional<RootCheck> checked(RootCheck check, boolean passed) {
    requireNonNull(search).checked(check, passed);
    return Optional.ofNullable((RootCheck) search.next());
  }

  /** Hears that the key threw, and returns the next check, or nothing if the round is over. */
  Optional<RootCheck> skipped(VerifyEngine engine, Exception thrown) {
    if (!requireNonNull(search).skip() && !requireNonNull(entry).isSettled()) {
      engine.withdraw(entry, Verdicts.unusableKey(entry.proof(), thrown));
    }
    return Optional.ofNullable((RootCheck) search.next());
  }
}
