package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.splicesig.MessageId;
import org.splicesig.federation.internal.store.Block;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.HistoryFrames;
import org.splicesig.federation.internal.wire.Note;

/** Finds what one peer may have of what it asks for. Anything else gets an empty answer. */
final class WantFinder {
  private static final int ANSWER_BYTES = 512 << 10;
  private static final int ROWS_AT_ONCE = 256;
  private static final Histories.Found NOTHING = new Histories.Found(List.of(), List.of(), 0);

  private final Tables tables;
  private final Routing routing;
  private final String peer;
  private final PageBudget budget = new PageBudget(HistoryFrames.MAX_NOTES, ANSWER_BYTES);

  WantFinder(Tables tables, Routing routing, String peer) {
    this.tables = tables;
    this.routing = routing;
    this.peer = peer;
  }

  Histories.Found find(Frame.Want want) throws SQLException {
    return switch (want.kind()) {
      case SEAL ->
          heads(
              tables.sequences.where(
                  "conversation = ? AND origin = ? AND audience IN ('*', ?)",
                  Sql.name(want.conversation()),
                  want.origin(),
                  peer),
              false);
      case HEADS ->
          heads(
              tables.sequences.where("id > ? ORDER BY id LIMIT " + ROWS_AT_ONCE, want.number()),
              true);
      case BLOCKS, ALL_BLOCKS, MESSAGES -> {
        Optional<SequenceTable.Row> row =
            tables.sequences.live(want.conversation(), want.origin(), want.audience());
        if (row.isEmpty()) {
          yield NOTHING;
        }
        var rights = new Rights(row.get());
        yield want.kind() == Frame.Want.Kind.MESSAGES
            ? messages(rights, want)
            : blocks(rights, want.number());
      }
      case ERASURES -> erasures(want.number());
      case OTHER -> NOTHING;
    };
  }

  /** What the peer may have of one sequence. */
  private final class Rights {
    final SequenceTable.Row sequence;
    final boolean isOwn;
    final List<RecipientTable.Stretch> stretches;

    /** It may have the blocks that begin at this position or before; none if it is negative. */
    final long reach;

    Rights(SequenceTable.Row sequence) throws SQLException {
      this.sequence = sequence;
      isOwn = sequence.origin().equals(routing.origin());
      // To be a member gives no right to other origins' messages, except while they are relayed.
      var other = isOwn ? RecipientTable.Role.RELAYED : RecipientTable.Role.MEMBER;
      stretches =
          tables.recipients.of(sequence.conversation(), peer).stream()
              .filter(it -> it.role() != other)
              .toList();
      if (!routing.shares(peer, sequence.conversation())) {
        reach = -1;
      } else {
        reach =
            switch (sequence.kind()) {
              case CURRENT ->
                  stretches.stream().mapToLong(RecipientTable.Stretch::through).max().orElse(-1);
              case DERIVED ->
                  sequence.audience().equals(peer)
                          && stretches.stream().noneMatch(RecipientTable.Stretch::isMember)
                      ? Long.MAX_VALUE
                      : -1;
              case BRANCH -> -1;
            };
      }
    }

    boolean mayHave(Block.Leaf leaf) throws SQLException {
      long position = leaf.position();
      if (isOwn && tables.sql.number("SELECT 1 FROM erasure WHERE position = ?", position) == 1) {
        return false;
      }
      return (leaf.audience() > 0 && tables.audiences.peers(leaf.audience()).contains(peer))
          || stretches.stream().anyMatch(it -> it.overlaps(position, position) && !it.isMember());
    }

    /** What has not come here is withheld only if it was from this node too. */
    boolean isWithheld(Block.Leaf leaf) throws SQLException {
      return leaf.position() > 0
          ? !mayHave(leaf)
          : tables
              .leaves
              .absence(sequence, MessageId.of(sequence.origin(), leaf.hash()))
              .map(LeafTable.Absence::isWithheld)
              .orElse(true);
    }
  }

  private Histories.Found heads(List<SequenceTable.Row> rows, boolean goesOn) throws SQLException {
    List<Note> notes = new ArrayList<>();
    for (SequenceTable.Row row : rows) {
      long reach = row.origin().equals(peer) ? -1 : new Rights(row).reach;
      Optional<BlockTable.Sealed> head =
          reach < 0 ? Optional.empty() : tables.blocks.head(row, reach);
      head.ifPresent(found -> notes.add(found.seal()));
      if (head.isPresent() && !budget.take(1, head.get().seal().bytes())) {
        return new Histories.Found(notes, List.of(), goesOn ? row.id() : 0);
      }
    }
    boolean more = goesOn && rows.size() == ROWS_AT_ONCE;
    return new Histories.Found(notes, List.of(), more ? rows.get(rows.size() - 1).id() : 0);
  }

