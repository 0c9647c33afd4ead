package org.splicesig.federation.internal.store.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.protobuf.ByteString;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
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
  /** How far it first looks for blocks, in positions. Each further look goes four times as far. */
  private static final long WINDOW = 16_384;

  /**
   * About the memory of a block that has been opened to cut signatures, beside its root signature.
   */
  private static final int BLOCK_BYTES = 48 << 10;

  private static final String ROWS =
"""
SELECT position, count, conversation, origin, form, audience IS NOT NULL, at - waited, root,
  EXISTS (SELECT 1 FROM sequence WHERE sequence.conversation = run.conversation
    AND sequence.origin = author.origin AND kind < 2 AND run.position - run.count
      < (SELECT max(last) FROM block WHERE block.sequence = sequence.id)), piece
FROM run CROSS JOIN author ON author.id = run.author
""";

  /** A run's own columns. It may be sealed if any block of its origin reaches as far. */
  private record Row(
      long last,
      int count,
      String conversation,
      String origin,
      StoredRun.Form form,
      boolean isOwn,
      Instant receivedAt,
      long root,
      boolean mayBeSealed,
      ByteString content) {
    static Row of(ResultSet row) throws SQLException {
      return new Row(
          row.getLong(1),
          row.getInt(2),
          Sql.blob(row, 3).toStringUtf8(),
          row.getString(4),
          StoredRun.Form.values()[row.getInt(5)],
          row.getBoolean(6),
          Instant.ofEpochMilli(row.getLong(7)),
          row.getLong(8),
          row.getBoolean(9),
          Sql.blob(row, 10));
    }
  }

  private record Span(SequenceTable.Row sequence, long number, long first, long last) {}

  /**
   * One origin's blocks in one conversation that have messages after one position and up to
   * another.
   */
  private record Window(long after, long through, List<Span> spans) {}

  private final Tables tables;
  private final Map<Long, ByteString> roots = new HashMap<>();

  /** The rows that were read last, by position. */
  private final NavigableMap<Long, Row> rows = new TreeMap<>();

  private final Map<List<String>, Window> windows = new HashMap<>();
  private final Map<List<Long>, BlockEvidence> blocks = new HashMap<>();
  private long blockBytes;

  RunLoader(Tables tables) {
    this.tables = tables;
  }

  /**
   * Reads the runs that end at these positions, which are about to be asked for and not changed.
   */
  void readAhead(List<Long> positions) throws SQLException {
    rows.clear();
    tables.sql.scanIn(
        row -> rows.put(row.getLong(1), Row.of(row)), ROWS + "WHERE position IN (%s)", positions);
    readRoots(rows.values());
  }

  /** Keeps only those that these rows need, so that neighbours under one root read it once. */
  private void readRoots(Collection<Row> some) throws SQLException {
    Set<Long> needed =
        some.stream()
            .filter(row -> row.form == StoredRun.Form.SIGNED)
            .map(Row::root)
            .collect(Collectors.toSet());
    if (!roots.keySet().containsAll(needed)) {
      roots.keySet().retainAll(needed);
      roots.putAll(tables.roots.read(Sets.difference(needed, roots.keySet())));
    }
  }

  /** Returns the run that has a position, expired or not. */
  Optional<StoredRun> at(long position) throws SQLException {
    Map.Entry<Long, Row> ahead = rows.ceilingEntry(position);
    Row row =
        ahead != null && ahead.getKey() - ahead.getValue().count < position
            ? ahead.getValue()
            : tables
                .sql
                .find(
                    Row::of,
                    ROWS
                        + "WHERE position = (SELECT min(position) FROM run WHERE position >= ?1) AND position - count < ?1",
                    position)
                .orElse(null);
    if (row == null) {
      return Optional.empty();
    }
    readRoots(List.of(row));
    boolean hasMessages = row.form == StoredRun.Form.SIGNED || row.form == StoredRun.Form.BARE;
    return Optional.of(
        new StoredRun(
            row.last,
            row.conversation,
            row.origin,
            row.count,
            row.form,
            row.isOwn,
            row.receivedAt,
            row.content,
            row.form == StoredRun.Form.SIGNED
                ? requireNonNull(roots.get(row.root))
                : ByteString.EMPTY,
            hasMessages && row.mayBeSealed
                ? holding(row.conversation, row.origin, row.last - row.count, row.last)
                : List.of()));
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
      long reach =
          window == null ? WINDOW : Math.min(4 * (window.through - window.after), 64 * WINDOW);
      // A page may be read either way.
      window =
          look(
              conversation,
              origin,
              window == null || after >= window.after ? after : after - reach,
              through + reach);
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
