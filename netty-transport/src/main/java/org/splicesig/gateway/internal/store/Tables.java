package org.splicesig.gateway.internal.store;

import java.time.InstantSource;
import java.util.random.RandomGenerator;

/** The store as one transaction sees it. */
public final class Tables {
  public final Positions positions;
  public final Conversations conversations;
  public final Receipts receipts;
  public final Outbox outbox;
  public final Inbox inbox;
  public final Retention retention;
  final Sql sql;

  Tables(Sql sql, InstantSource clock, RandomGenerator random) {
    this.sql = sql;
    positions = new Positions(sql, random);
    var roots = new Roots(sql);
    conversations = new Conversations(sql, clock, positions, roots, new Identities(sql));
    receipts = new Receipts(sql, clock, positions, roots);
    outbox = new Outbox(sql, clock, random);
    inbox = new Inbox(sql, clock, conversations);
    retention = new Retention(sql, clock, outbox, inbox, conversations);
  }
}
