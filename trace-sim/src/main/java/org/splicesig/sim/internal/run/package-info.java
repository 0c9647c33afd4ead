/**
 * Runs the observed server's two queues, each on a core of its own. The code is the same on both
 * clocks: only {@link org.splicesig.sim.internal.run.ReplayClock} and the charges differ.
 */
package org.splicesig.sim.internal.run;
