package org.splicesig.federation.internal.store.jdbc;

import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.splicesig.KeyId;
import org.splicesig.SignedMessage;
import org.splicesig.federation.internal.store.Block;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.federation.internal.wire.Erasure;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.federation.model.HistoryStatus;
import org.splicesig.history.Seal;
import org.splicesig.history.Timestamp;

/** Sequences, seals and erasures, as transactions on the tables. */
final class JdbcHistories implements Histories {
  private final Database database;
  private final Scrubbing scrubber;
  private final LongSupplier quota;

  JdbcHistories(Database database, Scrubbing scrubber, LongSupplier quota) {
    this.database = database;
    this.scrubber = scrubber;
    this.quota = quota;
  }

  @Override
  public Backlog unsealed() {
    return database.read(
        tables ->
            new Backlog(
                tables.positions.last(),
                tables.sql.find(
                    row -> Instant.ofEpochMilli(row.getLong(1)),
                    "SELECT at FROM loose WHERE audience IS NOT NULL ORDER BY position LIMIT 1"),
                tables.blocks.hasDue(BlockTable.Job.RESEAL)));
  }

  @Override
  public boolean sealWith(KeyId key, Routing routing) {
    return database.write(
        tables -> {
          OwnSeals.requireLatest(tables, routing.latest(), key);
          boolean had = tables.sql.number("SELECT sealing_key IS NOT NULL FROM counter") == 1;
          if (tables.sql.update(
                  "UPDATE counter SET sealing_key = ?1 WHERE sealing_key IS DISTINCT FROM ?1",
                  key.value())
              == 0) {
            return false;
          }
          scheduleOwn(tables, routing, "block.key_id <> ?", key.value());
          tables.sql.update("UPDATE erasure SET told = 0");
          return had;
        });
  }

  @Override
  public void resealHeads(Routing routing) {
    database.change(
        tables -> scheduleOwn(tables, routing, "number = (size - 1) / ?", Seal.BLOCK_LEAVES));
  }

  private static void scheduleOwn(Tables tables, Routing routing, String condition, long argument)
      throws SQLException {
    tables.sql.update(
        "INSERT INTO due SELECT 0, block.id FROM sequence CROSS JOIN block ON block.sequence = sequence.id WHERE origin = ? AND "
            + condition
            + " ON CONFLICT DO NOTHING",
        routing.origin(),
        argument);
  }

  @Override
  public List<Plan> plan(Optional<String> conversation, long through, int leaves, Routing routing) {
    return database.read(
        tables -> new OwnSeals(tables, routing).plan(conversation, through, leaves));
  }

  @Override
  public void keep(List<Plan> plans, List<SignedMessage> seals, Routing routing) {
    database.change(
        tables -> {
          Iterator<SignedMessage> rest = seals.iterator();
          for (Plan plan : plans) {
            new OwnSeals(tables, routing.latest()).keep(plan, rest);
          }
        });
  }

  @Override
  public List<Untold> untold(Routing routing) {
    return database.read(tables -> new ErasureNotes(tables, routing).untold());
  }

  @Override
  public void tell(List<Untold> erasures, List<SignedMessage> signed, Routing routing) {
    database.change(
        tables -> {
          // If the peers have changed since they were listed, the next round lists them again.
          for (int i = 0; routing.isCurrent() && i < erasures.size(); i++) {
            new ErasureNotes(tables, routing).tell(erasures.get(i), signed.get(i));
          }
        });
  }

  @Override
  public List<Waiting> notes() {
    return database.read(tables -> tables.notes.waiting());
  }

  @Override
  public List<String> settle(List<Checked> notes, Policy policy, Routing routing) {
    return database.write(
        // Verdicts under keys that have changed since are given again. Readers must have been told
        // of a revocation before a seal undoes it.
        tables ->
            routing.isCurrent() && new RunReview(tables, routing).isPrepared()
                ? new NoteIntake(tables, routing, policy, quota.getAsLong()).settle(notes)
                : List.of());
  }

  @Override
  public void retryNotes() {
    if (database.read(tables -> tables.notes.hasAside())) {
      database.change(tables -> tables.notes.retry());
    }
  }

  @Override
  public void want(String peer, Frame.Want want) {
    database.writeUnsynced(
        tables -> {
          tables.wants.add(peer, want);
          return true;
        });
  }

  @Override
  public Optional<Frame.Want> nextWant(String peer) {
    return database.read(tables -> tables.wants.next(peer));
  }

  @Override
  public Found find(String peer, Frame.Want want, Routing routing) {
    return database.read(tables -> new WantFinder(tables, routing, peer).find(want));
  }

  @Override
  public void answered(
      String peer,
      Frame.Want want,
      long more,
      List<Store.Received> bundles,
      List<Note> notes,
      Routing routing) {
    database.change(
        tables -> {
          var inbox = new InboxTransactions(tables, routing.latest());
          if (!bundles.isEmpty()) {
            tables.inbox.setLastId(
                peer, tables.inbox.lastId(peer)); // So that the inbox has its row.
            var unused =
                inbox.receive(peer, bundles, quota.getAsLong(), /* evidenceHolds= */ false);
            tables
                .changes()
                .toRelay
                .add(peer); // They fill a gap, so they do not wait for a reader.
          }
          inbox.receiveNotes(peer, notes, want.kind(), quota.getAsLong());
          tables.wants.answered(peer, want, more);
        });
  }

