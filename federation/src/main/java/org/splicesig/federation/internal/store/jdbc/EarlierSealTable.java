package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.splicesig.KeyId;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.history.Seal;

/**
 * The seals that later ones of their blocks have replaced, at a holder that gets timestamps. Only
 * the first seal of a message shows that it is older than a theft that its origin claims later.
 */
final class EarlierSealTable {
  private final Sql sql;
  private final AuthorTable authors;

  EarlierSealTable(Sql sql, AuthorTable authors) {
    this.sql = sql;
    this.authors = authors;
  }

  /**
   * Keeps a block's seal, which holds so many of its leaves, before one under {@code next} replaces
   * it. Of one key's seals, one at a time waits here for its timestamp: so an origin can neither
   * outrun the authority by sealing often, nor pile them up while that is down.
   */
  void keep(SequenceTable.Row sequence, BlockTable.Sealed block, int count, KeyId next)
      throws SQLException {
    if (block.key().equals(next) && lacksTimestamp(block.root()) && hasOneWaiting(sequence)) {
      return;
    }
    long bytes =
        sql.number(
            """
            INSERT INTO earlier SELECT sequence, number, ?, key_id, root,
              bytes - length(peaks) - length(places) - 2 * length(leaves), seal, proof
            FROM block WHERE id = ? ON CONFLICT DO NOTHING RETURNING bytes
            """,
            count,
            block.id());
    if (bytes > 0) {
      sql.update("UPDATE root SET uses = uses + 1 WHERE id = ?", block.root());
      authors.charge(sequence.origin(), bytes);
    }
  }

  private boolean hasOneWaiting(SequenceTable.Row sequence) throws SQLException {
    return lacksTimestamp(
        sql.number(
            "SELECT root FROM earlier WHERE sequence = ? ORDER BY number DESC, count DESC LIMIT 1",
            sequence.id()));
  }

  private boolean lacksTimestamp(long root) throws SQLException {
    return sql.number("SELECT 1 FROM stamp WHERE root = ? AND token IS NULL", root) == 1;
  }

  /** Returns the longest of a sequence's seals that a view allows, be it replaced or not. */
  Optional<BlockTable.Sealed> longest(SequenceTable.Row sequence, Histories.View view)
      throws SQLException {
    return sql.find(
        row ->
            new BlockTable.Sealed(
                0,
                row.getLong(1),
                0,
                0,
                new KeyId(row.getLong(2)),
                row.getLong(3),
                Note.ofSeal(
                    sequence.origin(), Sql.blob(row, 4), Sql.blob(row, 5), Sql.blob(row, 6))),
        """
        SELECT number, key_id, seals.root, seal, proof, signature FROM (
          SELECT number, count, key_id, root, seal, proof FROM earlier WHERE sequence = ?1 UNION ALL
          SELECT number, ?2, key_id, root, seal, proof FROM block WHERE sequence = ?1) AS seals
        JOIN root ON root.id = seals.root JOIN stamp ON stamp.root = seals.root
        WHERE (?3 = 0 OR key_id = ?4) AND (?5 = 0 OR at < ?6)
        ORDER BY number DESC, count DESC LIMIT 1
        """,
        sequence.id(),
        Seal.BLOCK_LEAVES,
        view.key().isPresent(),
        view.key().map(KeyId::value).orElse(0L),
        view.before().isPresent(),
        view.before().map(Instant::getEpochSecond).orElse(0L));
  }
}
