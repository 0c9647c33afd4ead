/**
 * Replays traces of messages through the library's own queues, to learn what a key can carry.
 *
 * <p>This package holds what goes in and what comes out. {@link
 * org.splicesig.sim.commands.Simulator} has a method for each command, and each returns a {@link
 * org.splicesig.sim.SimReport}. One server of a federation is observed: it signs what its users
 * write, and verifies what its peers send. A {@link org.splicesig.sim.Scenario} says how a trace
 * becomes those two streams, and a {@link org.splicesig.sim.KeySpec} what the root operations cost.
 *
 * <p>A value out of range throws {@link IllegalArgumentException}, with a message for the user.
 */
package org.splicesig.sim;
