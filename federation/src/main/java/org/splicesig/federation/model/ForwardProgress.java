package org.splicesig.federation.model;

import java.util.List;
import org.splicesig.Verdict;

/**
 * As much of a conversation as one call has forwarded.
 *
 * @param verdicts a {@link Verdict#name} for each message, in order. The valid ones are queued
 * @param next the place after the last of them
 * @param more whether it stopped short of the end, so that you must call again from {@code next}
 */
public record ForwardProgress(List<String> verdicts, Cursor next, boolean more) {
  /** How many messages one call forwards, give or take a page. */
  public static final int MAX_MESSAGES = 100_000;
}
