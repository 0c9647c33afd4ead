package org.splicesig.federation.internal.store;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.KeyId;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.federation.trust.TrustStore;

/**
 * All that a node keeps. Safe for any thread. Its methods block, unless they say otherwise.
 *
 * <p>Each method is atomic, and a read sees only whole writes. A write that says <b>durable</b>
 * survives a loss of power once it returns. One that says <b>not synced</b> survives the end of the
 * process; a loss of power may undo it, which costs only some work done again.
 *
 * <p>A method that fails throws a {@link FederationException} for {@code STORE_FAILING}, and never
 * a driver's exception. A write that fails may have been saved all the same, whole.
 */
public interface Store extends TrustStore, AutoCloseable {
  Conversations conversations();

  Outboxes outboxes();

  Histories histories();

  Cluster cluster();

  // Sending.

  /** What became of one request to send. */
  sealed interface Sent {}

  /** The request's signed messages, which are cut out as they are asked for. */
  record Accepted(List<SignedMessage> messages) implements Sent {}

  /** None of the request was stored. */
  record Refused(FederationException cause) implements Sent {}

  /**
   * Puts each request's drafts in their conversations and their peers' outboxes, in order, unless
   * one reuses an id or breaks its {@link MemberRules}. A draft that repeats an id is answered as
   * it was the first time, and is not stored again. <b>Durable.</b>
   *
   * @param signed all the drafts, in {@code order}
   */
  List<Sent> send(List<List<Draft>> requests, LeafOrder order, SignedBatch signed, Routing routing);

  // Inboxes.

  /**
   * A batch that a link has brought, and the indexes of the messages to keep.
   *
   * @param evidence the same messages, if they have been found valid already
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Received(ByteString id, Cutter bundle, int[] indexes, @Nullable Cutter evidence) {
    public Received(ByteString id, Cutter bundle, int[] indexes) {
      this(id, bundle, indexes, null);
    }
  }

  /** What a write has not kept of what it was brought, and how many messages it has published. */
  record Intake(List<Declined> declined, int published) {}

  /** So many messages of a batch that were not kept. */
  record Declined(Frame.Refusal refusal, int messages) {}

  /** All that a peer's inbox holds, and how many of those messages are set aside. */
  record InboxTotals(long messages, long bytes, long setAside) {}

  /** A piece in an inbox, whose ids count up in the order of arrival. */
  record Waiting(long id, long arrival, KeyId key, Piece piece, ByteString rootSignature) {}

  /** What a waiting piece has been found to be. */
  enum Outcome {
    /**
     * It is published, without the messages that have been before. Where a later key than its own
     * has sealed, it is treated as revoked.
     */
    VALID,
    /** It is dropped. */
    REJECTED,
    /** It is set aside until {@link #release}. */
    UNKNOWN_KEY,
    /**
     * What a seal under a later key holds of it is published. The rest is set aside until it
     * expires.
     */
    REVOKED
  }

  /**
   * A waiting piece's outcome, with its evidence if it is valid, or as it came if it is revoked.
   */
  record Judged(long id, Outcome outcome, @Nullable Cutter evidence) {}

  /** Messages that were set aside, and have been dropped unread. */
  record Dropped(String peer, boolean revoked, long messages) {}

  /**
   * Adds to a peer's inbox, with the id of the last batch that this covers. It declines what no
   * member has written, and what the peer forwards for an origin that is over its quota. A batch
   * that has evidence is published at once, if the routing is current and that changes no
   * conversation's order. <b>Durable.</b>
   */
  Intake receive(
      String peer, List<Received> bundles, List<Note> notes, ByteString lastId, Routing routing);

  /** Returns why nothing more should be read from a peer for now, if so. */
  Optional<String> lackOfRoomFor(String peer);

  InboxTotals inboxTotals(String peer);

  /**
   * Adds a listener for peers that have brought something to be relayed. It is called after the
   * write, and must not block.
   */
  void onRelayable(Consumer<Set<String>> listener);

