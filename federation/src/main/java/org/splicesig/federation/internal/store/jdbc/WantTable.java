package org.splicesig.federation.internal.store.jdbc;

import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.splicesig.federation.internal.store.Block;
import org.splicesig.federation.internal.wire.Frame;

/** What is to be asked of each peer. A want stays until it is answered, so it outlives its link. */
final class WantTable {
  private static final String ROW =
      "peer = ? AND kind = ? AND conversation = ? AND origin = ? AND audience = ? AND number = ?";

  /** For each peer. A seal that needs blocks costs its origin no quota, so these need a limit. */
  private static final int MAX_FOR_BLOCKS = 4096;

  private final Sql sql;
  private final SequenceTable sequences;
  private final BlockTable blocks;
  private final Consumer<String> onWanted;

  WantTable(Sql sql, SequenceTable sequences, BlockTable blocks, Consumer<String> onWanted) {
    this.sql = sql;
    this.sequences = sequences;
    this.blocks = blocks;
    this.onWanted = onWanted;
  }

  private static Object[] columns(String peer, Frame.Want want) {
    return new Object[] {
      peer,
      want.kind().number,
      Sql.name(want.conversation()),
      want.origin(),
      want.audience(),
      want.number()
    };
  }

  void add(String peer, Frame.Want want) throws SQLException {
    if (want.kind() == Frame.Want.Kind.HEADS || want.kind() == Frame.Want.Kind.ERASURES) {
      // One pass through all that the peer has at a time.
      sql.update("DELETE FROM want WHERE peer = ? AND kind = ?", peer, want.kind().number);
    }
    sql.update(
        "INSERT INTO want VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", columns(peer, want));
    onWanted.accept(peer);
  }

  /**
   * Adds one for blocks. If there are too many, the peer is asked later for all its newest seals.
   */
  void addForBlocks(String peer, Frame.Want want) throws SQLException {
    long open =
        sql.number(
            "SELECT count(*) FROM want WHERE peer = ? AND kind IN (?, ?)",
            peer,
            Frame.Want.Kind.BLOCKS.number,
            Frame.Want.Kind.ALL_BLOCKS.number);
    add(peer, open < MAX_FOR_BLOCKS ? want : Frame.Want.of(Frame.Want.Kind.HEADS, "", "", "", 0));
  }

  /** Forgets a want, and asks on from a later number if the answer has said that there is more. */
  void answered(String peer, Frame.Want want, long more) throws SQLException {
    boolean wasOpen = sql.update("DELETE FROM want WHERE " + ROW, columns(peer, want)) > 0;
    if (wasOpen && more > want.number()) {
      add(
          peer,
          Frame.Want.of(want.kind(), want.conversation(), want.origin(), want.audience(), more));
    }
  }

  /**
   * Returns the most urgent. One for messages names those of its block that still have not come.
   */
  Optional<Frame.Want> next(String peer) throws SQLException {
    Frame.Want want =
        sql.find(
                row ->
                    Frame.Want.of(
                        Frame.Want.Kind.of(row.getLong(1)),
                        Sql.blob(row, 2).toStringUtf8(),
                        row.getString(3),
                        row.getString(4),
                        row.getLong(5)),
                "SELECT kind, conversation, origin, audience, number FROM want WHERE peer = ? ORDER BY kind, conversation, origin, audience, number LIMIT 1",
                peer)
            .orElse(null);
    if (want == null || want.kind() != Frame.Want.Kind.MESSAGES) {
      return Optional.ofNullable(want);
    }
    var lacking = new BitSet();
    Optional<SequenceTable.Row> sequence =
        sequences.live(want.conversation(), want.origin(), want.audience());
    Optional<Block> block =
        sequence.isEmpty()
            ? Optional.empty()
            : blocks.get(sequence.get(), Block.numberOf(want.number()));
    List<Block.Leaf> leaves = block.map(Block::leaves).orElse(List.of());
    IntStream.range(0, leaves.size())
        .filter(i -> leaves.get(i).position() == 0)
        .forEach(lacking::set);
    return Optional.of(
        new Frame.Want(
            want.kind(),
            want.conversation(),
            want.origin(),
            want.audience(),
            want.number(),
            ByteString.copyFrom(lacking.toByteArray())));
  }
}
