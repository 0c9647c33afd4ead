package org.splicesig.federation.internal.store.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ComparisonChain;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.MessageId;
import org.splicesig.federation.internal.store.Block;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.history.Seal;
import org.splicesig.history.SealedBlock;
import org.splicesig.history.Sequence;

/**
 * Compares one valid seal of another origin with what is held, and then keeps it, passes over it,
 * asks for what it needs to tell, or records a branch.
 */
final class SealIntake {
  /** So that no origin can make its messages slow to read. */
  private static final int MAX_AUDIENCES = 16;

  private final Tables tables;
  private final Routing routing;
  private final Histories.Policy policy;
  private final Branches branches;
  private final NoteTable.Row arrival;
  private final Note note;
  private final Seal seal;
  private final KeyId key;
  private final String origin;
  private final long number;
  private final SequenceTable.@Nullable Row sequence;

  /** The block that is held in the seal's place, and the sequence up to that block. */
  private final @Nullable Block held;

  private final @Nullable Sequence before;

  SealIntake(
      Tables tables, Routing routing, Histories.Policy policy, NoteTable.Row arrival, Note note)
      throws SQLException, MalformedException {
    this.tables = tables;
    this.routing = routing;
    this.arrival = arrival;
    this.note = note;
    seal = note.seal();
    key = note.signed().inspect().keyId();
    origin = note.origin();
    this.policy = policy;
    branches = new Branches(tables, seal.conversation(), origin);
    number = Block.numberOf(seal.size() - 1);
    sequence = tables.sequences.live(seal.conversation(), origin, seal.audience()).orElse(null);
    held = sequence == null ? null : tables.blocks.get(sequence, number).orElse(null);
    if (number == 0) {
      before = new Sequence();
    } else if (sequence != null && sequence.size() >= seal.blockStart()) {
      before = tables.blocks.get(sequence, number - 1).orElseThrow().sequence();
    } else {
      before = null;
    }
  }

  /** Returns false if the peer has brought leaves that are not the seal's. */
  boolean run() throws SQLException, MalformedException {
    if (!isHeard()) {
      return true;
    }
    int count = (int) (seal.size() - seal.blockStart());
    Block agreeing =
        held == null || held.leaves().size() < count
            ? null
            : extend(held.leaves().subList(0, count));
    if (agreeing != null) {
      return agree(agreeing);
    }
    if (!isNewest() && !leadsToNewer()) {
      branches.addOlder(note, key);
      return true;
    }
    if (before == null) {
      ask(sequence == null ? 0 : Block.numberOf(sequence.size()));
      return true;
    }
    List<Block.Leaf> leaves = note.leaves().isEmpty() ? guess(count) : given();
    if (!fits(leaves)) {
      if (note.leaves().isEmpty()) {
        ask(number);
      }
      return note.leaves().isEmpty();
    }
    Block block = extend(leaves);
    if (block == null) {
      ask(0); // This block is right, so an earlier one differs.
    } else {
      keep(block, /* advances= */ true, /* isGuessed= */ note.leaves().isEmpty());
    }
    return true;
  }

  /** Once a later key has sealed in a conversation, an earlier one may be a thief's. */
  private boolean isHeard() throws SQLException {
    List<SequenceTable.Row> all = tables.sequences.withEvidence(seal.conversation(), origin);
    List<SequenceTable.Row> current =
        all.stream().filter(row -> row.kind() == SequenceTable.Kind.CURRENT).toList();
    if (current.stream().anyMatch(row -> routing.compareKeys(origin, row.key(), key) > 0)) {
      return false;
    }
    boolean isForUs =
        seal.audience().equals(Seal.EVERYONE) || seal.audience().equals(routing.origin());
    return sequence != null || isForUs || current.size() < MAX_AUDIENCES;
  }

  /** In a tie the one that is held stays, or a carrier could swap the two at will. */
  private boolean isNewest() {
    if (sequence == null) {
      return true;
    }
    return ComparisonChain.start()
            .compare(routing.compareKeys(origin, key, sequence.key()), 0)
            .compare(seal.time(), sequence.time())
            .compare(seal.size(), sequence.newest())
            .result()
        > 0;
  }

