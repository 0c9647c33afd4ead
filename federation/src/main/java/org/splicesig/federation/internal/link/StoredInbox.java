package org.splicesig.federation.internal.link;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableIntArray;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.federation.internal.link.protocol.LinkException;
import org.splicesig.federation.internal.link.protocol.PeerInbox;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.internal.trust.PeerActivity;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.federation.internal.wire.PeerText;
import org.splicesig.federation.model.PeerStatus;
import org.splicesig.history.Seal;

/**
 * A peer's inbox in the store. Arrivals are hashed and cut, and verified only if a reader follows
 * them.
 */
final class StoredInbox implements PeerInbox {
  /** A few bytes on the wire can be a row each, and others wait for the store meanwhile. */
  private static final int TRANSACTION_PIECES = 2048;

  private final String peer;

  private final LiveTrust trust;
  private final Arrivals arrivals;
  private final PeerActivity activity;
  private final Consumer<String> onOpen;

  /** What all of one link's inboxes write to. Once it is open, its lease fences that. */
  private final AtomicReference<Store> store;

  private StoredInbox(
      String peer,
      AtomicReference<Store> store,
      LiveTrust trust,
      Arrivals arrivals,
      PeerActivity activity,
      Consumer<String> onOpen) {
    this.peer = peer;
    this.store = store;
    this.trust = trust;
    this.arrivals = arrivals;
    this.activity = activity;
    this.onOpen = onOpen;
  }

  /** Returns the admission for one link; {@code onOpen} hears of the peer once it is proven. */
  static Admission admission(
      Store store,
      LiveTrust trust,
      Arrivals arrivals,
      PeerActivities activities,
      Consumer<String> onOpen) {
    var ofLink = new AtomicReference<>(store);
    return new Admission() {
      @Override
      public PeerInbox admit(String origin) throws LinkException {
        if (trust.roster().peer(origin).isEmpty()) {
          throw new LinkException(origin + " is not a peer of " + trust.roster().origin());
        }
        if (activities.of(origin).isCutOff()) {
          throw new LinkException(origin + " is cut off for a while, for sending invalid messages");
        }
        return new StoredInbox(origin, ofLink, trust, arrivals, activities.of(origin), onOpen);
      }

      @Override
      public void unproven(String origin, String cause) {
        if (trust.roster().peer(origin).isPresent()) {
          activities.of(origin).unproven(cause);
        }
      }
    };
  }

  private Store store() {
    return requireNonNull(store.get());
  }

  @Override
  public ByteString open(boolean knowsSeals) {
    // A link that another process has from the peer may be dead, and can store nothing after this.
    store.set(store().cluster().seize(LinkJobs.from(peer)).store());
    activity.knowsSeals(knowsSeals);
    activity.pause(Optional.empty());
    onOpen.accept(peer);
    return store().lastReceived(peer);
  }

  @Override
  public boolean hasRoom() {
    Optional<String> trouble = store().trouble().or(() -> store().lackOfRoomFor(peer));
    activity.pause(trouble.map(why -> "it is not being read: " + why));
    return trouble.isEmpty();
  }

