package org.splicesig.federation.internal.store.jdbc;

import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.splicesig.federation.internal.store.Block;
import org.splicesig.federation.internal.store.BlockEvidence;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.history.Seal;

/**
 * Reads runs with the blocks that hold them. For one transaction, in which it reads each block
 * once.
 */
@SuppressWarnings("EnumOrdinal") // The enums say that their order is stored.
final class RunLoader {
  /** How far ahead it looks for blocks at a time, in positions. */
  private static final long WINDOW = 16_384;

  /**
   * About the memory of a block that has been opened to cut signatures, beside its root signature.
   */
  private static final int BLOCK_BYTES = 48 << 10;

  private record Span(SequenceTable.Row sequence, long number, long first, long last) {}

  /**
   * One origin's blocks in one conversation that have messages after one position and up to
   * another.
   */
  private record Window(long after, long through, List<Span> spans) {}

  private final Tables tables;
  private final RootSignatureTable.Reader roots;
  private final Map<List<String>, Window> windows = new HashMap<>();
  private final Map<List<Long>, BlockEvidence> blocks = new HashMap<>();
  private long blockBytes;

  RunLoader(Tables tables) {
    this.tables = tables;
    roots = tables.roots.reader();
  }

  /** Returns the run that has a position, expired or not. */
  Optional<StoredRun> at(long position) throws SQLException {
    return tables.sql.find(
        row -> {
          long last = row.getLong(1);
          int count = row.getInt(2);
          String conversation = Sql.blob(row, 3).toStringUtf8();
          String origin = row.getString(4);
          StoredRun.Form form = StoredRun.Form.values()[row.getInt(5)];
          boolean hasMessages = form == StoredRun.Form.SIGNED || form == StoredRun.Form.BARE;
          return new StoredRun(
              last,
              conversation,
              origin,
              count,
              form,
              row.getBoolean(6),
              Instant.ofEpochMilli(row.getLong(7)),
              Sql.blob(row, 9),
              form == StoredRun.Form.SIGNED ? roots.get(row.getLong(8)) : ByteString.EMPTY,
              hasMessages ? holding(conversation, origin, last - count, last) : List.of());
        },
        """
        SELECT position, count, conversation, origin, form, audience IS NOT NULL, at - waited, root, piece
        FROM run JOIN author ON author.id = run.author
        WHERE position = (SELECT min(position) FROM run WHERE position >= ?1) AND position - count < ?1
        """,
        position);
  }

  /** Returns about the memory of the blocks that it has read since the last call. */
  long takeBlockBytes() {
    long bytes = blockBytes;
    blockBytes = 0;
    return bytes;
  }

  private List<BlockEvidence> holding(String conversation, String origin, long after, long through)
      throws SQLException {
    List<String> key = List.of(conversation, origin);
    Window window = windows.get(key);
    if (window == null || after < window.after || through > window.through) {
      // A page may be read either way.
      window =
          look(
              conversation,
              origin,
              window == null || after >= window.after ? after : after - WINDOW,
              through + WINDOW);
      windows.put(key, window);
    }
    List<BlockEvidence> found = new ArrayList<>(1);
    for (Span span : window.spans) {
      if (span.last > after && span.first <= through) {
        found.add(evidence(span));
      }
    }
    return found;
  }

  private Window look(String conversation, String origin, long after, long through)
      throws SQLException {
    List<Span> spans = new ArrayList<>();
    for (SequenceTable.Row sequence : tables.sequences.withEvidence(conversation, origin)) {
      spans.addAll(
          tables.sql.list(
              row -> new Span(sequence, row.getLong(1), row.getLong(2), row.getLong(3)),
              "SELECT number, first, last FROM block INDEXED BY block_by_position WHERE sequence = ? AND last > ? AND first <= ?",
              sequence.id(),
              after,
              through));
    }
    return new Window(after, through, spans);
  }

  private BlockEvidence evidence(Span span) throws SQLException {
    List<Long> key = List.of(span.sequence.id(), span.number);
    BlockEvidence evidence = blocks.get(key);
    if (evidence == null) {
      BlockTable.Sealed sealed = tables.blocks.seal(span.sequence, span.number).orElseThrow();
      Block block = tables.blocks.get(span.sequence, span.number).orElseThrow();
      evidence =
          new BlockEvidence(
              span.sequence.id(),
              span.sequence.kind() == SequenceTable.Kind.CURRENT,
              sealed.key(),
              block,
              sealed.seal());
      blocks.put(key, evidence);
      blockBytes +=
          (long) BLOCK_BYTES * block.leaves().size() / Seal.BLOCK_LEAVES + sealed.seal().bytes();
    }
    return evidence;
  }
}
