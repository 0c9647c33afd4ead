package org.splicesig.federation.internal.store.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.splicesig.Cutter;
import org.splicesig.KeyId;
import org.splicesig.SignedMessage;
import org.splicesig.federation.internal.store.Block;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.trust.KeyLineage;
import org.splicesig.history.Seal;
import org.splicesig.history.Sequence;

/**
 * Plans this node's seals, and keeps them once they are signed. Nothing is written in between, so a
 * crash or a failing key leaves all as it was.
 *
 * <p>The sequence {@code *} has every message. Members are sent its seals. Any other peer has a
 * sequence of its own, so that it learns nothing of the messages that were not for it.
 */
final class OwnSeals {
  private static final int MAX_CONVERSATIONS = 16_384;

  /** What a seal costs beside its block, in leaves. */
  private static final int SEAL_COST = 8;

  private final Tables tables;
  private final Routing routing;
  private long leavesLeft;

  OwnSeals(Tables tables, Routing routing) {
    this.tables = tables;
    this.routing = routing;
  }

  List<Histories.Plan> plan(Optional<String> only, long through, int leaves) throws SQLException {
    leavesLeft = leaves;
    List<Histories.Plan> plans = new ArrayList<>();
    for (String conversation : only.isPresent() ? Set.of(only.get()) : withWork(through)) {
      if (leavesLeft > 0) {
        Histories.Plan plan = plan(conversation, through);
        if (!plan.blocks().isEmpty() || !plan.dueBlocks().isEmpty()) {
          plans.add(plan);
        }
      }
    }
    return plans;
  }

  private Set<String> withWork(long through) throws SQLException {
    Set<String> names = new LinkedHashSet<>();
    var rows = new PageBudget(leavesLeft, Long.MAX_VALUE);
    Sql.Row<Boolean> add =
        row -> {
          names.add(Sql.blob(row, 1).toStringUtf8());
          return rows.take(1, 0) && names.size() < MAX_CONVERSATIONS;
        };
    // News first, so that a long reseal does not keep it waiting.
    tables.sql.scan(
        add,
        "SELECT conversation FROM loose WHERE audience IS NOT NULL AND position <= ? ORDER BY position",
        through);
    tables.sql.scan(
        add,
        "SELECT conversation FROM due JOIN block ON block.id = due.block JOIN sequence ON sequence.id = block.sequence WHERE job = 0");
    return names;
  }

  private Histories.Plan plan(String conversation, long through) throws SQLException {
    record Due(long block, String audience, long number) {}
    Set<String> members = tables.recipients.everMembers(conversation);
    Map<String, Growth> sequences = new LinkedHashMap<>();
    Growth whole = growth(sequences, conversation, Seal.EVERYONE);
    List<Long> dueBlocks = new ArrayList<>();
    for (Due due :
        tables.sql.list(
            row -> new Due(row.getLong(1), row.getString(2), row.getLong(3)),
            """
            SELECT block.id, audience, number FROM sequence CROSS JOIN block ON block.sequence = sequence.id
            CROSS JOIN due ON job = 0 AND due.block = block.id WHERE conversation = ? AND origin = ?
            ORDER BY kind, audience, number
            """,
            Sql.name(conversation),
            routing.origin())) {
      if (leavesLeft <= 0) {
        // Holders need each sequence's seals in order, so the news must wait for the rest.
        return finish(conversation, sequences, 0, dueBlocks);
      }
      dueBlocks.add(due.block);
      if (!members.contains(due.audience)) {
        growth(sequences, conversation, due.audience).reseal(due.number);
      }
    }
    long[] last = {0};
    tables.leaves.scanLoose(
        conversation,
        routing.origin(),
        /* sent= */ true,
        0,
        through,
        run -> {
          long audience = run.get(0).audience();
          List<Growth> direct = new ArrayList<>();
          for (String peer :
              audience == 0
                  ? Set.<String>of()
                  : Sets.difference(tables.audiences.peers(audience), members)) {
            direct.add(growth(sequences, conversation, peer));
          }
          for (Block.Leaf leaf : run) {
            var placed = new Block.Leaf(leaf.hash(), leaf.position(), audience, whole.append(leaf));
            for (Growth sequence : direct) {
              sequence.append(placed);
            }
            last[0] = leaf.position();
          }
          return leavesLeft > 0;
        });
    return finish(conversation, sequences, last[0], dueBlocks);
  }

  private Histories.Plan finish(
      String conversation, Map<String, Growth> sequences, long last, List<Long> dueBlocks)
      throws SQLException {
    List<Histories.Unsigned> blocks = new ArrayList<>();
    sequences.values().forEach(sequence -> blocks.addAll(sequence.finish()));
    return new Histories.Plan(
        conversation,
        blocks,
        last,
        dueBlocks,
        new Histories.Basis(
            tables.positions.cursor(tables.positions.last(), 0), growth(conversation)));
  }

  private long growth(String conversation) throws SQLException {
    return tables.sql.number(
        "SELECT sum(size + time) FROM sequence WHERE conversation = ? AND origin = ?",
        Sql.name(conversation),
        routing.origin());
  }

  /**
   * Throws if another process has gone on to seal with a later key. Holders would take what this
   * one signs for a thief's.
   */
  static void requireLatest(Tables tables, Routing routing, KeyId key) throws SQLException {
    if (routing.standing(routing.origin(), key) == KeyLineage.Standing.TRUSTED) {
      return;
    }
    Optional<KeyId> sealing =
        tables.sql.find(
            row -> new KeyId(row.getLong(1)),
            "SELECT sealing_key FROM counter WHERE sealing_key <> ?",
            key.value());
    if (sealing.isPresent() && routing.compareKeys(routing.origin(), key, sealing.get()) <= 0) {
      throw new FederationException(
          FederationException.Reason.KEY_FAILING,
          "key " + key + " has been replaced by " + sealing.get());
    }
  }

