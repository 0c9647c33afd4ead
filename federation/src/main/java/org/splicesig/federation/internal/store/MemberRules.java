package org.splicesig.federation.internal.store;

import static java.util.Objects.requireNonNullElse;
import static org.splicesig.federation.model.FederationException.Reason.BAD_MEMBERS;
import static org.splicesig.federation.model.FederationException.Reason.NOT_A_MEMBER;
import static org.splicesig.federation.model.FederationException.Reason.NOT_SHARED;
import static org.splicesig.federation.model.FederationException.Reason.UNKNOWN_PEER;
import static org.splicesig.federation.model.FederationException.Reason.WRONG_DESTINATIONS;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.History;
import org.splicesig.federation.model.MemberChange;
import org.splicesig.federation.model.Members;

/**
 * What follows from one conversation's members. A store asks inside its transaction, so that each
 * message is on one side of each change. A method that refuses throws {@link FederationException}.
 */
public record MemberRules(String conversation, Members members, Routing routing) {
  /** Returns where a draft goes that names these peers, or with null none. */
  public List<String> destinations(@Nullable List<String> to) {
    Optional<String> via = members.via();
    if (to != null) {
      if (via.isPresent()) {
        throw new FederationException(
            WRONG_DESTINATIONS, "the conversation goes via " + via.get() + ", so leave \"to\" out");
      }
      requireMembers(to);
      return to;
    }
    via.ifPresent(this::requireDialled);
    if (members.relay()) {
      return onward(); // No other node would bring a relay's own messages to its members.
    }
    if (via.isPresent()) {
      return List.of(via.get());
    }
    if (!members.listed()) {
      throw new FederationException(
          WRONG_DESTINATIONS, "\"to\" is missing, and the conversation has no member list");
    }
    return members.origins().stream().filter(this::shares).toList();
  }

  /** Returns those to which a relay passes messages. A member with no URL is behind another. */
  public List<String> onward() {
    return Stream.concat(members.origins().stream(), members.via().stream())
        .filter(origin -> shares(origin) && routing.hasUrl(origin))
        .sorted()
        .distinct()
        .toList();
  }

  /** Throws unless each may be sent the conversation's messages. */
  public void requireMembers(List<String> to) {
    for (String origin : to) {
      if (!members.admits(origin) && members.via().filter(origin::equals).isEmpty()) {
        throw new FederationException(
            NOT_A_MEMBER, origin + " is not a member of the conversation");
      }
    }
  }

  /** Returns those that a change adds, and that are not members yet. */
  public List<String> joiners(MemberChange change) {
    return requireNonNullElse(change.add(), List.<String>of()).stream()
        .filter(origin -> !origin.equals(routing.origin()))
        .filter(origin -> !(members.listed() && members.admits(origin)))
        .toList();
  }

  /** Returns the members as a change leaves them. */
  public Members after(MemberChange change) {
    boolean relay = requireNonNullElse(change.relay(), members.relay());
    boolean listed = members.listed() || change.add() != null;
    if (!listed && (relay || !change.remove().isEmpty())) {
      throw new FederationException(
          BAD_MEMBERS, "the conversation has no member list; start one with \"add\"");
    }
    Set<String> origins = new HashSet<>(members.origins());
    for (String origin : change.remove()) {
      if (!origins.remove(origin) && !routing.isPeer(origin)) {
        throw new FederationException(UNKNOWN_PEER, origin + " is neither a member nor a peer");
      }
    }
    for (String origin : joiners(change)) {
      if (change.history() == History.ALL) {
        requireDialled(origin);
      }
      requireShared(origin);
      origins.add(origin);
    }
    if (origins.size() > Members.MAX) {
      throw new FederationException(
          BAD_MEMBERS,
          "that would make %s members; the limit is %s".formatted(origins.size(), Members.MAX));
    }
    Optional<String> via = members.via();
    if (change.via() != null) {
      via = Optional.of(change.via()).filter(origin -> !origin.isEmpty());
      via.ifPresent(this::requireDialled);
    }
    return new Members(listed, List.copyOf(origins), relay, via);
  }

  private boolean shares(String origin) {
    return routing.shares(origin, conversation);
  }

  private void requireShared(String origin) {
    if (!routing.isPeer(origin)) {
      throw new FederationException(UNKNOWN_PEER, origin + " is not a peer");
    }
    if (!shares(origin)) {
      throw new FederationException(
          NOT_SHARED, "the conversation is outside the prefixes of " + origin);
    }
  }

  private void requireDialled(String origin) {
    requireShared(origin);
    if (!routing.hasUrl(origin)) {
      throw new FederationException(UNKNOWN_PEER, origin + " is a peer, but has no URL to send to");
    }
  }
}
