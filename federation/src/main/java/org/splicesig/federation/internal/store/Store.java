package org.splicesig.federation.internal.store;

import com.google.protobuf.ByteString;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.KeyId;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.federation.internal.wire.BatchId;
import org.splicesig.federation.internal.wire.Resumption;
import org.splicesig.federation.model.ConversationList;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.PeerStatus;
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
  /** About the most that one page of a conversation holds. */
  int PAGE_BYTES = 4 << 20;

  // Sending.

  /** What became of one request to send. */
  sealed interface Sent {}

  /** The request's signed messages, which are cut out as they are asked for. */
  record Accepted(List<SignedMessage> messages) implements Sent {}

  /** None of the request was stored. */
  record Refused(FederationException cause) implements Sent {}

  /**
   * Puts each request's drafts in their conversations and their peers' outboxes, in order, unless
   * one reuses an id or an outbox is full. A draft that repeats an id is answered as it was the
   * first time, and is not stored again. <b>Durable.</b>
   *
   * @param signed all the drafts in order, each with its peers as splice hints
   */
  List<Sent> send(List<List<Draft>> requests, SignedBatch signed);

  /**
   * Puts valid bundles, which each fit a frame, in every one of the outboxes, or in none if one is
   * full. <b>Durable.</b>
   */
  void forward(List<Bundle> bundles, List<String> to);

  // Outboxes.

  /**
   * A batch in an outbox.
   *
   * @param ownKey the key that signed it, if it was sent from here; null if it is forwarded
   */
  record Queued(BatchId id, String origin, ByteString bundle, @Nullable KeyId ownKey) {}

  /**
   * Decides where a new link goes on, from the last batch that the peer says it has stored. What
   * follows that place counts as unacknowledged again, and so does all from the first batch that a
   * {@code stale} key signed. <b>Durable.</b>
   */
  Resumption resume(String peer, BatchId stored, Collection<KeyId> stale);

  /** Returns the next batches: at least one if there is any, and about a megabyte at most. */
  List<Queued> queued(String peer, long after);

  /**
   * Puts bundles in the place of the next batches, which hold the same messages under another key.
   * <b>Durable</b>, so that the peer never names a batch that a crash could take back.
   */
  void replace(String peer, long after, List<Cutter> signedAgain);

  /** Notes that the peer has stored all up to a position. <b>Not synced.</b> */
  void acknowledge(String peer, long position);

  /** Returns the origins whose messages have ever been forwarded to a peer. */
  List<String> forwardedOrigins(String peer);

  // Inboxes.

  /** A bundle that a link has brought, and the indexes of the messages to keep. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Received(Cutter bundle, int[] indexes) {}

  /** A piece in an inbox, whose ids count up in the order of arrival. */
  record Waiting(long id, long arrival, KeyId key, Piece piece, ByteString rootSignature) {}

  /** What a waiting piece has been found to be. */
  enum Outcome {
    /** It is published, without the messages that have been before. */
    VALID,
    /** It is dropped. */
    REJECTED,
    /** It is set aside until {@link #release}. */
    UNKNOWN_KEY,
    /** It is set aside until it expires. */
    REVOKED
  }

  /** A waiting piece's outcome, with its evidence if it is valid. */
  record Judged(long id, Outcome outcome, @Nullable Cutter evidence) {}

  /** Messages that were set aside, and have been dropped unread. */
  record Dropped(String peer, boolean revoked, long messages) {}

  /** Adds to a peer's inbox, with the id of the last batch that this covers. <b>Durable.</b> */
  void receive(String peer, List<Received> bundles, ByteString lastId);

  /**
   * Returns the id that {@link #receive} last stored, or no bytes. To name it to the peer is to
   * acknowledge it, so all up to it is <b>durable</b>, even if that write reported a failure.
   */
  ByteString lastReceived(String peer);

  /** Returns the peers whose inboxes hold anything. */
  List<String> peersWithInbox();

  /** Returns the peers from which a conversation has pieces waiting. */
  List<String> peersWaitingIn(String conversation);

  /** Returns a peer's oldest waiting pieces of one conversation, up to about so many messages. */
  List<Waiting> waitingIn(String conversation, String peer, int messages);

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
   * Moves pieces out of an inbox, and returns how many messages that has published. <b>Durable.</b>
   *
   * @param isNews whether their conversations have news again, as they had when the pieces came
   */
  int settle(List<Judged> pieces, boolean isNews);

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

  // Conversations.

  /**
   * Where a read starts; with no cursor, at the oldest that is kept.
   *
   * @param mustBeKept whether to throw {@code CURSOR_EXPIRED} if retention has passed the cursor,
   *     or this store did not issue it. Otherwise the read starts at what is left
   */
  record Start(Optional<Cursor> after, boolean mustBeKept) {}

  /** A published piece, whose messages have consecutive positions up to {@code last}. */
  record Run(Cursor last, Piece piece, ByteString rootSignature) {}

  /** The runs that hold a page. The first may begin before the start. */
  record Runs(Cursor start, List<Run> runs) {}

  /** Returns the runs that hold the next {@code limit} messages, or fewer if they are large. */
  Runs read(String conversation, Start start, int limit);

  /** Counts the messages that {@link #read} would find, and stops once there are {@code enough}. */
  int count(String conversation, Start start, int enough);

  /** Returns the cursor that the newest {@code count} messages follow. */
  Cursor beforeLast(String conversation, int count);

  /** Returns the first of these names that a conversation has. */
  Optional<String> firstExisting(Collection<String> names);

  /** Returns the conversations under a prefix to which anything has come, verified or not. */
  ConversationList news(String prefix, Optional<Cursor> after, int limit);

  /** Returns the cursor that the news of the latest {@code count} under a prefix follows. */
  Cursor beforeLastNews(String prefix, int count);

  // The whole.

  /**
   * Adds a listener for conversations that may have news. It is called after the write, and must
   * not block.
   */
  void onNews(Consumer<Set<String>> listener);

  /** Adds one for peers whose outboxes may have grown. */
  void onQueued(Consumer<Set<String>> listener);

  PeerStatus.Backlog backlog(String peer);

  /** Returns why nothing new should be stored. Publishing and reading go on. It never blocks. */
  Optional<String> trouble();

  /** Throws if there is {@link #trouble}. */
  default void requireRoom() {
    Optional<String> trouble = trouble();
    if (trouble.isPresent()) {
      throw new FederationException(FederationException.Reason.STORE_FAILING, trouble.get());
    }
  }

  /** Returns whether a read or write has failed since the last that showed it to work. */
  boolean isFailing();

  /** Returns the free space that {@link #maintain} last found on its disk. It never blocks. */
  long freeBytes();

  /**
   * Looks at the disk, tries a failing store again, and drops a part of what has expired. Returns
   * whether more should follow at once. For one thread. What it drops is <b>durably</b> gone.
   */
  boolean maintain(Consumer<Dropped> onDrop);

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
