package org.splicesig.federation.internal.trust;

import com.google.common.math.LongMath;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.model.PeerStatus;

/** What has happened with one peer since the node started. Safe for any thread. */
public final class PeerActivity {
  private static final Logger LOG = LoggerFactory.getLogger(PeerActivity.class);

  private static final String UNTRUSTED = "dropped unread: its origin or its key is not trusted";
  private static final String REVOKED = "dropped unread: its key is revoked";

  /**
   * The two links with the peer, and whether it has said on the incoming one that it knows seals.
   */
  public record Links(
      PeerStatus.LinkState outgoing, PeerStatus.LinkState incoming, boolean knowsSeals) {}

  private final String origin;
  private final LongSupplier nanos;
  private final CutOffPenalty penalty = new CutOffPenalty();
  private volatile PeerStatus.LinkState outgoing = new PeerStatus.LinkState(false, "");
  private volatile PeerStatus.LinkState incoming = new PeerStatus.LinkState(false, "");
  private volatile PeerStatus.Rejections rejected = new PeerStatus.Rejections(0, "");
  private volatile PeerStatus.Rejections refused = new PeerStatus.Rejections(0, "");
  private volatile Optional<String> pause = Optional.empty();
  private volatile boolean knowsSeals;
  private volatile Links elsewhere = new Links(outgoing, incoming, false);
  private long dropped;

  /** Of the dropped messages, those that the peer is to hear of in the next acknowledgement. */
  private long untold;

  private final AtomicLong gaps = new AtomicLong();

  PeerActivity(String origin, LongSupplier nanos) {
    this.origin = origin;
    this.nanos = nanos;
  }

  public synchronized void outgoing(PeerStatus.LinkState next) {
    outgoing = change("to", outgoing, next);
  }

  /** A link that is open but is not being read carries nothing, and so is not up. */
  private PeerStatus.LinkState incoming() {
    PeerStatus.LinkState link = incoming;
    return link.up() ? pause.map(why -> new PeerStatus.LinkState(false, why)).orElse(link) : link;
  }

  /** Notes whether the peer that has opened the incoming link knows seals. */
  public void knowsSeals(boolean knows) {
    knowsSeals = knows;
  }

  /** Returns whether the peer can be asked for something now. */
  public boolean answersWants() {
    return (knowsSeals && incoming().up()) || elsewhere.knowsSeals;
  }

  /** Returns the links as this process has them. */
  public Links here() {
    return new Links(outgoing, incoming(), knowsSeals);
  }

  /** Notes how other processes have them. One that none of those has is down, with no error. */
  public void elsewhere(Links links) {
    elsewhere = links;
  }

  private static PeerStatus.LinkState either(
      PeerStatus.LinkState here, PeerStatus.LinkState there) {
    return here.up() || (!there.up() && there.error().isEmpty()) ? here : there;
  }

  /** Notes why the incoming link is not being read, or that it is. */
  public void pause(Optional<String> why) {
    pause = why;
  }

  /**
   * Notes why a handshake in the peer's name failed. Anybody can cause that, so it is not logged.
   */
  public synchronized void unproven(String cause) {
    if (!incoming.up()) {
      incoming = new PeerStatus.LinkState(false, cause);
    }
  }

  public synchronized void incoming(PeerStatus.LinkState next) {
    incoming = change("from", incoming, next);
  }

  private PeerStatus.LinkState change(
      String direction, PeerStatus.LinkState before, PeerStatus.LinkState next) {
    if (!next.equals(before)) {
      LOG.info(
          "the link {} {} is {}", direction, origin, next.up() ? "up" : "down: " + next.error());
    }
    return next;
  }

  public synchronized void reject(long messages, String reason) {
    if (rejected.messages() == 0) {
      LOG.warn("rejecting messages from {}: {}; the status counts the rest", origin, reason);
    }
    rejected = new PeerStatus.Rejections(rejected.messages() + messages, reason);
  }

  /** Counts messages that were acknowledged and set aside, and will never be read. */
  public synchronized void drop(Store.Dropped gone) {
    boolean untrusted = !gone.revoked();
    String reason = untrusted ? UNTRUSTED : REVOKED;
    rejected = new PeerStatus.Rejections(rejected.messages() + gone.messages(), reason);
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
  public synchronized PeerStatus.Rejections takeUntold() {
    var news = new PeerStatus.Rejections(untold, untold == 0 ? "" : UNTRUSTED);
    untold = 0;
    return news;
  }

  /** Rejects what no honest node would have sent. */
  public void strike(long messages, String reason) {
    reject(messages, reason);
    if (penalty.strike(nanos.getAsLong())) {
      LOG.warn("{} keeps sending invalid messages, and is cut off for a while", origin);
    }
  }

  public boolean hasBeenCutOff() {
    return penalty.hasRecord(nanos.getAsLong());
  }

  public boolean isCutOff() {
    return penalty.isCutOff(nanos.getAsLong());
  }

  public synchronized void refuse(long messages, String reason) {
    if (refused.messages() == 0) {
      LOG.warn("{} refuses messages: {}; the status counts the rest", origin, reason);
    }
    refused =
        new PeerStatus.Rejections(LongMath.saturatedAdd(refused.messages(), messages), reason);
  }

  public void gap(String who) {
    if (gaps.getAndIncrement() == 0) {
      LOG.error(
          "there is a gap on a link with {}: {} lacks messages that are no longer kept",
          origin,
          who);
    }
  }

  public PeerStatus status(Optional<PeerStatus.Backlog> backlog) {
    return new PeerStatus(
        either(outgoing, elsewhere.outgoing),
        either(incoming(), elsewhere.incoming),
        isCutOff(),
        gaps.get(),
        rejected,
        refused,
        backlog);
  }
}
