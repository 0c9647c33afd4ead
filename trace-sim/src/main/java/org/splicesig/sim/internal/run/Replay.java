package org.splicesig.sim.internal.run;

import com.google.common.collect.AbstractIterator;
import java.io.IOException;
import java.util.Iterator;
import java.util.SplittableRandom;
import java.util.function.DoubleConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.model.Event;
import org.splicesig.sim.internal.model.Link;
import org.splicesig.sim.internal.model.Peers;
import org.splicesig.sim.internal.model.Post;
import org.splicesig.sim.internal.model.Traffic;
import org.splicesig.sim.internal.model.Upcoming;
import org.splicesig.splice.SigningMode;

/** Plays some traffic through one setup. The signer and the verifier share nothing. */
public record Replay(Setup setup, Traffic traffic) {
  private static final int STEPS_OF_PROGRESS = 1000;

  /** Plays both halves on the virtual clock. */
  public Run onVirtualClock(DoubleConsumer progress) {
    var both = Both.run(() -> sign(done -> {}), () -> verify(progress));
    return new Run(setup.mode(), both.first(), both.second());
  }

  /** Plays the signer alone, on the virtual clock. */
  public Signing sign(DoubleConsumer progress) {
    return new Sender(setup, new VirtualClock(), traffic.durationNanos())
        .play(traffic.outgoing(), share(progress));
  }

  /** Plays the verifier alone, on the virtual clock. */
  public Verifying verify(DoubleConsumer progress) {
    Link link = link();
    return new Receiver(setup, new VirtualClock(), traffic.durationNanos())
        .play(events(link), link::lost, share(progress));
  }

  /** Has the peers sign everything, and then plays both halves in real time. */
  public Run onRealClock(DoubleConsumer preparing, DoubleConsumer playing) throws IOException {
    try (Spool spool = new Spool()) {
      Link link = link();
      spool.write(events(link), share(preparing));
      Iterator<Event> events = spool.read();
      Iterator<Post> posts = traffic.outgoing();
      Sender sender = new Sender(setup, new RealClock(), traffic.durationNanos());
      Receiver receiver = new Receiver(setup, new RealClock(), traffic.durationNanos());
      var both =
          Both.run(
              () -> sender.play(posts, time -> {}),
              () -> receiver.play(events, link::lost, share(playing)));
      return new Run(setup.mode(), both.first(), both.second());
    }
  }

  private Link link() {
    Scenario scenario = setup.scenario();
    SplittableRandom random = new SplittableRandom(scenario.seed());
    Clock stopped = new VirtualClock();
    Peers peers =
        new Peers(
            traffic.incoming(),
            origin -> setup.signer(origin, setup.peersKey(), stopped),
            Costs.nanos(setup.batchMillis()),
            // A simple signature has no batch for other traffic to share.
            setup.mode() == SigningMode.SIMPLE ? 0 : scenario.federation().otherTraffic(),
            random.split());
    return new Link(peers, scenario.network(), random.split());
  }

  private Iterator<Event> events(Link link) {
    Upcoming<Event> arrivals = new Upcoming<>(link, Event::time);
    Upcoming<Event> attendance = new Upcoming<>(traffic.attendance(), Event::time);
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Event computeNext() {
        Upcoming<Event> first = attendance.time() <= arrivals.time() ? attendance : arrivals;
        return first.time() == Upcoming.NEVER ? endOfData() : first.take();
      }
    };
  }

  /** Turns the time of each event into a share of the run, which is passed on now and then. */
  private LongConsumer share(DoubleConsumer progress) {
    long duration = traffic.durationNanos();
    return new LongConsumer() {
      private long next;

      @Override
      public void accept(long time) {
        if (time >= next) {
          next = time + duration / STEPS_OF_PROGRESS;
          progress.accept(Math.min(1, (double) time / duration));
        }
      }
    };
  }
}
