package org.splicesig.sim.internal.model;

import java.util.Iterator;

/** The observed server's load. Each call starts a stream from its beginning. */
public interface Traffic {
  long durationNanos();

  /** Returns what the server signs. */
  Iterator<Post> outgoing();

  /** Returns what its peers sign and send to it. */
  Iterator<Post> incoming();

  Iterator<VerifierEvent.Attendance> attendance();
}
