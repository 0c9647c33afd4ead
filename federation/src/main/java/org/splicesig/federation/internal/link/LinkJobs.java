package org.splicesig.federation.internal.link;

import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.internal.trust.PeerActivity;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.internal.wire.PeerText;
import org.splicesig.federation.model.PeerStatus;
import org.splicesig.federation.trust.Peer;

/**
 * The links as jobs of a cluster, and the notes by which the process that has a link tells the
 * others how it is.
 */
public final class LinkJobs {
  static final String MOVED = "another process has taken the link over";

  private LinkJobs() {}

  static String to(String peer) {
    return "the link to " + peer;
  }

  static String from(String peer) {
    return "the link from " + peer;
  }

  /** Returns the links that some process is to dial. */
  public static Set<String> outgoing(Roster roster) {
    return roster.peers().peers().stream()
        .filter(peer -> peer.url() != null)
        .map(peer -> to(peer.origin()))
        .collect(toSet());
  }

  /** Returns a note on each link as this process has it. */
  public static Map<String, String> notes(Roster roster, PeerActivities activities) {
    Map<String, String> notes = new HashMap<>();
    for (Peer peer : roster.peers().peers()) {
      PeerActivity.Links here = activities.of(peer.origin()).here();
      notes.put(to(peer.origin()), write(here.outgoing(), here.knowsSeals()));
      notes.put(from(peer.origin()), write(here.incoming(), here.knowsSeals()));
    }
    return notes;
  }

  /** Takes in the notes on the links that other processes have. */
  public static void hear(Map<String, String> notes, Roster roster, PeerActivities activities) {
    for (Peer peer : roster.peers().peers()) {
      String incoming = notes.getOrDefault(from(peer.origin()), "");
      activities
          .of(peer.origin())
          .elsewhere(
              new PeerActivity.Links(
                  read(notes.getOrDefault(to(peer.origin()), "")),
                  read(incoming),
                  incoming.equals("+seals")));
    }
  }

  private static String write(PeerStatus.LinkState link, boolean knowsSeals) {
    return link.up() ? (knowsSeals ? "+seals" : "+") : "-" + PeerText.printable(link.error());
  }

  private static PeerStatus.LinkState read(String note) {
    return new PeerStatus.LinkState(
        note.startsWith("+"), note.startsWith("-") ? note.substring(1) : "");
  }
}
