package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.time.InstantSource;
import java.util.random.RandomGenerator;
import org.splicesig.federation.internal.store.MemberRules;
import org.splicesig.federation.internal.store.Routing;

/** The tables as one connection sees them, with what it has cached of them. */
final class Tables {
  final Sql sql;
  final InstantSource clock;
  final PositionCounter positions;
  final RootSignatureTable roots;
  final IdentityTable identities;
  final AuthorTable authors;
  final AudienceTable audiences;
  final MemberTable members;
  final ConversationTable conversations;
  final SequenceTable sequences;
  final BlockTable blocks;
  final EarlierSealTable earlier;
  final LeafTable leaves;
  final RecipientTable recipients;
  final ErasedTable erased;
  final NoteTable notes;
  final WantTable wants;
  final RunTable runs;
  final RunPages pages;
  final SentIdIndex sentIdIndex;
  final SentIdTable sentIds;
  final OutletTable outlets;
  final DispatchTable dispatches;
  final InboxTable inbox;
  final Retention retention;
  final DispatchMerger merger;
  final TrustTables trust;

  private Changes changes = new Changes();

  Tables(Sql sql, InstantSource clock, RandomGenerator random) {
    this.sql = sql;
    this.clock = clock;
    positions = new PositionCounter(sql, random);
    roots = new RootSignatureTable(sql);
    identities = new IdentityTable(sql, random);
    authors = new AuthorTable(sql);
    audiences = new AudienceTable(sql);
    members = new MemberTable(sql);
    conversations = new ConversationTable(sql, positions, name -> changes.news.add(name));
    sequences = new SequenceTable(sql);
    blocks = new BlockTable(sql, sequences, roots, authors);
    earlier = new EarlierSealTable(sql, authors);
    leaves = new LeafTable(sql, sequences, blocks);
    recipients = new RecipientTable(sql);
    erased = new ErasedTable(sql, authors);
    notes = new NoteTable(sql);
    wants = new WantTable(sql, sequences, blocks, peer -> changes.wanted.add(peer));
    runs = new RunTable(sql, clock, positions, roots, identities, authors, conversations, leaves);
    pages = new RunPages(sql, positions, conversations, () -> new RunLoader(this));
    sentIdIndex = new SentIdIndex(sql, random);
    sentIds = new SentIdTable(sql, sentIdIndex, roots, audiences, () -> new RunLoader(this));
    outlets = new OutletTable(sql, random, peer -> changes.queued.add(peer));
    dispatches = new DispatchTable(sql, clock, positions, audiences, outlets);
    inbox = new InboxTable(sql, clock, conversations);
    retention =
        new Retention(sql, clock, positions, runs, dispatches, outlets, inbox, authors, sentIds);
    merger = new DispatchMerger(this);
    trust = new TrustTables(sql);
  }

  /** Runs the work of a transaction that only reads. */
  <T> T read(Database.Work<T> work) throws SQLException {
    positions.forget();
    return work.run(this);
  }

  /**
   * Runs the work of one that writes, up to its commit, and notes what it touches in {@code
   * touched}.
   */
  <T> T write(Changes touched, Database.Work<T> work) throws SQLException {
    changes = touched;
    positions.forget();
    T result = work.run(this);
    identities.flush();
    sentIdIndex.flush();
    outlets.flush();
    positions.flush();
    sql.flush();
    return result;
  }

  Changes changes() {
    return changes;
  }

  /** For the writing connection. */
  MemberRules rules(String conversation, Routing routing) throws SQLException {
    return new MemberRules(conversation, members.cached(conversation), routing);
  }
}
