package org.splicesig.federation.internal.store.jdbc;

import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.SignedMessage;
import org.splicesig.federation.internal.store.Block;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.history.Seal;
import org.splicesig.history.Timestamp;

/** The blocks of the sequences, each with the newest seal that ends in it. */
@SuppressWarnings("EnumOrdinal") // The enums say that their order is stored.
final class BlockTable {
  /** Work that a block waits for. The order of these is stored. */
  enum Job {
    RESEAL,
    COMPACT
  }

  /** A block's row, without its leaves. */
  record Sealed(long id, long number, long first, long last, KeyId key, long root, Note seal) {}

  private static final int ROW_BYTES = 160;

  private final Sql sql;
  private final SequenceTable sequences;
  private final RootSignatureTable roots;
  private final AuthorTable authors;

  BlockTable(Sql sql, SequenceTable sequences, RootSignatureTable roots, AuthorTable authors) {
    this.sql = sql;
    this.sequences = sequences;
    this.roots = roots;
    this.authors = authors;
  }

  Optional<Sealed> seal(SequenceTable.Row sequence, long number) throws SQLException {
    return sealWhere(sequence, "number = ?", number);
  }

  /** Returns the last block that has a message at a position or before it, or has none. */
  Optional<Sealed> head(SequenceTable.Row sequence, long reach) throws SQLException {
    return sealWhere(sequence, "+first <= ? ORDER BY number DESC LIMIT 1", reach);
  }

  /** Returns the greatest position of a sequence's messages, or 0. */
  long lastPosition(SequenceTable.Row sequence) throws SQLException {
    return sql.number("SELECT max(last) FROM block WHERE sequence = ?", sequence.id());
  }

  private Optional<Sealed> sealWhere(SequenceTable.Row sequence, String condition, long argument)
      throws SQLException {
    return sql.find(
        row ->
            new Sealed(
                row.getLong(1),
                row.getLong(2),
                row.getLong(3),
                row.getLong(4),
                new KeyId(row.getLong(5)),
                row.getLong(6),
                Note.ofSeal(
                    sequence.origin(), Sql.blob(row, 7), Sql.blob(row, 8), Sql.blob(row, 9))),
        """
        SELECT block.id, number, first, last, key_id, root, seal, proof, signature
        FROM block JOIN root ON root.id = block.root WHERE sequence = ? AND\s"""
            + condition,
        sequence.id(),
        argument);
  }

  Optional<Block> get(SequenceTable.Row sequence, long number) throws SQLException {
    Optional<Block> block =
        sql.find(
            row ->
                new Block(
                    number,
                    BlockEncoding.leaves(row.getBytes(1), row.getBytes(2)),
                    Sql.blob(row, 3)),
            "SELECT places, leaves, peaks FROM block WHERE sequence = ? AND number = ?",
            sequence.id(),
            number);
    if (block.isEmpty() || sequence.kind() != SequenceTable.Kind.DERIVED) {
      return block;
    }
    SequenceTable.Row whole =
        sequences.live(sequence.conversation(), sequence.origin(), Seal.EVERYONE).orElseThrow();
    List<Block.Leaf> leaves = new ArrayList<>();
    Block source = null;
    for (Block.Leaf each : block.get().leaves()) {
      long place = each.position();
      if (source == null || place >= source.end()) {
        source = get(whole, Block.numberOf(place)).orElseThrow();
      }
      Block.Leaf leaf = source.leafAt(place);
      leaves.add(new Block.Leaf(leaf.hash(), leaf.position(), leaf.audience(), place));
    }
    return Optional.of(new Block(number, leaves, block.get().peaks()));
  }

  /** Keeps a block and its seal, in place of any with its number. */
  void put(SequenceTable.Row sequence, Block block, Note seal) throws SQLException {
    boolean isDerived = sequence.kind() == SequenceTable.Kind.DERIVED;
    SignedMessage signed = seal.signed();
    RootSignatureTable.Use root = roots.use(seal.rootSignature(), 1);
    delete(sequence, block.number());
    ByteString places = BlockEncoding.places(block, isDerived);
    ByteString hashes = isDerived ? ByteString.EMPTY : block.joinedHashes();
    long bytes =
        (long) ROW_BYTES
            + root.newBytes()
            + seal.text().size()
            + seal.proof().size()
            + block.peaks().size()
            + places.size()
            + 2L * hashes.size(); // An absent leaf has a row of about its own size.
    authors.charge(sequence.origin(), bytes);
    LongSummaryStatistics held = block.positionsFrom(0);
    try {
      long id =
          sql.number(
              "INSERT INTO block (sequence, number, first, last, key_id, root, bytes, seal, proof, peaks, places, leaves)"
                  + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
              sequence.id(),
              block.number(),
              held.getCount() == 0 ? 0 : held.getMin(),
              Math.max(0, held.getMax()),
              signed.inspect().keyId().value(),
              root.id(),
              bytes,
              seal.text(),
              seal.proof(),
              block.peaks(),
              places,
              hashes);
      sql.update(
          "INSERT INTO stamp VALUES (?, ?, NULL, NULL) ON CONFLICT DO NOTHING",
          root.id(),
          Timestamp.imprint(signed));
      if (sequence.kind() == SequenceTable.Kind.CURRENT) {
        schedule(Job.COMPACT, id);
      }
    } catch (MalformedException e) {
      throw new IllegalArgumentException("a seal is kept that was never checked", e);
    }
  }

  void delete(SequenceTable.Row sequence, long number) throws SQLException {
    sql.update("DELETE FROM block WHERE sequence = ? AND number = ?", sequence.id(), number);
  }

  /** Notes where more of a block's messages now are. */
  void locate(SequenceTable.Row sequence, Block block) throws SQLException {
    LongSummaryStatistics held = block.positionsFrom(0);
    long id =
        sql.number(
            "UPDATE block SET first = ?, last = ?, places = ? WHERE sequence = ? AND number = ? RETURNING id",
            held.getMin(),
            held.getMax(),
            BlockEncoding.places(block, /* isDerived= */ false),
            sequence.id(),
            block.number());
    schedule(Job.COMPACT, id);
  }

  Optional<ByteString> timestamp(Sealed block) throws SQLException {
    return sql.find(
        row -> Sql.blob(row, 1),
        "SELECT token FROM stamp WHERE root = ? AND token IS NOT NULL",
        block.root);
  }

  void schedule(Job job, long block) throws SQLException {
    sql.update("INSERT INTO due VALUES (?, ?) ON CONFLICT DO NOTHING", job.ordinal(), block);
  }

  void finish(Job job, long block) throws SQLException {
    sql.update("DELETE FROM due WHERE job = ? AND block = ?", job.ordinal(), block);
  }

  boolean hasDue(Job job) throws SQLException {
    return sql.number("SELECT 1 FROM due WHERE job = ? LIMIT 1", job.ordinal()) == 1;
  }
}
