package org.splicesig.sim.internal.run;

import org.splicesig.sim.Federation;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.internal.model.TraceTraffic;
import org.splicesig.sim.internal.model.Traffic;
import org.splicesig.sim.internal.trace.Trace;

/**
 * A trace under a scenario, ready to play.
 *
 * @param widened whether the scenario had to be changed to send the server every message, because
 *     none would have crossed to it
 */
public record Experiment(Trace trace, Scenario scenario, Traffic traffic, boolean widened) {
  public static Experiment of(Trace trace, Scenario scenario) {
    Traffic traffic = new TraceTraffic(trace, scenario);
    if (traffic.incoming().hasNext()) {
      return new Experiment(trace, scenario, traffic, false);
    }
    Scenario wider = scenario.with(scenario.federation().with(Federation.FanOut.EVERYTHING));
    return new Experiment(trace, wider, new TraceTraffic(trace, wider), true);
  }
}