  /**
   * Blocks are asked for when the newest seal does not fit those that are held. The full ones in
   * the answer may be older than what a clone has sealed since. Their origin, or its relay, is
   * believed that the newest stands on them; any other carrier could swap the two at will.
   */
  private boolean leadsToNewer() throws SQLException {
    String peer = arrival.peer();
    return (arrival.answers() == Frame.Want.Kind.BLOCKS
            || arrival.answers() == Frame.Want.Kind.ALL_BLOCKS)
        && seal.size() % Seal.BLOCK_LEAVES == 0
        && (peer.equals(origin)
            || tables.members.cached(seal.conversation()).via().equals(Optional.of(peer)));
  }

  /** Returns these leaves as the seal's block, if the sequence then has the seal's root. */
  private @Nullable Block extend(List<Block.Leaf> leaves) {
    Sequence all = requireNonNull(before).copy();
    leaves.forEach(leaf -> all.append(leaf.hash()));
    return seal.matches(all) ? new Block(number, leaves, ByteString.copyFrom(all.toBytes())) : null;
  }

  /** Returns whether the seal was signed directly after these leaves. */
  private boolean fits(List<Block.Leaf> leaves) {
    try {
      return leaves.size() == seal.size() - seal.blockStart()
          && SealedBlock.of(note.signed(), Lists.transform(leaves, Block.Leaf::hash))
              .seal()
              .equals(seal);
    } catch (MalformedException e) {
      return false;
    }
  }

  /** Takes a seal of leaves that are all held. One that ends short of its block takes some back. */
  private boolean agree(Block block) throws SQLException, MalformedException {
    SequenceTable.Row row = requireNonNull(sequence);
    KeyId heldKey = tables.blocks.seal(row, number).orElseThrow().key();
    boolean isShorter = block.end() < requireNonNull(held).end();
    boolean isNews =
        isShorter
            ? isNewest()
            : !key.equals(heldKey) && (routing.compareKeys(origin, key, heldKey) > 0 || isNewest());
    if (isNews && fits(block.leaves())) {
      keep(block, isNewest(), /* isGuessed= */ false);
    }
    return true;
  }

  /** Most often a seal holds just the messages that have come since the last, in that order. */
  private List<Block.Leaf> guess(int count) throws SQLException {
    List<Block.Leaf> leaves = new ArrayList<>(held == null ? List.of() : held.leaves());
    long after = sequence == null ? 0 : tables.blocks.lastPosition(sequence);
    tables.leaves.scanLoose(
        seal.conversation(),
        origin,
        /* sent= */ false,
        after,
        Long.MAX_VALUE,
        run -> leaves.addAll(run) && leaves.size() < count);
    return leaves.subList(0, Math.min(count, leaves.size()));
  }

  private List<Block.Leaf> given() throws SQLException {
    byte[] hashes = note.leaves().toByteArray();
    List<Block.Leaf> leaves = new ArrayList<>();
    for (int i = 0; i < hashes.length / Block.HASH_BYTES; i++) {
      byte[] hash = BlockEncoding.hashAt(hashes, i);
      leaves.add(new Block.Leaf(hash, positionOf(hash).orElse(0), 0, 0));
    }
    return leaves;
  }

  private OptionalLong positionOf(byte[] hash) throws SQLException {
    return tables.identities.find(IdentityTable.Identity.of(MessageId.of(origin, hash)));
  }

  /**
   * Asks the peer for the blocks from a number on. If its answer does not do, it is asked once more
   * for all of them, and then no more.
   */
  private void ask(long from) throws SQLException {
    if (arrival.answers() != Frame.Want.Kind.ALL_BLOCKS) {
      boolean all = from == 0 || arrival.answers() == Frame.Want.Kind.BLOCKS;
      var kind = all ? Frame.Want.Kind.ALL_BLOCKS : Frame.Want.Kind.BLOCKS;
      var want = Frame.Want.of(kind, seal.conversation(), origin, seal.audience(), all ? 0 : from);
      if (!tables.notes.isAnswerComing(arrival, want)) {
        tables.wants.addForBlocks(arrival.peer(), want);
      }
    }
  }

