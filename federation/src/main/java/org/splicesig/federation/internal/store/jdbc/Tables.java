package org.splicesig.federation.internal.store.jdbc;

import java.time.InstantSource;
import java.util.random.RandomGenerator;

/** The tables as one connection sees them, with what it has cached of them. */
final class Tables {
  final Sql sql;
  final PositionCounter positions;
  final ConversationTable conversations;
  final SentIdTable sentIds;
  final OutboxTable outbox;
  final InboxTable inbox;
  final Retention retention;
  final TrustTables trust;
  private Changes changes = new Changes();

  Tables(Sql sql, InstantSource clock, RandomGenerator random) {
    this.sql = sql;
    positions = new PositionCounter(sql, random);
    var roots = new RootSignatureTable(sql);
    conversations =
        new ConversationTable(
            sql, clock, positions, roots, new IdentityTable(sql), name -> changes.news.add(name));
    sentIds = new SentIdTable(sql, clock, positions, roots);
    outbox = new OutboxTable(sql, clock, random, peer -> changes.queued.add(peer));
    inbox = new InboxTable(sql, clock, conversations);
    retention = new Retention(sql, clock, outbox, inbox, conversations);
    trust = new TrustTables(sql);
  }

  /** Has the next transaction note what it touches in {@code next}. */
  void recordIn(Changes next) {
    changes = next;
  }
}
