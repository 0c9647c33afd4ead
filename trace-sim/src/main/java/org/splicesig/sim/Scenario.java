package org.splicesig.sim;

/** All that a replay depends on, beside its trace and its key. */
public record Scenario(
    Playback load, FederationModel federation, Network network, Tuning tuning, long seed) {
  /** Returns this with another federation. */
  public Scenario with(FederationModel other) {
    return new Scenario(load, other, network, tuning, seed);
  }
}