  private Histories.Found erasures(long after) throws SQLException {
    List<ErasedTable.Warrant> rows = tables.erased.warrantsAfter(after, ROWS_AT_ONCE);
    List<Note> notes = new ArrayList<>();
    for (ErasedTable.Warrant row : rows) {
      if (row.peers().contains(peer) && routing.shares(peer, row.conversation())) {
        Note note = tables.erased.note(row);
        notes.add(note);
        if (!budget.take(1, note.bytes())) {
          return new Histories.Found(notes, List.of(), row.id());
        }
      }
    }
    boolean more = rows.size() == ROWS_AT_ONCE;
    return new Histories.Found(notes, List.of(), more ? rows.get(rows.size() - 1).id() : 0);
  }

  private Histories.Found blocks(Rights rights, long from) throws SQLException {
    long last =
        rights.reach < 0
            ? -1
            : tables
                .blocks
                .head(rights.sequence, rights.reach)
                .map(BlockTable.Sealed::number)
                .orElse(-1L);
    List<Note> notes = new ArrayList<>();
    for (long number = from; number <= last; number++) {
      Block block = tables.blocks.get(rights.sequence, number).orElseThrow();
      var withheld = new BitSet();
      for (int i = 0; i < block.leaves().size(); i++) {
        withheld.set(i, rights.isWithheld(block.leaves().get(i)));
      }
      Note note =
          tables
              .blocks
              .seal(rights.sequence, number)
              .orElseThrow()
              .seal()
              .withLeaves(block.joinedHashes(), withheld);
      notes.add(note);
      if (!budget.take(1, note.bytes()) && number < last) {
        return new Histories.Found(notes, List.of(), number + 1);
      }
    }
    return new Histories.Found(notes, List.of(), 0);
  }

  /** Gives the messages that the peer lacks, and for those that are erased the warrants. */
  private Histories.Found messages(Rights rights, Frame.Want want) throws SQLException {
    Block block =
        rights.reach < 0
            ? null
            : tables.blocks.get(rights.sequence, Block.numberOf(want.number())).orElse(null);
    if (block == null) {
      return NOTHING;
    }
    BitSet lacking = BitSet.valueOf(want.lacking().toByteArray());
    var loader = new RunLoader(tables);
    List<Histories.Slice> slices = new ArrayList<>();
    Set<Note> warrants = new LinkedHashSet<>();
    boolean hasRoom = true;
    for (long place = want.number(); place < block.end(); place++) {
      Block.Leaf leaf = block.leafAt(place);
      if (!lacking.get((int) (place - block.start()))
          || leaf.position() <= tables.positions.expired()
          || !rights.mayHave(leaf)) {
        continue;
      }
      Histories.Slice last = slices.isEmpty() ? null : slices.get(slices.size() - 1);
      if (last != null
          && last.to() < last.run().count()
          && last.run().positionOf(last.to()) == leaf.position()) {
        slices.set(slices.size() - 1, new Histories.Slice(last.run(), last.from(), last.to() + 1));
        continue;
      }
      if (!hasRoom) {
        return new Histories.Found(List.copyOf(warrants), slices, place);
      }
      StoredRun run = loader.at(leaf.position()).orElse(null);
      if (run == null || !run.conversation().equals(want.conversation())) {
        continue;
      }
      if (run.hasMessages()) {
        long bytes = run.content().size() + run.rootSignature().size() + loader.takeBlockBytes();
        hasRoom = budget.take(0, bytes);
        if (!hasRoom && !(slices.isEmpty() && warrants.isEmpty())) {
          return new Histories.Found(List.copyOf(warrants), slices, place);
        }
        int index = (int) (leaf.position() - run.positionOf(0));
        slices.add(new Histories.Slice(run, index, index + 1));
      } else {
        Optional<Note> warrant =
            tables.erased.warrant(want.conversation(), MessageId.of(want.origin(), leaf.hash()));
        if (warrant.isPresent() && warrants.add(warrant.get())) {
          hasRoom = budget.take(1, warrant.get().bytes());
        }
      }
    }
    return new Histories.Found(List.copyOf(warrants), slices, 0);
  }
}
