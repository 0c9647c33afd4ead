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
    sql.update("INSERT OR IGNORE INTO want VALUES (?, ?, ?, ?, ?, ?)", columns(peer, want));
    onWanted.accept(peer);
  }

  /** Forgets a want, and asks on from a later number if the answer has said that there is more. */
  void answered(String peer, Frame.Want want, long more) throws SQLException {
    sql.update("DELETE FROM want WHERE " + ROW, columns(peer, want));
    if (more > want.number()) {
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
                "SELECT kind, conversation, origin, audience, number FROM want WHERE peer = ? ORDER BY kind LIMIT 1",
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
