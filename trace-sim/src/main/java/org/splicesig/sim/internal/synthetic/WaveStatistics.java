package org.splicesig.sim.internal.synthetic;

import com.google.common.collect.ImmutableList;

/** What Crosby and Wallach publish of their trace, in section 6.3. Shares are from 0 to 1. */
public final class WaveStatistics {
  /** The users in their busiest hour. */
  public static final int USERS = 47_000;

  public static final double CONVERSATIONS_PER_USER = 94.0 / 50;
  public static final double USERS_IN_ONE_CONVERSATION = 0.5;
  public static final double MESSAGES_IN_ONE_USER_CONVERSATIONS = 4.0 / 14;

  /** Conversations with one, two and more users. */
  public static final ImmutableList<Double> SIZES = ImmutableList.of(0.75, 0.20, 0.05);

  /** Table 5: gaps of at most 0.2, 0.5, 1, 2, 5, 10 and 20 seconds. */
  public static final ImmutableList<Double> GAPS =
      ImmutableList.of(0.12, 0.45, 0.55, 0.91, 0.95, 0.968, 0.978);

  private WaveStatistics() {}
}
