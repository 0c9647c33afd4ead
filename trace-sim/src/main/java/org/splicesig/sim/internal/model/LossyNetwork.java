package org.splicesig.sim.internal.model;

import com.google.common.collect.AbstractIterator;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Iterator;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.sim.Network;
import org.splicesig.sim.internal.cost.Costs;

/** The way from the peers to the observed server, which loses, delays and forges messages. */
public final class LossyNetwork extends AbstractIterator<VerifierEvent.MessageArrival> {
  private record InFlight(VerifierEvent.MessageArrival arrival, long order) {}

  private final Upcoming<VerifierEvent.MessageArrival> sent;
  private final Network network;
  private final SplittableRandom random;
  private final PriorityQueue<InFlight> inFlight =
      new PriorityQueue<>(
          Comparator.<InFlight>comparingLong(flight -> flight.arrival().time())
              .thenComparingLong(InFlight::order));
  private long order;
  private long lost;

  public LossyNetwork(
      Iterator<VerifierEvent.MessageArrival> sent, Network network, SplittableRandom random) {
    this.sent = new Upcoming<>(sent, VerifierEvent::time);
    this.network = network;
    this.random = random;
  }

  public long lost() {
    return lost;
  }

  @Override
  protected VerifierEvent.@Nullable MessageArrival computeNext() {
    while (sent.time()
        < (inFlight.isEmpty() ? Upcoming.NEVER : inFlight.element().arrival().time())) {
      carry(sent.take());
    }
    return inFlight.isEmpty() ? endOfData() : inFlight.remove().arrival();
  }

  private void carry(VerifierEvent.MessageArrival arrival) {
    // Rounds up as often as the fraction says.
    double copies = Math.ceil(network.forgeries() - random.nextDouble());
    for (int copy = 1; copy <= copies; copy++) {
      inFlight.add(new InFlight(forge(arrival, copy), order++));
    }
    if (random.nextDouble() < network.loss()) {
      lost++;
    } else if (random.nextDouble() < network.reorder()) {
      long delay = Costs.nanos(random.nextDouble() * network.reorderMillis());
      inFlight.add(new InFlight(arrival.at(arrival.time() + delay), order++));
    } else {
      inFlight.add(new InFlight(arrival, order++));
    }
  }

  /** Other words under a genuine signature: a rival root of the same tree and size, sent first. */
  private static VerifierEvent.MessageArrival forge(
      VerifierEvent.MessageArrival genuine, int copy) {
    SignedMessage signed = genuine.signed();
    // Each copy has words of its own, or a verifier that remembers failures would check but one.
    byte[] words = new byte[Math.max(Short.BYTES, genuine.bytes())];
    ByteBuffer.wrap(words).putShort((short) copy);
    Message message = Message.of(words, signed.message().context());
    return new VerifierEvent.MessageArrival(
        genuine.time(),
        SignedMessage.of(signed.origin(), message, signed.signature()),
        genuine.room(),
        words.length,
        genuine.wanted(),
        true);
  }
}
