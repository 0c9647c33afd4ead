package org.splicesig.spi;

import org.jspecify.annotations.Nullable;
import org.splicesig.Fork;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.VerifyQueue;
import org.splicesig.VerifyingKey;
import org.splicesig.internal.verify.RootCheck;
import org.splicesig.internal.verify.VerifyQueueBuilder;

/**
 * Decides which root signatures to check for a message, and what each result settles. It has no
 * thread, clock or I/O, and is called by one thread at a time. The queue believes it: a settler
 * that names the wrong root makes a forgery valid.
 */
public interface Settler {
  /** Returns a builder for a queue that trusts {@code keys}, and has a settler from the factory. */
  static VerifyQueue.Builder verifier(TrustedKeys keys, Factory settlers) {
    return new VerifyQueueBuilder(keys, settlers);
  }

  /** Takes a message, and may settle it and others at once. */
  void add(HeldMessage message);

  /** Starts to settle a message that was added. One search is open at a time. */
  Search force(HeldMessage message, VerifyingKey key);

  /** Forgets a message that was added, and that the engine settles for want of a trusted key. */
  void remove(HeldMessage message);

  /** One public-key operation, from {@link HeldMessage#check}. The queue makes it. */
  sealed interface Check permits RootCheck {}

  /** The root checks for one forced message. Messages may be added between any two calls. */
  interface Search {
    /** Returns the next check to make, or null once the message is settled. */
    @Nullable Check next();

    /** Takes the result of the check that {@link #next} gave. */
    void checked(Check check, boolean passed);

    /** Hears that the check could not be made; returns whether another is worth trying. */
    boolean skip();
  }

  /** Where results go. These calls run no application code and do not call back. */
  interface Results {
    void settle(HeldMessage message, Verdict verdict);

    void fork(Fork fork);
  }

  /** Makes the settler of one queue, which may keep {@code cacheBytes} beside the messages. */
  interface Factory {
    Settler create(Results results, long cacheBytes);
  }
}