  /**
   * Returns the id that {@link #receive} last stored, or no bytes. To name it to the peer is to
   * acknowledge it, so all up to it is <b>durable</b>, even if that write reported a failure.
   */
  ByteString lastReceived(String peer);

  /** Returns the peers whose inboxes hold anything. */
  List<String> peersWithInbox();

  /** Returns the peers from which a selection has pieces waiting. */
  List<String> peersWaitingIn(Selection selection);

  /** Returns a peer's oldest waiting pieces of a selection, up to about so many messages. */
  List<Waiting> waitingIn(Selection selection, String peer, int messages);

  /** Returns a peer's oldest waiting pieces, up to an id and about so many messages. */
  List<Waiting> waitingThrough(long id, String peer, int messages);

  /** Returns the id of a peer's newest waiting piece, or 0. */
  long newestWaiting(String peer);

  /**
   * Returns, oldest first, one message of each later batch that says it is spliced to an arrival,
   * or to the one before it in this list. Checking the last would authenticate them all.
   */
  List<Bundle> splicedAfter(long arrival, int limit);

  /**
   * Moves pieces out of an inbox, and returns how many messages that has published. A relay puts
   * those in the other members' outboxes in the same step. It moves none unless the routing is
   * current, since the verdicts may then be wrong. <b>Durable.</b>
   *
   * @param isNews whether their conversations have news again, as they had when the pieces came
   */
  int settle(String peer, List<Judged> pieces, boolean isNews, Routing routing);

  /**
   * Sets aside what a peer has sent, from the first piece that its revoked key signed. The peer
   * sends all that again, and the later pieces would otherwise be read first. <b>Durable.</b>
   */
  void supersede(String peer, KeyId revoked);

  /**
   * Has some of a peer's pieces wait again that were set aside for want of the first of these keys
   * that has any. Returns how many keys before that one have none. <b>Not synced.</b>
   */
  int release(String peer, List<KeyId> keys);

  /**
   * Drops some of the oldest that lack a key, if they alone take over half of a peer's inbox.
   * <b>Durable.</b>
   */
  Optional<Dropped> dropExcess(String peer);

  // The whole.

  /**
   * Has {@link #maintain} drop what an origin has written so far, and what is in its inbox, unless
   * it has become a peer again. <b>Durable.</b>
   */
  void purge(String origin, Routing routing);

  /** Returns why nothing new should be stored. Publishing and reading go on. It never blocks. */
  Optional<String> trouble();

  /** Throws if there is {@link #trouble}. */
  default void requireRoom() {
    Optional<String> trouble = trouble();
    if (trouble.isPresent()) {
      throw new FederationException(FederationException.Reason.STORE_FAILING, trouble.get());
    }
  }

  /**
   * Returns a count that goes up after each write of this process's, and each of another's that
   * leaves work to do. Maintenance or a lease is written every second. It never blocks.
   */
  long writes();

  /** Returns whether a read or write has failed since the last that showed it to work. */
  boolean isFailing();

  /**
   * Returns the free space that {@link #maintain} last found on its disk, or -1 if that cannot be
   * seen. It never blocks.
   */
  long freeBytes();

  /**
   * Looks at the disk, tries a failing store again, gives up the outboxes of origins that are no
   * longer peers, and drops a part of what has expired. Returns whether more should follow at once.
   * For one thread. What it drops is <b>durably</b> gone.
   */
  boolean maintain(Supplier<? extends Routing> routing, Consumer<Dropped> onDrop);

  @Override
  PeerList peers();

  /** <b>Durable.</b> */
  @Override
  void changePeers(UnaryOperator<PeerList> edit);

  @Override
  KeyRing keys();

  /** <b>Durable.</b> */
  @Override
  void changeKeys(UnaryOperator<KeyRing> edit);

  /** Waits for the transactions under way. Later calls throw {@code CLOSED}. */
  @Override
  void close();
}
