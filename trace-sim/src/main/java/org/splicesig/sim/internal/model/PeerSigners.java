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
import org.splicesig.sim.internal.cost.ManualQueues;
import org.splicesig.sim.internal.cost.SeededRandom;

/**
 * The other servers' signers: the library's own queues, each signing once a period. They are not
 * under test, so their work takes no time. Their periods are out of step with each other.
 */
public final class PeerSigners extends AbstractIterator<VerifierEvent.MessageArrival> {
  private static final Outgoing FOR_ANOTHER_SERVER = Outgoing.of(Message.of(new byte[0]));

  private final class PeerSigner {
    final SignQueue.Manual queue;
    final long phase = period == 0 ? 0 : random.nextLong(period);
    final List<Post> batch = new ArrayList<>();
    long signsAt;
    long signedAt;

    PeerSigner(int number) {
      queue = signers.apply(origin(number)).random(new SeededRandom(random.nextLong())).manual();
    }
  }

  private final Upcoming<Post> posts;
  private final Function<String, SignQueue.Builder> signers;
  private final long period;
  private final List<Outgoing> otherTraffic;
  private final SplittableRandom random;

  private final Map<Integer, PeerSigner> peers = new HashMap<>();
  private final PriorityQueue<PeerSigner> due =
      new PriorityQueue<>((a, b) -> Long.compare(a.signsAt, b.signsAt));
  private final Queue<VerifierEvent.MessageArrival> ready = new ArrayDeque<>();

  /** With a {@code period} of 0, each message is a batch. */
  public PeerSigners(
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
  protected VerifierEvent.@Nullable MessageArrival computeNext() {
    while (ready.isEmpty()) {
      PeerSigner first = due.peek();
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
    PeerSigner peer = peers.computeIfAbsent(post.signer(), PeerSigner::new);
    if (peer.batch.isEmpty()) {
      long wait = period == 0 ? 0 : period - Math.floorMod(post.time() - peer.phase, period);
      peer.signsAt = post.time() + wait;
      due.add(peer);
    }
    peer.batch.add(post);
  }

  private void sign(PeerSigner peer) {
    // A peer also signs in periods that have nothing for the observed server. That matters only to
    // a splice that leads to the batch before, and one such batch stands for them all.
    if (peer.batch.get(0).hints().isEmpty() && peer.signsAt - peer.signedAt > period) {
      peer.queue.submitAll(otherTraffic);
      ManualQueues.drain(peer.queue);
    }
    peer.queue.submitAll(otherTraffic);
    for (Post post : peer.batch) {
      long time = peer.signsAt;
      peer.queue
          .submit(post.message(), post.hints().toArray(SpliceHint[]::new))
          .thenAccept(
              signed ->
                  ready.add(
                      new VerifierEvent.MessageArrival(
                          time, signed, post.room(), post.bytes(), post.wanted(), false)));
    }
    ManualQueues.drain(peer.queue);
    checkState(ready.size() == peer.batch.size(), "a peer's key failed");
    peer.batch.clear();
    peer.signedAt = peer.signsAt;
  }
}
