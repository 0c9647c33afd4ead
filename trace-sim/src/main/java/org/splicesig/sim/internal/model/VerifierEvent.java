package org.splicesig.sim.internal.model;

import org.splicesig.SignedMessage;

/** Something that reaches the observed server's verifier. */
public sealed interface VerifierEvent {
  long time();

  /** A signed message, or a forgery, with what its {@link Post} said. */
  record MessageArrival(
      long time, SignedMessage signed, long room, int bytes, boolean wanted, boolean forged)
      implements VerifierEvent {
    MessageArrival at(long later) {
      return new MessageArrival(later, signed, room, bytes, wanted, forged);
    }
  }

  /** The first of a room's members on this server has logged in, or the last has logged out. */
  record Attendance(long time, long room, boolean online) implements VerifierEvent {}
}
