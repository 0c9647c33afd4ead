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
import org.splicesig.sim.internal.model.LossyNetwork;
import org.splicesig.sim.internal.model.PeerSigners;
import org.splicesig.sim.internal.model.Post;
import org.splicesig.sim.internal.model.Traffic;
import org.splicesig.sim.internal.model.Upcoming;
import org.splicesig.sim.internal.model.VerifierEvent;
import org.splicesig.splice.SigningMode;

/** Plays some traffic through one setup. The signer and the verifier share nothing. */
public record Replay(ServerSetup setup, Traffic traffic) {
  private static final int STEPS_OF_PROGRESS = 1000;

  /** Plays both halves on the virtual clock. */
  public ModeResult onVirtualClock(DoubleConsumer progress) {
    var both = ParallelResults.run(() -> sign(done -> {}), () -> verify(progress));
    return new ModeResult(setup.mode(), both.first(), both.second());
  }

  /** Plays the signer alone, on the virtual clock. */
  public SigningResult sign(DoubleConsumer progress) {
    return new ObservedSigner(setup, new VirtualClock(), traffic.durationNanos())
        .play(traffic.outgoing(), share(progress));
  }

  /** Plays the verifier alone, on the virtual clock. */
  public VerifyingResult verify(DoubleConsumer progress) {
    LossyNetwork link = link();
    return new ObservedVerifier(setup, new VirtualClock(), traffic.durationNanos())
        .play(events(link), link::lost, share(progress));
  }

  /** Has the peers sign everything, and then plays both halves in real time. */
  public ModeResult onRealClock(DoubleConsumer preparing, DoubleConsumer playing)
      throws IOException {
    try (EventFile spool = new EventFile()) {
      LossyNetwork link = link();
      spool.write(events(link), share(preparing));
      Iterator<VerifierEvent> events = spool.read();
      Iterator<Post> posts = traffic.outgoing();
      ObservedSigner sender = new ObservedSigner(setup, new RealClock(), traffic.durationNanos());
      ObservedVerifier receiver =
          new ObservedVerifier(setup, new RealClock(), traffic.durationNanos());
      var both =
          ParallelResults.run(
              () -> sender.play(posts, time -> {}),
              () -> receiver.play(events, link::lost, share(playing)));
      return new ModeResult(setup.mode(), both.first(), both.second());
    }
  }

  private LossyNetwork link() {
    Scenario scenario = setup.scenario();
    SplittableRandom random = new SplittableRandom(scenario.seed());
    ReplayClock stopped = new VirtualClock();
    PeerSigners peers =
        new PeerSigners(
            traffic.incoming(),
            origin -> setup.signer(origin, setup.peersKey(), stopped),
            Costs.nanos(setup.batchMillis()),
            // A simple signature has no batch for other traffic to share.
            setup.mode() == SigningMode.SIMPLE ? 0 : scenario.federation().otherTraffic(),
            random.split());
    return new LossyNetwork(peers, scenario.network(), random.split());
  }

  private Iterator<VerifierEvent> events(LossyNetwork link) {
    Upcoming<VerifierEvent> arrivals = new Upcoming<>(link, VerifierEvent::time);
    Upcoming<VerifierEvent> attendance = new Upcoming<>(traffic.attendance(), VerifierEvent::time);
    return new AbstractIterator<>() {
      @Override
      protected @Nullable VerifierEvent computeNext() {
        Upcoming<VerifierEvent> first =
            attendance.time() <= arrivals.time() ? attendance : arrivals;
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
