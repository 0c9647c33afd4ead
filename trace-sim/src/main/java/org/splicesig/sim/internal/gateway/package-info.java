/**
 * What a gateway makes of a trace: a model of its batches, seals, link and store, and a replay
 * against a real one. {@code benchmarks/planner} holds the first against the second.
 */
package org.splicesig.sim.internal.gateway;