  private Growth growth(Map<String, Growth> sequences, String conversation, String audience)
      throws SQLException {
    Growth growth = sequences.get(audience);
    if (growth == null) {
      growth = new Growth(conversation, audience);
      sequences.put(audience, growth);
    }
    return growth;
  }

  /** The blocks of one sequence that are to get a new seal. */
  private final class Growth {
    final String conversation;
    final String audience;
    final SequenceTable.@Nullable Row row;
    final Instant time;
    final SortedMap<Long, Histories.Unsigned> blocks = new TreeMap<>();

    /** The whole sequence and its last block, once a leaf has been added. */
    @Nullable Sequence sequence;

    List<Block.Leaf> open = new ArrayList<>();
    int firstNew;

    Growth(String conversation, String audience) throws SQLException {
      this.conversation = conversation;
      this.audience = audience;
      row = tables.sequences.live(conversation, routing.origin(), audience).orElse(null);
      // A seal must not look older than the one before it, whatever the clock does.
      time = Comparators.max(tables.clock.instant(), row == null ? Instant.EPOCH : row.time());
    }

    void reseal(long number) throws SQLException {
      Block block = tables.blocks.get(requireNonNull(row), number).orElseThrow();
      leavesLeft -= block.leaves().size() + SEAL_COST;
      blocks.put(
          number,
          new Histories.Unsigned(
              Seal.of(conversation, audience, block.sequence(), time), block, 0));
    }

    /** Adds a leaf, and returns its place. */
    long append(Block.Leaf leaf) throws SQLException {
      Sequence all = sequence != null ? sequence : resume();
      sequence = all;
      all.append(leaf.hash());
      open.add(leaf);
      leavesLeft--;
      if (open.size() == Seal.BLOCK_LEAVES) {
        close(all);
      }
      return all.size() - 1;
    }

    private Sequence resume() throws SQLException {
      if (row == null) {
        return new Sequence();
      }
      Block last = tables.blocks.get(row, Block.numberOf(row.size() - 1)).orElseThrow();
      if (last.leaves().size() < Seal.BLOCK_LEAVES) {
        open.addAll(last.leaves());
        firstNew = blocks.containsKey(last.number()) ? 0 : open.size();
        leavesLeft -= firstNew;
      }
      return last.sequence();
    }

    private void close(Sequence all) {
      var block =
          new Block(Block.numberOf(all.size() - 1), open, ByteString.copyFrom(all.toBytes()));
      blocks.put(
          block.number(),
          new Histories.Unsigned(Seal.of(conversation, audience, all, time), block, firstNew));
      leavesLeft -= SEAL_COST;
      open = new ArrayList<>();
      firstNew = 0;
    }

    Collection<Histories.Unsigned> finish() {
      if (sequence != null && !open.isEmpty()) {
        close(sequence);
      }
      return blocks.values();
    }
  }

  /**
   * Keeps a plan's blocks with their seals, which are the next of {@code seals}. If another process
   * has sealed meanwhile, these might contradict that, so they are thrown away and nobody ever sees
   * them.
   */
  void keep(Histories.Plan plan, Iterator<SignedMessage> seals) throws SQLException {
    String conversation = plan.conversation();
    if (growth(conversation) != plan.basis().growth()
        || !tables.positions.issued(plan.basis().reached())) {
      Iterators.advance(seals, plan.blocks().size());
      return;
    }
    for (long block : plan.dueBlocks()) {
      tables.blocks.finish(BlockTable.Job.RESEAL, block);
    }
    Set<String> members = tables.recipients.everMembers(conversation);
    for (Histories.Unsigned unsigned : plan.blocks()) {
      Seal seal = unsigned.seal();
      SignedMessage signed = seals.next();
      KeyId key = Cutter.ofWellFormed(signed).inspection().keyId();
      requireLatest(tables, routing, key);
      boolean isWhole = seal.audience().equals(Seal.EVERYONE);
      SequenceTable.Row row =
          tables.sequences.live(conversation, routing.origin(), seal.audience()).orElse(null);
      if (row == null) {
        var kind = isWhole ? SequenceTable.Kind.CURRENT : SequenceTable.Kind.DERIVED;
        row = tables.sequences.add(routing.origin(), seal, key, kind, 0, 0);
      }
      tables.sequences.advance(row, seal, key, Math.max(row.size(), seal.size()));
      tables.blocks.put(row, unsigned.block(), Note.of(signed));
      Collection<String> to =
          isWhole ? recipients(conversation, unsigned, members) : List.of(seal.audience());
      tables.dispatches.addSeals(
          to.stream().filter(peer -> routing.shares(peer, conversation)).toList(),
          row.id(),
          unsigned.block().number(),
          unsigned.block().number(),
          List.of());
    }
    tables.leaves.dropLoose(conversation, routing.origin(), plan.looseThrough());
  }

  /**
   * Returns the members that were sent any of a block's news, and the peers that were forwarded
   * any.
   */
  private SortedSet<String> recipients(
      String conversation, Histories.Unsigned unsigned, Set<String> members) throws SQLException {
    Block block = unsigned.block();
    LongSummaryStatistics news = block.positionsFrom(unsigned.firstNew());
    SortedSet<String> to = tables.recipients.forwarded(conversation, news.getMin(), news.getMax());
    for (long audience :
        Set.copyOf(
            Lists.transform(
                block.leaves().subList(unsigned.firstNew(), block.leaves().size()),
                Block.Leaf::audience))) {
      to.addAll(
          audience == 0 ? members : Sets.intersection(tables.audiences.peers(audience), members));
    }
    return to;
  }
}
