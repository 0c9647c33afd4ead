package org.splicesig.sim.internal.run;

import java.io.IOException;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.internal.model.TraceTraffic;
import org.splicesig.sim.internal.model.Traffic;
import org.splicesig.sim.internal.trace.ClockTick;
import org.splicesig.sim.internal.trace.Trace;

/**
 * A trace under a scenario, ready to play.
 *
 * @param trace as it was recorded
 * @param spread whether its messages are played spread over the ticks of its clock
 * @param widened whether the scenario had to be changed to send the server every message, because
 *     none would have crossed to it
 */
public record Experiment(
    Trace trace, Scenario scenario, Traffic traffic, boolean spread, boolean widened) {
  public static Experiment of(Trace trace, Scenario scenario) throws IOException {
    // A coarse clock misleads where it puts messages at one instant, which folding also does.
    boolean spread =
        trace.tickMicros() > 0 && (scenario.load().fold() || ClockTick.isShared(trace.rows()));
    Trace played = spread ? ClockTick.spread(trace, scenario.seed()) : trace;

    Traffic traffic = new TraceTraffic(played, scenario);
    if (traffic.incoming().hasNext()) {
      return new Experiment(trace, scenario, traffic, spread, false);
    }
    Scenario wider = scenario.with(scenario.federation().with(FederationModel.FanOut.EVERYTHING));
    return new Experiment(trace, wider, new TraceTraffic(played, wider), spread, true);
  }
}
