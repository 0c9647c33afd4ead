package org.splicesig.sim;

/** All that a replay depends on, beside its trace and its key. */
public record Scenario(
    Load load, Federation federation, Network network, Tuning tuning, long seed) {
  /** Returns this with another federation. */
  public Scenario with(Federation other) {
    return new Scenario(load, other, network, tuning, seed);
  }
}
