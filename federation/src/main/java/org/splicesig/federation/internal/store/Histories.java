package org.splicesig.federation.internal.store;

import com.google.protobuf.ByteString;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.splicesig.KeyId;
import org.splicesig.SignedMessage;
import org.splicesig.federation.internal.wire.Erasure;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.HistoryStatus;
import org.splicesig.history.Seal;
import org.splicesig.history.Timestamp;

/**
 * The part of a {@link Store} that holds sequences, seals and erasures, under the same rules.
 *
 * <p>A published message's leaf is <em>loose</em> until a seal holds it. A <em>note</em> is a seal
 * or an erasure that a peer has brought. A <em>want</em> is a question for a peer, which is kept
 * until it is answered.
 */
public interface Histories {
  // This node's own seals. For one thread at a time.

  /**
   * A block that is to be sealed, whose leaves from {@code firstNew} on are news to their
   * audiences.
   */
  record Unsigned(Seal seal, Block block, int firstNew) {}

  /**
   * The seals that are due in one conversation.
   *
   * @param looseThrough the position of the last loose leaf that they hold, or 0
   * @param dueBlocks the blocks that then no longer wait to be sealed again
   */
  record Plan(
      String conversation,
      List<Unsigned> blocks,
      long looseThrough,
      List<Long> dueBlocks,
      Basis basis) {}

  /**
   * The state that a plan was made in.
   *
   * @param growth goes up with each seal of this node's that is kept in the conversation
   */
  record Basis(Cursor reached, long growth) {}

  /**
   * What waits to be sealed: the time of the oldest news, and whether any block needs a new seal.
   */
  record Backlog(long through, Optional<Instant> since, boolean hasDueBlocks) {}

  /** One erasure of this node's own messages, for peers that have all been sent them. */
  record Untold(Erasure erasure, List<String> to, List<Long> positions) {}

  Backlog unsealed();

  /**
   * Has all this node's blocks sealed again, and its erasures told again, unless this was its key
   * the last time too. Returns whether it has changed. <b>Durable.</b>
   */
  boolean sealWith(KeyId key, Routing routing);

  /** Has the last block of each of this node's sequences sealed again. <b>Durable.</b> */
  void resealHeads(Routing routing);

  /**
   * Plans the next seals, of about so many leaves, for news up to a position. It changes nothing.
   */
  List<Plan> plan(Optional<String> conversation, long through, int leaves, Routing routing);

  /**
   * Keeps the plans' blocks with their seals, and queues those for their audiences. <b>Durable.</b>
   */
  void keep(List<Plan> plans, List<SignedMessage> seals, Routing routing);

  /** Returns some of this node's erasures that its current key has not signed. */
  List<Untold> untold(Routing routing);

  /** Queues those, signed, in order. <b>Durable.</b> */
  void tell(List<Untold> erasures, List<SignedMessage> signed, Routing routing);

  // Peers' notes. For one thread at a time.

  /** A note that waits. It may be checked once {@code isBehindMessages} is false. */
  record Waiting(long id, String peer, String conversation, boolean isBehindMessages, Note note) {}

  /** What its signature has been found to be. */
  enum Check {
    VALID,
    /** It is kept until {@link #retryNotes}. */
    UNKNOWN_KEY,
    DROPPED
  }

  record Checked(Waiting waiting, Check check) {}

  /** The settings that decide how much is kept as evidence against an origin. */
  record Policy(boolean keepsErased, boolean getsTimestamps) {}

  /**
   * Returns some of each peer's oldest notes. Those that messages hold up come only if few wait.
   */
  List<Waiting> notes();

  /**
   * Compares each valid seal with what is held, and keeps it, asks for what it lacks, or records a
   * branch. It follows each valid erasure unless the policy keeps what is erased. Both are passed
   * on to those who were passed the messages. Returns the peers that brought false leaves.
   * <b>Durable.</b>
   */
  List<String> settle(List<Checked> notes, Policy policy, Routing routing);

  /** Has the notes wait again whose keys were unknown. */
  void retryNotes();

  // Wants.

  /** Keeps a question for a peer. <b>Not synced.</b> */
  void want(String peer, Frame.Want want);

  Optional<Frame.Want> nextWant(String peer);

  /** Some messages of a run. */
  record Slice(StoredRun run, int from, int to) {}

  /** What a peer may have of what it wants, as far as one frame goes, and where to go on, or 0. */
  record Found(List<Note> notes, List<Slice> messages, long more) {}

  Found find(String peer, Frame.Want want, Routing routing);

  /**
   * Stores an answer as {@link Store#receive} would, and forgets or advances its want.
   * <b>Durable.</b>
   */
  void answered(
      String peer,
      Frame.Want want,
      long more,
      List<Store.Received> bundles,
      List<Note> notes,
      Routing routing);

  /** Adds a listener for peers of which there is something to ask. It must not block. */
  void onWanted(Consumer<Set<String>> listener);

  // The rest.

  /**
   * Does a part of what has to come before any seal is made or checked: listing the leaves of a
   * store from before seals, and telling readers of revocations. Returns whether there was any to
   * do.
   */
  boolean prepare(Routing routing);

  /** Drops some signatures that seals have made needless, and returns whether there are more. */
  boolean compact(Routing routing);

  /**
   * Erases messages, or throws {@code UNKNOWN_MESSAGE} and erases none. When it returns they are
   * <b>durably</b> gone from every file of the store.
   */
  void erase(Erasure erasure, Routing routing);

  /** A seal, with its timestamp if it has one. */
  record Stamped(SignedMessage seal, Optional<ByteString> timestamp) {}

  /**
   * One origin's sequence, as far as a seal holds it.
   *
   * @param owners the sequence that has its blocks, by the number of the first of them
   */
  record SealedSequence(
      long id, NavigableMap<Long, Long> owners, Stamped seal, List<Stamped> branches) {}

  /**
   * Which seals an archive is to show in place of the newest.
   *
   * @param key that of the seal of a sequence
   * @param before what the timestamp of that seal, and of each branch, is older than
   */
  record View(Optional<KeyId> key, Optional<Instant> before) {}

  /**
   * Returns, for an archive, each origin's sequence under its newest seal that counts; or under the
   * longest that the view asks for, if the origin has one.
   */
  List<SealedSequence> sequences(String conversation, View view, Routing routing);

  Optional<Block> block(long sequence, long number);

  /** Returns the run with the message at a position, unless that has expired. */
  Optional<StoredRun> runAt(long position);

  /**
   * Returns the origins with messages in a conversation that their current keys have not sealed.
   */
  List<String> unsealedOrigins(String conversation, Routing routing);

  /** Returns whether a seal of that origin's, for messages up to a position, may be on its way. */
  boolean awaitsSeal(String conversation, String origin, long through, Routing routing);

  /** Returns the imprint that has waited longest for a timestamp, anywhere or in a conversation. */
  Optional<ByteString> unstamped(Optional<String> conversation);

  /** Keeps the timestamp of the imprint that {@link #unstamped} has given. <b>Durable.</b> */
  void stamp(ByteString imprint, Timestamp timestamp);

  /**
   * Returns the gaps and branches; with {@code settledOnly}, not the gaps that may yet be filled.
   */
  HistoryStatus status(boolean settledOnly);
}
