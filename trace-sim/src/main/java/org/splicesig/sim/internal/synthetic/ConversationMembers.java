package org.splicesig.sim.internal.synthetic;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Decides who writes in which conversation. Shares are met by count, not left to chance. */
final class ConversationMembers {
  /** The chance that a conversation of three or more has yet another member. */
  private static final double ANOTHER_MEMBER = 0.4;

  private ConversationMembers() {}

  /** Returns the members of each conversation. */
  static List<int[]> of(int users, Random random) {
    int[] sizes = sizes(users, random);
    int[] seats = seats(users, Arrays.stream(sizes).sum(), random);
    List<int[]> conversations = new ArrayList<>();
    int at = 0;
    for (int size : sizes) {
      int first = at;
      for (; at < first + size; at++) {
        // Large conversations come first, so there is nearly always someone else to trade with.
        for (int other = at + 1; other < seats.length && repeats(seats, first, at); other++) {
          int held = seats[at];
          seats[at] = seats[other];
          seats[other] = held;
        }
      }
      conversations.add(Arrays.stream(seats, first, at).distinct().toArray());
    }
    return conversations;
  }

  private static boolean repeats(int[] seats, int first, int at) {
    return Arrays.stream(seats, first, at).anyMatch(user -> user == seats[at]);
  }

  private static int[] sizes(int users, Random random) {
    int[] sizes = new int[(int) Math.round(users * WaveStatistics.CONVERSATIONS_PER_USER)];
    long large = Math.round(sizes.length * WaveStatistics.SIZES.get(2));
    long shared = Math.round(sizes.length * (1 - WaveStatistics.SIZES.get(0)));
    for (int i = 0; i < sizes.length; i++) {
      sizes[i] = i < large ? 3 : i < shared ? 2 : 1;
      while (i < large && random.nextDouble() < ANOTHER_MEMBER) {
        sizes[i]++;
      }
    }
    return sizes;
  }

  /** Gives every user a seat, half of them a second, and those the rest at random. */
  private static int[] seats(int users, int count, Random random) {
    int active = Math.max(1, (int) (users * (1 - WaveStatistics.USERS_IN_ONE_CONVERSATION)));
    int[] seats = new int[count];
    for (int i = 0; i < count; i++) {
      seats[i] = i < users + active ? i % users : random.nextInt(active);
    }
    return IntArrays.shuffle(seats, random);
  }
}
