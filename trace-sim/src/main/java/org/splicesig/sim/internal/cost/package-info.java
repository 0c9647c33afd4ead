/** What work costs on the virtual clock, and the keys and randomness that make a run repeat. */
package org.splicesig.sim.internal.cost;
