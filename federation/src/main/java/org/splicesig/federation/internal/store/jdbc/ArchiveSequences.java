package org.splicesig.federation.internal.store.jdbc;

import com.google.common.collect.Multimaps;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.Routing;

/** Chooses, for each origin of a conversation, the sequence and the seals that an archive shows. */
final class ArchiveSequences {
  private static final int MAX_BRANCHES = 16;

  /** A seal, its size, and the greatest position of the messages in its blocks. */
  private record Choice(SequenceTable.Row row, BlockTable.Sealed seal, long size, long last) {}

  /** Gives the seal with which a sequence could be shown. */
  private interface Finder {
    Optional<BlockTable.Sealed> sealOf(SequenceTable.Row row) throws SQLException;
  }

  private final Tables tables;
  private final Routing routing;

  ArchiveSequences(Tables tables, Routing routing) {
    this.tables = tables;
    this.routing = routing;
  }

  List<Histories.SealedSequence> of(String conversation, Histories.View view) throws SQLException {
    List<SequenceTable.Row> rows =
        tables.sequences.where(
            "conversation = ? AND kind < 2 AND audience IN ('*', ?) ORDER BY id DESC",
            Sql.name(conversation),
            routing.origin());
    List<Histories.SealedSequence> all = new ArrayList<>();
    for (Collection<SequenceTable.Row> ofOrigin :
        Multimaps.index(rows, SequenceTable.Row::origin).asMap().values()) {
      Optional<Choice> choice =
          view.key().isEmpty() ? Optional.empty() : choose(ofOrigin, row -> asked(row, view));
      if (choice.isEmpty()) {
        choice = choose(ofOrigin, this::newest);
      }
      if (choice.isPresent()) {
        all.add(describe(choice.get(), ofOrigin, view));
      }
    }
    return all;
  }

  private Optional<BlockTable.Sealed> asked(SequenceTable.Row row, Histories.View view)
      throws SQLException {
    boolean hasLeaves = row.kind() == SequenceTable.Kind.CURRENT || row.parent() != 0;
    return hasLeaves ? tables.earlier.longest(row, view) : Optional.empty();
  }

  /** Returns a current sequence's last seal under a key that is not void. */
  private Optional<BlockTable.Sealed> newest(SequenceTable.Row row) throws SQLException {
    if (row.kind() != SequenceTable.Kind.CURRENT) {
      return Optional.empty();
    }
    long[] number = {-1};
    tables.sql.scan(
        block -> {
          boolean isVoid = routing.isVoid(row.origin(), new KeyId(block.getLong(2)));
          number[0] = isVoid ? -1 : block.getLong(1);
          return isVoid;
        },
        "SELECT number, key_id FROM block WHERE sequence = ? ORDER BY number DESC",
        row.id());
    return tables.blocks.seal(row, number[0]);
  }

  /** Returns, of the seals that are found, the one that holds the latest message. */
  private Optional<Choice> choose(Collection<SequenceTable.Row> rows, Finder finder)
      throws SQLException {
    List<Choice> choices = new ArrayList<>();
    for (SequenceTable.Row row : rows) {
      BlockTable.Sealed seal = finder.sealOf(row).orElse(null);
      if (seal != null) {
        long last =
            tables.sql.number(
                "SELECT max(last) FROM block WHERE sequence = ? AND number <= ?",
                row.id(),
                seal.number());
        try {
          choices.add(new Choice(row, seal, seal.seal().seal().size(), last));
        } catch (MalformedException e) {
          throw new SQLException("a seal in the store is damaged", e);
        }
      }
    }
    return choices.stream()
        .max(Comparator.comparingLong(Choice::last).thenComparingLong(Choice::size));
  }

  private Histories.SealedSequence describe(
      Choice choice, Collection<SequenceTable.Row> ofOrigin, Histories.View view)
      throws SQLException {
    NavigableMap<Long, Long> owners = new TreeMap<>();
    for (long number = choice.seal.number(); number >= 0; ) {
      SequenceTable.Row owner = tables.sequences.ownerOf(choice.row, number).orElseThrow();
      owners.put(owner.base(), owner.id());
      number = owner.base() - 1;
    }
    List<Histories.Stamped> branches = new ArrayList<>();
    for (SequenceTable.Row other : ofOrigin) {
      boolean isRival =
          other.kind() == SequenceTable.Kind.BRANCH
              || choice.row.kind() == SequenceTable.Kind.BRANCH;
      if (isRival
          && !other.equals(choice.row)
          && other.audience().equals(choice.row.audience())
          && branches.size() < MAX_BRANCHES) {
        BlockTable.Sealed seal = rivalSeal(other, view).orElse(null);
        // Under a void key it counts only for an auditor who goes by its timestamp.
        if (seal != null
            && (!routing.isVoid(other.origin(), seal.key())
                || tables.blocks.timestamp(seal).isPresent())) {
          branches.add(stamped(seal));
        }
      }
    }
    return new Histories.SealedSequence(choice.row.id(), owners, stamped(choice.seal), branches);
  }

  private Optional<BlockTable.Sealed> rivalSeal(SequenceTable.Row rival, Histories.View view)
      throws SQLException {
    return rival.kind() == SequenceTable.Kind.BRANCH && view.before().isPresent()
        ? tables.earlier.longest(rival, new Histories.View(Optional.empty(), view.before()))
        : tables.blocks.head(rival, Long.MAX_VALUE);
  }

  private Histories.Stamped stamped(BlockTable.Sealed block) throws SQLException {
    return new Histories.Stamped(block.seal().signed(), tables.blocks.timestamp(block));
  }
}
