package org.splicesig.gateway.internal.federation;

import com.google.common.math.LongMath;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.gateway.internal.protocol.Conduct;
import org.splicesig.gateway.internal.protocol.Inlet;
import org.splicesig.gateway.internal.store.Inbox;

/** What has happened with one peer since the gateway started. Safe for any thread. */
public final class PeerState {
  private static final Logger LOG = LoggerFactory.getLogger(PeerState.class);

  private static final String UNTRUSTED = "dropped unread: its origin or its key is not trusted";
  private static final String REVOKED = "dropped unread: its key is revoked";

  /** A count of messages, and the cause of the last. */
  public record Tally(long count, String reason) {}

  /** One direction's link, and why it last ended. */
  public record LinkState(boolean up, String error) {}

  private final String origin;
  private final LongSupplier nanos;
  private final Conduct conduct = new Conduct();
  private volatile LinkState outgoing = new LinkState(false, "");
  private volatile LinkState incoming = new LinkState(false, "");
  private volatile Tally rejected = new Tally(0, "");
  private volatile Tally refused = new Tally(0, "");
  private volatile Optional<String> pause = Optional.empty();
  private long dropped;

  /** Of the dropped messages, those that the peer is to hear of in the next acknowledgement. */
  private long untold;

  private final AtomicLong gaps = new AtomicLong();

  PeerState(String origin, LongSupplier nanos) {
    this.origin = origin;
    this.nanos = nanos;
  }

  public LinkState outgoing() {
    return outgoing;
  }

  public synchronized void outgoing(LinkState next) {
    outgoing = change("to", outgoing, next);
  }

  /** A link that is open but is not being read carries nothing, and so is not up. */
  public LinkState incoming() {
    LinkState link = incoming;
    return link.up ? pause.map(why -> new LinkState(false, why)).orElse(link) : link;
  }

  /** Notes why the incoming link is not being read, or that it is. */
  void pause(Optional<String> why) {
    pause = why;
  }

  /**
   * Notes why a handshake in the peer's name failed. Anybody can cause that, so it is not logged.
   */
  synchronized void unproven(String cause) {
    if (!incoming.up) {
      incoming = new LinkState(false, cause);
    }
  }

  public synchronized void incoming(LinkState next) {
    incoming = change("from", incoming, next);
  }

  private LinkState change(String direction, LinkState before, LinkState next) {
    if (!next.equals(before)) {
      LOG.info("the link {} {} is {}", direction, origin, next.up ? "up" : "down: " + next.error);
    }
    return next;
  }

  /** Returns the peer's messages that this gateway did not keep. */
  public Tally rejected() {
    return rejected;
  }

  synchronized void reject(long messages, String reason) {
    if (rejected.count == 0) {
      LOG.warn("rejecting messages from {}: {}; /v1/status counts the rest", origin, reason);
    }
    rejected = new Tally(rejected.count + messages, reason);
  }

  /** Counts messages that were acknowledged and set aside, and will never be read. */
  synchronized void drop(Inbox.Dropped gone) {
    boolean untrusted = gone.why() == Inbox.State.UNKNOWN_KEY;
    String reason = untrusted ? UNTRUSTED : REVOKED;
    rejected = new Tally(rejected.count + gone.messages(), reason);
    // A sender signs again what it can of a revoked key's, so those are no news to it.
    untold += untrusted ? gone.messages() : 0;
    long before = dropped;
    dropped += gone.messages();
    // At each power of two, so that no peer can flood the log.
    if (Long.highestOneBit(dropped) > before) {
      LOG.warn("{} messages from {} have been lost; the last was {}", dropped, origin, reason);
    }
  }

  /** Returns the drops that the peer has not been told of, and counts them as told. */
  synchronized Inlet.Refusals takeUntold() {
    Inlet.Refusals news = untold == 0 ? Inlet.Refusals.NONE : new Inlet.Refusals(untold, UNTRUSTED);
    untold = 0;
    return news;
  }

  /** Rejects what no honest gateway would have sent. */
  void strike(long messages, String reason) {
    reject(messages, reason);
    if (conduct.strike(nanos.getAsLong())) {
      LOG.warn("{} keeps sending invalid messages, and is cut off for a while", origin);
    }
  }

  boolean hasBeenCutOff() {
    return conduct.hasRecord(nanos.getAsLong());
  }

  public boolean isCutOff() {
    return conduct.isCutOff(nanos.getAsLong());
  }

  /** Returns this gateway's messages that the peer says it did not keep. */
  public Tally refused() {
    return refused;
  }

  synchronized void refuse(long messages, String reason) {
    if (refused.count == 0) {
      LOG.warn("{} refuses messages: {}; /v1/status counts the rest", origin, reason);
    }
    refused = new Tally(LongMath.saturatedAdd(refused.count, messages), reason);
  }

  public long gaps() {
    return gaps.get();
  }

  void gap(String who) {
    if (gaps.getAndIncrement() == 0) {
      LOG.error(
          "there is a gap on a link with {}: {} lacks messages that are no longer kept",
          origin,
          who);
    }
  }
}
