package org.splicesig.federation.internal.store.jdbc;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.splicesig.MessageId;
import org.splicesig.federation.internal.store.Block;

/**
 * The two ways in which messages and seals can be out of step. A <em>loose</em> leaf is of a
 * message that no seal holds yet. An <em>absent</em> one is in a seal, and its message has never
 * come.
 */
final class LeafTable {
  private final Sql sql;
  private final SequenceTable sequences;
  private final BlockTable blocks;

  LeafTable(Sql sql, SequenceTable sequences, BlockTable blocks) {
    this.sql = sql;
    this.sequences = sequences;
    this.blocks = blocks;
  }

  /** One origin's messages that have consecutive positions up to {@code last}. */
  record Loose(String conversation, List<MessageId> ids, long last) {}

  /**
   * Lists messages as loose.
   *
   * @param audience null unless this node has sent them
   */
  void addLoose(List<Loose> runs, @Nullable Long audience, long at) throws SQLException {
    List<@Nullable Object[]> rows = new ArrayList<>(runs.size());
    for (Loose run : runs) {
      ByteBuffer hashes = ByteBuffer.allocate(run.ids.size() * Block.HASH_BYTES);
      run.ids.forEach(id -> hashes.put(id.leafHash()));
      rows.add(
          new @Nullable Object[] {
            run.last,
            Sql.name(run.conversation),
            run.ids.get(0).origin(),
            audience,
            at,
            hashes.array()
          });
    }
    sql.insertAll(
        "INSERT INTO loose VALUES %s ON CONFLICT (position) DO UPDATE SET"
            + " audience = excluded.audience, at = excluded.at, leaves = excluded.leaves",
        rows);
  }

  interface Visitor {
    boolean wantsMore(List<Block.Leaf> run) throws SQLException;
  }

  /**
   * Visits an origin's loose leaves in a conversation, a run at a time, after a position.
   *
   * @param sent whether to visit those that this node has sent, or else the others
   */
  void scanLoose(
      String conversation, String origin, boolean sent, long after, long through, Visitor visitor)
      throws SQLException {
    sql.scan(
        row -> {
          byte[] hashes = row.getBytes(3);
          int count = hashes.length / Block.HASH_BYTES;
          long position = row.getLong(1) - count;
          long audience = row.getLong(2);
          List<Block.Leaf> run = new ArrayList<>(count);
          for (int i = 0; i < count; i++) {
            if (++position > after) {
              run.add(new Block.Leaf(BlockEncoding.hashAt(hashes, i), position, audience, 0));
            }
          }
          return visitor.wantsMore(run);
        },
        """
        SELECT position, audience, leaves FROM loose
        WHERE conversation = ? AND origin = ? AND position > ? AND position <= ?
        AND (audience IS NOT NULL) = (? = 1) ORDER BY position
        """,
        Sql.name(conversation),
        origin,
        after,
        through,
        sent);
  }

  /** Forgets an origin's loose leaves in a conversation up to a position. */
  void dropLoose(String conversation, String origin, long through) throws SQLException {
    dropLoose(conversation, origin, Range.openClosed(0L, through));
  }

  /** Forgets those runs of them that end in one of these leaves. */
  void dropLoose(String conversation, String origin, List<Block.Leaf> held) throws SQLException {
    RangeSet<Long> positions = TreeRangeSet.create();
    held.forEach(leaf -> positions.add(Range.openClosed(leaf.position() - 1, leaf.position())));
    for (Range<Long> range : positions.asRanges()) {
      dropLoose(conversation, origin, range);
    }
  }

  private void dropLoose(String conversation, String origin, Range<Long> positions)
      throws SQLException {
    sql.update(
        "DELETE FROM loose WHERE conversation = ? AND origin = ? AND position > ? AND position <= ?",
        Sql.name(conversation),
        origin,
        positions.lowerEndpoint(),
        positions.upperEndpoint());
  }

  void addAbsent(SequenceTable.Row sequence, long place, byte[] hash, boolean isWithheld)
      throws SQLException {
    var identity = IdentityTable.Identity.of(MessageId.of(sequence.origin(), hash));
    sql.queue(
        "INSERT INTO absent VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        identity.high(),
        identity.low(),
        sequence.id(),
        place,
        isWithheld);
  }

  /** Forgets the absent leaves of a block that is leaving its sequence. */
  void dropAbsent(SequenceTable.Row sequence, Block block) throws SQLException {
    for (Block.Leaf leaf : block.leaves()) {
      if (leaf.position() == 0) {
        takePlaces(sequence, MessageId.of(sequence.origin(), leaf.hash()), block.start());
      }
    }
  }

  private List<Long> takePlaces(SequenceTable.Row sequence, MessageId id, long from)
      throws SQLException {
    var identity = IdentityTable.Identity.of(id);
    return sql.list(
        row -> row.getLong(1),
        "DELETE FROM absent WHERE high = ? AND low = ? AND sequence = ? AND place >= ? RETURNING place",
        identity.high(),
        identity.low(),
        sequence.id(),
        from);
  }

  /** Returns those of some conversations in which any leaf is absent. */
  Set<String> withAbsences(Set<String> conversations) throws SQLException {
    Set<String> found = new HashSet<>();
    sql.scanIn(
        row -> found.add(Sql.blob(row, 1).toStringUtf8()),
        "SELECT column1 FROM (VALUES %s) AS names WHERE EXISTS (SELECT 1 FROM sequence WHERE conversation = column1 AND lacking > 0)",
        conversations.stream().map(Sql::name).toList());
    return found;
  }

  /** Where a sequence has a leaf whose message has never come. */
  record Absence(long place, boolean isWithheld) {}

  Optional<Absence> absence(SequenceTable.Row sequence, MessageId id) throws SQLException {
    var identity = IdentityTable.Identity.of(id);
    return sql.find(
        row -> new Absence(row.getLong(1), row.getBoolean(2)),
        "SELECT place, withheld FROM absent WHERE high = ? AND low = ? AND sequence = ? LIMIT 1",
        identity.high(),
        identity.low(),
        sequence.id());
  }

  /**
   * Puts one origin's messages, which have consecutive positions up to {@code last}, in the places
   * that seals have kept for them. Returns how many there are up to the last that has no such
   * place.
   */
  int fill(String conversation, List<MessageId> ids, long last) throws SQLException {
    var filled = new BitSet();
    for (SequenceTable.Row sequence : sequences.current(conversation, ids.get(0).origin())) {
      Map<Long, Map<Long, Long>> positions = new HashMap<>();
      for (int i = 0; i < ids.size() && sequence.lacking() > 0; i++) {
        for (long place : takePlaces(sequence, ids.get(i), 0)) {
          filled.set(i);
          positions
              .computeIfAbsent(Block.numberOf(place), unused -> new HashMap<>())
              .put(place, last - ids.size() + 1 + i);
        }
      }
      for (Map.Entry<Long, Map<Long, Long>> found : positions.entrySet()) {
        Block block = blocks.get(sequence, found.getKey()).orElseThrow();
        List<Block.Leaf> leaves = new ArrayList<>(block.leaves());
        found
            .getValue()
            .forEach(
                (place, position) ->
                    leaves.set((int) (place - block.start()), block.leafAt(place).at(position)));
        blocks.locate(sequence, new Block(block.number(), leaves, block.peaks()));
      }
    }
    return filled.previousClearBit(ids.size() - 1) + 1;
  }
}
