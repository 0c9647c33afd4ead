package org.splicesig.federation.internal.history;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.splicesig.federation.internal.link.SealRequests;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.model.Members;

/** Asks origins for seals, over their own links or through a relay, and answers when peers ask. */
public final class SealAsker implements SealRequests {
  /** How many relays a request passes, so that none goes round a loop for ever. */
  private static final int MAX_HOPS = 4;

  private final Store store;
  private final LiveTrust trust;
  private final PeerActivities activities;
  private final Sealer sealer;

  public SealAsker(Store store, LiveTrust trust, PeerActivities activities, Sealer sealer) {
    this.store = store;
    this.trust = trust;
    this.activities = activities;
    this.sealer = sealer;
  }

  /** Asks each origin that has unsealed messages here and can be reached, and returns those. */
  List<String> askAll(String conversation) {
    Members members = members(conversation);
    List<String> asked = new ArrayList<>();
    for (String origin : store.histories().unsealedOrigins(conversation, trust.roster())) {
      if (ask(conversation, origin, members, 0)) {
        asked.add(origin);
      }
    }
    return asked;
  }

  private boolean ask(String conversation, String origin, Members members, long hops) {
    Roster roster = trust.roster();
    Optional<String> peer =
        Stream.concat(Stream.of(origin), members.via().stream())
            .filter(
                name ->
                    roster.isPeer(origin)
                        && roster.isPeer(name)
                        && activities.of(name).answersWants())
            .findFirst();
    peer.ifPresent(
        name ->
            store
                .histories()
                .want(name, Frame.Want.of(Frame.Want.Kind.SEAL, conversation, origin, "", hops)));
    return peer.isPresent();
  }

  private Members members(String conversation) {
    return requireNonNull(store.conversations().members(List.of(conversation)).get(conversation));
  }

  @Override
  public void onRequest(String peer, Frame.Want want) {
    String conversation = want.conversation();
    Roster roster = trust.roster();
    if (!roster.shares(peer, conversation)
        || !store.histories().unsealedOrigins(conversation, roster).contains(want.origin())) {
      return;
    }
    if (want.origin().equals(roster.origin())) {
      sealer.request(conversation);
    } else if (want.number() < MAX_HOPS) {
      Members members = members(conversation);
      if (members.relay() && (members.admits(peer) || members.via().equals(Optional.of(peer)))) {
        ask(conversation, want.origin(), members, want.number() + 1);
      }
    }
  }

  @Override
  public void onStrangeId() {
    sealer.suspectRestore();
  }
}
