package org.splicesig.sim.internal.model;

import com.google.common.collect.AbstractIterator;
import java.util.Collections;
import java.util.Iterator;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Scenario;

/**
 * A load that never varies, the same in and out: what very many independent users add up to. There
 * are as many conversations as messages a second, each with one signer.
 *
 * @param even whether messages come at equal intervals, or at random (a Poisson process)
 * @param wanted the share that are forced on arrival
 */
public record SteadyTraffic(
    double perSecond, long durationNanos, boolean even, int bytes, double wanted, Scenario scenario)
    implements Traffic {
  @Override
  public Iterator<Post> outgoing() {
    FederationModel federation = scenario.federation();
    SplittableRandom random = new SplittableRandom(scenario.seed());
    long rooms = federation.signers() * (long) Math.ceil(perSecond / federation.signers());
    return new AbstractIterator<>() {
      private double time;

      @Override
      protected @Nullable Post computeNext() {
        time += 1e9 / perSecond * (even ? 1 : -StrictMath.log1p(-random.nextDouble()));
        long room = random.nextLong(rooms);
        return time >= durationNanos
            ? endOfData()
            : new Post(
                (long) time,
                (int) (room % federation.signers()),
                room,
                bytes,
                random.nextDouble() < wanted,
                Hints.of(federation.hint(), room));
      }
    };
  }

  @Override
  public Iterator<Post> incoming() {
    return outgoing();
  }

  @Override
  public Iterator<VerifierEvent.Attendance> attendance() {
    return Collections.emptyIterator();
  }
}
