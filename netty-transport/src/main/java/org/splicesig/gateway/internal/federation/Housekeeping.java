package org.splicesig.gateway.internal.federation;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.gateway.internal.store.Inbox;
import org.splicesig.gateway.internal.store.Scrubber;
import org.splicesig.gateway.internal.store.StoreException;

/** What nobody waits for: verifying what no reader has asked for, and retention. For one thread. */
public final class Housekeeping {
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeping.class);
  private static final int ROUND_MESSAGES = 2048;
  private static final long RETENTION_NANOS = SECONDS.toNanos(1);

  /**
   * The pieces up to an id were waiting at a time; once due, all up to that id are being verified.
   */
  private record Mark(long through, long since, boolean due) {}

  private final Services services;
  private final Publisher publisher;
  private final Map<String, Mark> marks = new HashMap<>();
  private final Scrubber scrubber;
  private long retainedAt;

  public Housekeeping(Services services, Publisher publisher) {
    this.services = services;
    this.publisher = publisher;
    scrubber = services.database.newScrubber();
    retainedAt = services.nanos.getAsLong() - RETENTION_NANOS;
  }

  /** Does one round for each peer that is due, and returns whether more should follow at once. */
  public boolean step() {
    long now = services.nanos.getAsLong();
    try {
      boolean more = false;
      if (now - retainedAt >= RETENTION_NANOS) {
        retainedAt = now;
        services.database.probe();
        more = retain();
        retainedAt -= more ? RETENTION_NANOS : 0;
      }
      if (services.database.failure().isEmpty()) {
        publisher.follow();
        List<String> peers = services.database.read(tables -> tables.inbox.peers());
        marks.keySet().retainAll(peers);
        for (String peer : peers) {
          more |= verify(peer, now);
          if (publisher.dropExcess(peer)) {
            scrubber.noteDrop();
            more = true;
          }
        }
      }
      return more;
    } catch (StoreException e) {
      LOG.debug("housekeeping will be tried again: {}", e.getMessage());
      return false;
    }
  }

  /** Drops what has expired and, once it has caught up, scrubs that from the files. */
  private boolean retain() {
    List<Inbox.Dropped> unread = new ArrayList<>();
    if (services.database.write(tables -> tables.retention.step(services.settings, unread::add))) {
      unread.forEach(dropped -> services.state(dropped.peer()).drop(dropped));
      scrubber.noteDrop();
      return true;
    }
    return services.settings.retain().isPresent() && scrubber.step();
  }

  private boolean verify(String peer, long now) {
    if (publisher.isReleasing(peer)) {
      return publisher.round(peer, /* readerWaits= */ false, tables -> List.of()).worked();
    }
    long newest = services.database.read(tables -> tables.inbox.newest(peer));
    Mark mark = marks.computeIfAbsent(peer, unused -> new Mark(newest, now, false));
    if (!mark.due && isDue(peer, mark, now)) {
      // All that has come since goes too, or each batch would come due alone and cost a check.
      mark = new Mark(newest, now, true);
      marks.put(peer, mark);
    }
    if (!mark.due) {
      return false;
    }
    long through = mark.through;
    Publisher.Round round =
        publisher.round(
            peer,
            /* readerWaits= */ false,
            tables -> tables.inbox.waiting(peer, through, ROUND_MESSAGES));
    if (!round.worked()) {
      marks.remove(peer);
    }
    // A peer that is cut off gets a round only now and then.
    return round.worked() && !services.state(peer).isCutOff();
  }

  private boolean isDue(String peer, Mark mark, long now) {
    if (services.state(peer).isCutOff()
        || services.database.read(tables -> tables.inbox.bytes(peer))
            > services.settings.inboxBytes() / 2) {
      return true;
    }
    if (now - mark.since < services.settings.verifyAfter().toNanos()) {
      return false;
    }
    if (services.database.read(tables -> tables.inbox.waiting(peer, mark.through, 1)).isEmpty()) {
      marks.remove(peer); // Readers have taken them.
      return false;
    }
    return true;
  }
}
