package org.splicesig.sim.internal.trace;

import java.util.List;
import java.util.stream.IntStream;

/**
 * One or more messages in order of time, with users and conversations numbered from 0.
 *
 * @param name what to call it in a report
 * @param reading how its file was understood, in sentences; empty if it had none
 * @param tickMicros the step of its clock, or 0 if that is too fine to matter
 * @param conversations their names
 * @param members for each conversation, the users who ever write in it
 * @param memberships for each user, the conversations
 */
public record Trace(
    String name,
    String reading,
    long tickMicros,
    TraceRows rows,
    List<String> conversations,
    Relation members,
    Relation memberships) {
  /** How a made-up conversation's name starts, so that no report passes it off as recorded. */
  public static final String SYNTHETIC = "synthetic-";

  Trace with(TraceRows other) {
    return new Trace(name, reading, tickMicros, other, conversations, members, memberships);
  }

  public int users() {
    return memberships.keys();
  }

  public long durationMicros() {
    return rows.micros(rows.size() - 1);
  }

  public boolean isSynthetic() {
    return conversations.stream().allMatch(conversation -> conversation.startsWith(SYNTHETIC));
  }

  public double meanBytes() {
    return IntStream.range(0, rows.size()).map(rows::bytes).average().orElseThrow();
  }
}
