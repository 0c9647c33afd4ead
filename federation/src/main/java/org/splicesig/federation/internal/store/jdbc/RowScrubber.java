package org.splicesig.federation.internal.store.jdbc;

import java.time.Duration;
import java.time.InstantSource;

/**
 * Removes what has been erased from every row. What deleted rows leave is the server's to vacuum.
 */
final class RowScrubber implements Scrubbing {
  /** Each look hashes the inboxes, so peers' erasures share one. */
  private static final Duration PAUSE = Duration.ofSeconds(5);

  private final Database database;
  private final InstantSource clock;
  private long scrubbedAt;

  RowScrubber(Database database, InstantSource clock) {
    this.database = database;
    this.clock = clock;
  }

  @Override
  public synchronized boolean step(boolean expires) {
    if (Math.abs(clock.millis() - scrubbedAt) >= PAUSE.toMillis()) {
      scrubNow();
    }
    return false;
  }

  @Override
  public synchronized void scrubNow() {
    if (database.read(tables -> tables.sql.number("SELECT unscrubbed FROM counter")) > 0) {
      database.change(
          tables -> {
            new MessageCopies(tables).cutErased();
            tables.sql.update("UPDATE counter SET unscrubbed = 0");
          });
      scrubbedAt = clock.millis();
    }
  }
}
