package org.splicesig.cli.flow;

import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;
import org.splicesig.cli.Session;
import org.splicesig.cli.Text;

/** What became of the datagrams, for standard error. Safe for any thread. */
final class DatagramCounts {
  private final Session session;
  private final LongSupplier dropped;
  private final Set<String> kindsTold = new HashSet<>();
  private long accepted;
  private long rejected;
  private long repeated;

  DatagramCounts(Session session, LongSupplier dropped) {
    this.session = session;
    this.dropped = dropped;
  }

  synchronized void accept() {
    accepted++;
  }

  synchronized void repeat() {
    repeated++;
  }

  /** Explains only the first of each kind: enough to spot a wrong key, too little to fill a log. */
  synchronized void reject(String kind, String reason) {
    rejected++;
    if (kindsTold.add(kind)) {
      session.tell("first " + kind + " datagram: " + reason);
    }
  }

  synchronized void report() {
    long unread = dropped.getAsLong();
    session.tell(
        Text.format(
            "%d received, %d rejected, %d repeated, %d accepted%s",
            accepted + rejected + repeated + unread,
            rejected,
            repeated,
            accepted,
            unread == 0
                ? ""
                : ", " + unread + " dropped because they came faster than they were read"));
  }
}
