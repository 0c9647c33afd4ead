package org.splicesig.sim.internal.model;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.splicesig.SpliceHint;
import org.splicesig.sim.internal.trace.Relation;
import org.splicesig.sim.internal.trace.Trace;

/**
 * Deals the users to the servers, of which number 0 is observed. Each further copy turns the table
 * by one seat, so as many copies as servers give the observed one every server's share once.
 */
final class UserPlacement {
  private final int servers;
  private final int[] seats;
  private final Relation seatsInConversation;

  UserPlacement(Trace trace, int servers, SplittableRandom random) {
    this.servers = servers;
    seats = IntStream.range(0, trace.users()).map(user -> user % servers).toArray();
    IntArrays.shuffle(seats, new Random(random.nextLong()));
    Relation members = trace.members();
    LongSet pairs = new LongOpenHashSet();
    for (int conversation = 0; conversation < members.keys(); conversation++) {
      for (int i = 0; i < members.count(conversation); i++) {
        pairs.add(Relation.pair(conversation, seats[members.get(conversation, i)]));
      }
    }
    seatsInConversation = new Relation(members.keys(), pairs.toLongArray());
  }

  private int observedSeat(int copy) {
    return copy % servers;
  }

  boolean isLocal(int copy, int user) {
    return seats[user] == observedSeat(copy);
  }

  boolean hasLocalMember(int copy, int conversation) {
    return seatsInConversation.holds(conversation, observedSeat(copy));
  }

  boolean spansServers(int conversation) {
    return seatsInConversation.count(conversation) > 1;
  }

  /** Returns a hint for each other server that has a member of the conversation. */
  List<SpliceHint> destinations(int copy, int conversation) {
    List<SpliceHint> hints = new ArrayList<>(0);
    for (int i = 0; i < seatsInConversation.count(conversation); i++) {
      int server = Math.floorMod(seatsInConversation.get(conversation, i) - copy, servers);
      if (server != 0) {
        hints.add(SpliceHint.of(server));
      }
    }
    return hints;
  }
}