  @Override
  public void onWanted(Consumer<Set<String>> listener) {
    database.afterWrites(changes -> changes.tell(changes.wanted, listener));
  }

  @Override
  public boolean prepare(Routing routing) {
    if (database.read(tables -> new RunReview(tables, routing).isPrepared())) {
      return false;
    }
    database.change(
        tables -> {
          var review = new RunReview(tables, routing.latest());
          if (!review.isPrepared()) {
            review.prepare();
          }
        });
    return true;
  }

  @Override
  public boolean compact(Routing routing) {
    if (!database.read(tables -> tables.blocks.hasDue(BlockTable.Job.COMPACT))) {
      return false;
    }
    database.change(tables -> new RunCompactor(tables, routing.latest()).step());
    return true;
  }

  @Override
  public void erase(Erasure erasure, Routing routing) {
    database.writeIf(
        tables -> new Eraser(tables, routing.latest(), erasure).requireKnown(),
        (tables, known) -> {
          new Eraser(tables, routing.latest(), erasure).run();
          // Before the scrubber does, so that none is sent meanwhile, even after a crash.
          new MessageCopies(tables).cutFromOutboxes();
        });
    scrubber.scrubNow();
  }

  @Override
  public List<SealedSequence> sequences(String conversation, View view, Routing routing) {
    return database.read(tables -> new ArchiveSequences(tables, routing).of(conversation, view));
  }

  @Override
  public Optional<Block> block(long sequence, long number) {
    return database.read(
        tables -> {
          Optional<SequenceTable.Row> row = tables.sequences.get(sequence);
          return row.isEmpty() ? Optional.empty() : tables.blocks.get(row.get(), number);
        });
  }

  @Override
  public Optional<StoredRun> runAt(long position) {
    return database.read(
        tables ->
            position <= tables.positions.expired()
                ? Optional.empty()
                : new RunLoader(tables).at(position));
  }

  @Override
  public List<String> unsealedOrigins(String conversation, Routing routing) {
    return database.read(tables -> new AwaitedSeals(tables, routing, conversation).origins());
  }

  @Override
  public boolean awaitsSeal(String conversation, String origin, long through, Routing routing) {
    return database.read(
        tables -> new AwaitedSeals(tables, routing, conversation).includes(origin, through));
  }

  @Override
  public Optional<ByteString> unstamped(Optional<String> conversation) {
    String all = "SELECT imprint FROM stamp WHERE token IS NULL";
    return database.read(
        tables ->
            conversation.isEmpty()
                ? tables.sql.find(row -> Sql.blob(row, 1), all + " ORDER BY root LIMIT 1")
                : tables.sql.find(
                    row -> Sql.blob(row, 1),
                    all
                        + " AND root IN (SELECT root FROM sequence JOIN block ON block.sequence = sequence.id"
                        + " AND number = (size - 1) / 256 WHERE conversation = ?) LIMIT 1",
                    Sql.name(conversation.get())));
  }

  @Override
  public void stamp(ByteString imprint, Timestamp timestamp) {
    database.change(
        tables ->
            tables.sql.update(
                """
                UPDATE stamp SET token = ?1, at = ?3 WHERE root = (SELECT root FROM stamp
                WHERE token IS NULL AND imprint = ?2 ORDER BY root LIMIT 1)
                """,
                timestamp.toBytes(),
                imprint,
                timestamp.time().getEpochSecond()));
  }

  @Override
  public HistoryStatus status(boolean settledOnly) {
    return database.read(
        tables -> {
          long[] totals = {0, 0};
          List<HistoryStatus.Trouble> troubles = new ArrayList<>();
          tables.sql.scan(
              row -> {
                var trouble =
                    new HistoryStatus.Trouble(
                        Sql.blob(row, 1).toStringUtf8(),
                        row.getString(2),
                        row.getLong(3),
                        row.getLong(4));
                totals[0] += trouble.missing();
                totals[1] += trouble.branches();
                if (troubles.size() < HistoryStatus.MAX_TROUBLES
                    && trouble.missing() + trouble.branches() > 0) {
                  troubles.add(trouble);
                }
                return true;
              },
              """
              SELECT conversation, origin, CASE WHEN ?1 = 1 AND (EXISTS (SELECT 1 FROM want
                  WHERE want.conversation = sequence.conversation AND want.origin = sequence.origin
                  AND peer IN (SELECT peer FROM inlet)) OR EXISTS (SELECT 1 FROM piece
                  WHERE piece.conversation = sequence.conversation AND state = (SELECT 0)))
                THEN 0 ELSE max(missing) END, count(*) FILTER (WHERE kind = 1)
              FROM sequence INDEXED BY sequence_troubled WHERE missing > 0 OR kind = 1
              GROUP BY origin, conversation ORDER BY max(id) DESC
              """,
              settledOnly);
          return new HistoryStatus(
              totals[0],
              totals[1],
              tables.sql.number("SELECT count(*) FROM stamp WHERE token IS NULL"),
              Optional.empty(),
              troubles);
        });
  }
}