  private void keep(Block block, boolean advances, boolean isGuessed)
      throws SQLException, MalformedException {
    SequenceTable.Row row =
        sequence != null
            ? sequence
            : tables.sequences.add(origin, seal, key, SequenceTable.Kind.CURRENT, 0, 0);
    boolean extendsHeld = held == null || block.joinedHashes().startsWith(held.joinedHashes());
    int known = held != null && extendsHeld ? held.leaves().size() : 0;
    BlockTable.Sealed replaced = tables.blocks.seal(row, number).orElse(null);
    boolean isReseal = replaced != null && !replaced.key().equals(key);
    if (!extendsHeld) {
      // By the last block's key: a new one has sealed the blocks before the difference by now.
      KeyId lastKey = tables.blocks.head(row, Long.MAX_VALUE).orElseThrow().key();
      if (routing.compareKeys(origin, key, lastKey) <= 0 && branches.areFull()) {
        return;
      }
      branches.cutOff(row, number);
    } else if (replaced != null && policy.getsTimestamps()) {
      tables.earlier.keep(row, replaced, known, key);
    }
    long lastHeld = tables.blocks.lastPosition(row);
    tables.blocks.put(
        row, block, Note.ofSeal(origin, note.text(), note.proof(), note.rootSignature()));
    if (advances) {
      tables.sequences.advance(
          row, seal, key, extendsHeld ? Math.max(row.size(), seal.size()) : seal.size());
    }
    if (known < block.leaves().size() && isGuessed) {
      // Its news is the next loose leaves, so none has been overtaken.
      tables.leaves.dropLoose(
          seal.conversation(), origin, block.leafAt(block.end() - 1).position());
    } else if (known < block.leaves().size()) {
      // A message that has overtaken another is in the next seal. One that two pass over is not.
      tables.leaves.dropLoose(seal.conversation(), origin, lastHeld);
      tables.leaves.dropLoose(
          seal.conversation(), origin, block.leaves().subList(known, block.leaves().size()));
    }
    noteAbsent(row, block, known, isReseal, lastHeld > 0);
    passOn(row, block, isReseal ? 0 : known);
    if (number > 0
        && routing.compareKeys(origin, key, tables.blocks.seal(row, number - 1).orElseThrow().key())
            > 0) {
      ask(0); // The new key's seals of the blocks before this one have been missed.
    }
  }

  /**
   * Lists the new leaves whose messages have not come, and asks for those that were not withheld.
   */
  private void noteAbsent(
      SequenceTable.Row row, Block block, int known, boolean isReseal, boolean heldAnyBefore)
      throws SQLException {
    BitSet withheld = BitSet.valueOf(note.withheld().toByteArray());
    boolean isTaken = tables.members.cached(seal.conversation()).admits(origin);
    boolean holdsAny = heldAnyBefore;
    boolean vouchesAnew = false;
    boolean wants = false;
    for (int i = 0; i < block.leaves().size(); i++) {
      Block.Leaf leaf = block.leaves().get(i);
      holdsAny |= leaf.position() > 0;
      if (leaf.position() == 0 && i < known) {
        // The peer may have had no valid copy to give the last time.
        wants |=
            tables
                .leaves
                .absence(row, MessageId.of(origin, leaf.hash()))
                .filter(it -> !it.isWithheld())
                .isPresent();
        vouchesAnew |= isReseal;
      } else if (leaf.position() == 0 && positionOf(leaf.hash()).isEmpty()) {
        // A relay's word counts only for what came before all that it has passed on, as for a late
        // joiner. Otherwise it could drop a message and call it withheld.
        boolean isWithheld =
            !isTaken || (withheld.get(i) && (arrival.peer().equals(origin) || !holdsAny));
        tables.leaves.addAbsent(row, block.start() + i, leaf.hash(), isWithheld);
        vouchesAnew = true;
        wants |= !isWithheld;
      }
    }
    if (vouchesAnew) {
      tables.inbox.releaseUnsealed(seal.conversation());
    }
    for (String peer : wants ? ImmutableSet.of(arrival.peer(), origin) : Set.<String>of()) {
      tables.wants.add(
          peer,
          Frame.Want.of(
              Frame.Want.Kind.MESSAGES,
              seal.conversation(),
              origin,
              seal.audience(),
              block.start()));
    }
  }

  /** Queues the seal for those who were passed the messages that it is news of. */
  private void passOn(SequenceTable.Row row, Block block, int firstNew) throws SQLException {
    LongSummaryStatistics news = block.positionsFrom(firstNew);
    // What has not come would have been passed to today's members.
    long now = tables.positions.last() + 1;
    boolean isWhole = news.getCount() == block.leaves().size() - firstNew;

    List<String> to =
        tables
            .recipients
            .passed(
                seal.conversation(), Math.min(now, news.getMin()), isWhole ? news.getMax() : now)
            .stream()
            .filter(peer -> routing.shares(peer, seal.conversation()) && routing.hasUrl(peer))
            .toList();
    tables.dispatches.addSeals(to, row.id(), number, number, List.of(origin, arrival.peer()));
  }
}