  @Override
  public Frame.Ack store(Queue<Frame.Batch> batches) {
    Roster roster = trust.roster();
    List<Store.Received> bundles = new ArrayList<>();
    List<Store.Declined> declined = new ArrayList<>();
    List<Store.Declined> malformed = new ArrayList<>();
    List<Note> notes = new ArrayList<>();
    Frame.Batch batch;
    int pieces = 0;
    do {
      batch = batches.remove();
      if (!batch.notes().isEmpty()) {
        notes.addAll(sift(batch.notes(), roster));
        pieces += batch.notes().size();
        continue;
      }
      int count = 1;
      try {
        Bundle bundle = Bundles.decode(batch.bundle());
        count = Math.max(1, bundle.messages().size());
        bundles.add(sift(batch.id(), Cutter.of(bundle), roster, declined));
        pieces += (int) bundle.messages().stream().map(Message::context).distinct().count();
      } catch (MalformedException e) {
        String reason = PeerText.printable("malformed: " + e.reason());
        malformed.add(new Store.Declined(new Frame.Refusal(batch.id(), reason, List.of()), count));
        pieces++;
      }
    } while (pieces < TRANSACTION_PIECES && !batches.isEmpty());
    ByteString lastId = batch.id();
    declined.addAll(
        arrivals.receive(
            peer, bundles, roster, all -> store().receive(peer, all, notes, lastId, roster)));

    // Only what is malformed is a strike: operators can disagree on prefixes and members in good
    // faith.
    declined.forEach(each -> activity.reject(each.messages(), each.refusal().reason()));
    malformed.forEach(each -> activity.strike(each.messages(), each.refusal().reason()));
    declined.addAll(malformed);
    PeerStatus.Rejections earlier = activity.takeUntold();
    return new Frame.Ack(
        lastId,
        earlier.messages() + declined.stream().mapToLong(Store.Declined::messages).sum(),
        declined.isEmpty()
            ? earlier.reason()
            : declined.get(declined.size() - 1).refusal().reason(),
        List.copyOf(Lists.transform(declined, Store.Declined::refusal)));
  }

  @Override
  public Optional<Frame.Want> nextWant() {
    return store().histories().nextWant(peer);
  }

  @Override
  public void store(Frame.Want want, Frame.Answer answer) {
    Roster roster = trust.roster();
    List<Store.Received> bundles = new ArrayList<>();
    int messages = 0;
    try {
      for (ByteString encoded : answer.bundles()) {
        Bundle bundle = Bundles.decode(encoded);
        messages += bundle.messages().size();
        if (messages > Seal.BLOCK_LEAVES) {
          throw new MalformedException("an answer has more messages than a block");
        }
        bundles.add(sift(ByteString.EMPTY, Cutter.of(bundle), roster, new ArrayList<>()));
      }
    } catch (MalformedException e) {
      activity.strike(1, "malformed: " + e.reason());
    }
    store()
        .histories()
        .answered(peer, want, answer.more(), bundles, sift(answer.notes(), roster), roster);
  }

  @Override
  public void recheck() {
    store().histories().want(peer, Frame.Want.of(Frame.Want.Kind.HEADS, "", "", "", 0));
    store().histories().want(peer, Frame.Want.of(Frame.Want.Kind.ERASURES, "", "", "", 0));
  }

  /** Returns the notes that can be read, are of another origin, and are within the prefixes. */
  private List<Note> sift(List<Note> notes, Roster roster) {
    List<Note> allowed = new ArrayList<>();
    for (Note note : notes) {
      try {
        if (roster.objection(peer, note.origin(), note.conversation()).isEmpty()
            && !note.origin().equals(roster.origin())) {
          allowed.add(note.recut());
        }
      } catch (MalformedException e) {
        activity.strike(1, PeerText.printable("malformed: " + e.reason()));
      }
    }
    return allowed;
  }

  /** Returns the messages to which the roster has no objection, and declines the others. */
  private Store.Received sift(
      ByteString id, Cutter bundle, Roster roster, List<Store.Declined> declined) {
    Map<String, Optional<String>> objections = new HashMap<>();
    ListMultimap<String, String> byReason = LinkedListMultimap.create();
    ImmutableIntArray.Builder allowed = ImmutableIntArray.builder();
    for (int i = 0; i < bundle.messages().size(); i++) {
      String conversation = bundle.messages().get(i).context();
      Optional<String> objection =
          objections.computeIfAbsent(
              conversation, name -> roster.objection(peer, bundle.origin(), name));
      if (objection.isEmpty()) {
        allowed.add(i);
      } else {
        byReason.put(objection.get(), conversation);
      }
    }
    byReason
        .asMap()
        .forEach(
            (reason, names) ->
                declined.add(
                    new Store.Declined(
                        new Frame.Refusal(id, reason, ImmutableSet.copyOf(names).asList()),
                        names.size())));
    return new Store.Received(id, bundle, allowed.build().toArray());
  }

  @Override
  public void refuseKeys(String reason) {
    activity.strike(1, reason);
  }

  @Override
  public void gap() {
    activity.gap("this node");
  }
}
