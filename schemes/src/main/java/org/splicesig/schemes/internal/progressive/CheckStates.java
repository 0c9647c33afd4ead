package org.splicesig.schemes.internal.progressive;

import org.splicesig.schemes.progressive.CheckState;

/** The states of a check. They are kept from callers, who could otherwise make a valid one. */
public final class CheckStates {
  private CheckStates() {}

  public record Unfinished(int steps, int stepsLeft, double errorBoundLog2)
      implements CheckState.Unfinished {}

  public record Rejected(int steps) implements CheckState.Rejected {}

  public record Valid(int steps, double errorBoundLog2) implements CheckState.Valid {}
}
