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
import java.util.function.BiPredicate;
import org.splicesig.KeyId;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.Routing;

/** Chooses, for each origin of a conversation, the sequence and the seals that an archive shows. */
final class ArchiveSequences {
  private static final int MAX_BRANCHES = 16;

  /** A seal, and the greatest position of the messages that it holds. */
  private record Choice(SequenceTable.Row row, BlockTable.Sealed seal, long last) {}

  private final Tables tables;
  private final Routing routing;

  ArchiveSequences(Tables tables, Routing routing) {
    this.tables = tables;
    this.routing = routing;
  }

  List<Histories.SealedSequence> of(String conversation, Optional<KeyId> key) throws SQLException {
    List<SequenceTable.Row> rows =
        tables.sequences.where(
            "conversation = ? AND kind < 3 AND audience IN ('*', ?) ORDER BY id DESC",
            Sql.name(conversation),
            routing.origin());
    List<Histories.SealedSequence> all = new ArrayList<>();
    for (Collection<SequenceTable.Row> ofOrigin :
        Multimaps.index(rows, SequenceTable.Row::origin).asMap().values()) {
      Optional<Choice> choice =
          key.isEmpty()
              ? Optional.empty()
              : choose(ofOrigin, (row, signer) -> signer.equals(key.get()));
      if (choice.isEmpty()) {
        choice =
            choose(
                ofOrigin,
                (row, signer) ->
                    row.kind() == SequenceTable.Kind.CURRENT
                        && !routing.isVoid(row.origin(), signer));
      }
      if (choice.isPresent()) {
        all.add(describe(choice.get(), ofOrigin));
      }
    }
    return all;
  }

  /** Returns, of the seals that are allowed, the one that holds the latest message. */
  private Optional<Choice> choose(
      Collection<SequenceTable.Row> rows, BiPredicate<SequenceTable.Row, KeyId> isAllowed)
      throws SQLException {
    List<Choice> choices = new ArrayList<>();
    for (SequenceTable.Row row : rows) {
      long[] number = {-1};
      tables.sql.scan(
          block -> {
            boolean found = isAllowed.test(row, new KeyId(block.getLong(2)));
            number[0] = found ? block.getLong(1) : -1;
            return !found;
          },
          "SELECT number, key_id FROM block WHERE sequence = ? AND length(leaves) > 0 ORDER BY number DESC",
          row.id());
      Optional<BlockTable.Sealed> seal = tables.blocks.seal(row, number[0]);
      if (seal.isPresent()) {
        long last =
            tables.sql.number(
                "SELECT max(last) FROM block WHERE sequence = ? AND number <= ?",
                row.id(),
                number[0]);
        choices.add(new Choice(row, seal.get(), last));
      }
    }
    return choices.stream()
        .max(Comparator.comparingLong(Choice::last).thenComparingLong(it -> it.row.size()));
  }

  private Histories.SealedSequence describe(Choice choice, Collection<SequenceTable.Row> ofOrigin)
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
        BlockTable.Sealed head = tables.blocks.head(other, Long.MAX_VALUE).orElseThrow();
        Histories.Stamped branch = stamped(head);
        // Under a void key it counts only for an auditor who goes by its timestamp.
        if (!routing.isVoid(other.origin(), head.key()) || branch.timestamp().isPresent()) {
          branches.add(branch);
        }
      }
    }
    return new Histories.SealedSequence(choice.row.id(), owners, stamped(choice.seal), branches);
  }

  private Histories.Stamped stamped(BlockTable.Sealed block) throws SQLException {
    return new Histories.Stamped(block.seal().signed(), tables.blocks.timestamp(block));
  }
}
