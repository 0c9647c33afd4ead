package org.splicesig.internal.verify;

import org.jspecify.annotations.Nullable;
import org.splicesig.Fork;
import org.splicesig.Verdict;
import org.splicesig.VerifyingKey;

/**
 * Decides which root signatures to check for a message, and what each result settles. It has no
 * thread, clock or I/O, and is called by one thread at a time.
 */
public interface Settler {
  /** Takes a well-formed entry, and may settle it and others at once. */
  void add(Entry entry);

  /** Starts to settle an entry that was added. One search is open at a time. */
  Search force(Entry entry, VerifyingKey key);

  /** Forgets an entry that was added, and that the engine settles for want of a trusted key. */
  void remove(Entry entry);

  /** The root checks for one forced entry. Entries may be added between any two calls. */
  interface Search {
    /** Returns the next check to make, or null once the entry is settled. */
    @Nullable RootCheck next();

    /** Takes the result of the check that {@link #next} gave. */
    void checked(RootCheck check, boolean passed);

    /** Hears that the check could not be made; returns whether another is worth trying. */
    boolean skip();
  }

  /** Where results go. These calls run no application code and do not call back. */
  interface Results {
    void settle(Entry entry, Verdict verdict);

    void fork(Fork fork);
  }

  /** Makes the settler of one queue. */
  interface Factory {
    Settler create(Results results, long cacheBytes);
  }
}
