package org.splicesig.sim.internal.model;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.ImmutableList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SpliceHint;
import org.splicesig.sim.internal.cost.Queues;
import org.splicesig.sim.internal.cost.SeededRandom;

/**
 * The other servers' signers: the library's own queues, each signing once a period. They are not
 * under test, so their work takes no time. Their periods are out of step with each other.
 */
public final class Peers extends AbstractIterator<Event.Arrival> {
  private static final Outgoing FOR_ANOTHER_SERVER = Outgoing.of(Message.of(new byte[0]));

  private final class Peer {
    final SignQueue.Manual queue;
    final long phase = period == 0 ? 0 : random.nextLong(period);
    final List<Post> batch = new ArrayList<>();
    long signsAt;
    long signedAt;

    Peer(int number) {
      queue = signers.apply(origin(number)).random(new SeededRandom(random.nextLong())).manual();
    }
  }

  private final Upcoming<Post> posts;
  private final Function<String, SignQueue.Builder> signers;
  private final long period;
  private final List<Outgoing> otherTraffic;
  private final SplittableRandom random;

  private final Map<Integer, Peer> peers = new HashMap<>();
  private final PriorityQueue<Peer> due =
      new PriorityQueue<>((a, b) -> Long.compare(a.signsAt, b.signsAt));
  private final Queue<Event.Arrival> ready = new ArrayDeque<>();

  /** With a {@code period} of 0, each message is a batch. */
  public Peers(
      Iterator<Post> posts,
      Function<String, SignQueue.Builder> signers,
      long period,
      int otherTraffic,
      SplittableRandom random) {
    this.posts = new Upcoming<>(posts, Post::time);
    this.signers = signers;
    this.period = period;
    this.otherTraffic = ImmutableList.copyOf(Collections.nCopies(otherTraffic, FOR_ANOTHER_SERVER));
    this.random = random;
  }

  public static String origin(int signer) {
    return "peer" + signer + ".example";
  }

  @Override
  protected Event.@Nullable Arrival computeNext() {
    while (ready.isEmpty()) {
      Peer first = due.peek();
      if (posts.time() < (first == null ? Upcoming.NEVER : first.signsAt)) {
        collect(posts.take());
      } else if (first != null) {
        sign(due.remove());
      } else {
        return endOfData();
      }
    }
    return ready.remove();
  }

  private void collect(Post post) {
    Peer peer = peers.computeIfAbsent(post.signer(), Peer::new);
    if (peer.batch.isEmpty()) {
      long wait = period == 0 ? 0 : period - Math.floorMod(post.time() - peer.phase, period);
      peer.signsAt = post.time() + wait;
      due.add(peer);
    }
    peer.batch.add(post);
  }

  private void sign(Peer peer) {
    // A peer also signs in periods that have nothing for the observed server. That matters only to
    // a splice that leads to the batch before, and one such batch stands for them all.
    if (peer.batch.get(0).hints().isEmpty() && peer.signsAt - peer.signedAt > period) {
      peer.queue.submitAll(otherTraffic);
      Queues.drain(peer.queue);
    }
    peer.queue.submitAll(otherTraffic);
    for (Post post : peer.batch) {
      long time = peer.signsAt;
      peer.queue
          .submit(post.message(), post.hints().toArray(SpliceHint[]::new))
          .thenAccept(
              signed ->
                  ready.add(
                      new Event.Arrival(
                          time, signed, post.room(), post.bytes(), post.wanted(), false)));
    }
    Queues.drain(peer.queue);
    checkState(ready.size() == peer.batch.size(), "a peer's key failed");
    peer.batch.clear();
    peer.signedAt = peer.signsAt;
  }
}
