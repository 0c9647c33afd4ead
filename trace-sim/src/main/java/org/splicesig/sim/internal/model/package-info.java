/**
 * The world around the observed server, as lazy streams in order of time. Times are nanoseconds on
 * the replay's clock. Nothing here reads a clock, and all chance comes from the scenario's seed.
 */
package org.splicesig.sim.internal.model;
