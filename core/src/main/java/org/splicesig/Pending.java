package org.splicesig;

import java.util.concurrent.CompletionStage;
import org.splicesig.internal.verify.Entry;

/** A message or bundle that a {@link VerifyQueue} has accepted. */
public sealed interface Pending permits Entry {
  /** Returns what was submitted. */
  Signed signed();

  /**
   * Returns the stage that completes when it is settled, forced or not. The stage fails only when
   * the queue gives up, with {@link QueueClosedException}.
   */
  CompletionStage<Verdict> verdict();
}
