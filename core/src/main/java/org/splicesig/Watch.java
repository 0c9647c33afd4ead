package org.splicesig;

import java.util.concurrent.CompletionStage;

/** Keeps a {@link Group} forced, as for a user who is logged in. */
public interface Watch extends AutoCloseable {
  /** Returns a stage that completes when all that was pending at the start has its verdict. */
  CompletionStage<Void> caughtUp();

  /** Ends this watch. Other watches of the group go on, and what was forced stays forced. */
  @Override
  void close();
}
