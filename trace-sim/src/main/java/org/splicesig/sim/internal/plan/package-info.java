/** Finds the load at which a queue is overloaded, and what that means for a trace. */
package org.splicesig.sim.internal.plan;
