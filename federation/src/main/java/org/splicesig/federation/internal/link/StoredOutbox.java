package org.splicesig.federation.internal.link;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.Outgoing;
import org.splicesig.SpliceHint;
import org.splicesig.federation.internal.link.protocol.LinkException;
import org.splicesig.federation.internal.link.protocol.PeerOutbox;
import org.splicesig.federation.internal.send.NodeSigner;
import org.splicesig.federation.internal.store.Outboxes;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivity;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.internal.wire.OutboxPlace;
import org.splicesig.federation.internal.wire.Resumption;

/**
 * A peer's outbox in the store, for one link. What the peer would not take, because its key is
 * revoked or is not trusted there, is <em>stale</em>, and is signed again as the link gets to it.
 */
final class StoredOutbox implements PeerOutbox {
  private final String peer;
  private final Outboxes outboxes;
  private final LiveTrust trust;
  private final NodeSigner signer;
  private final PeerActivity activity;
  private final BatchCutter cutter = new BatchCutter();
  private final Set<String> forwarded = new LinkedHashSet<>();
  private Set<KeyId> stale = Set.of();

  StoredOutbox(
      String peer, Outboxes outboxes, LiveTrust trust, NodeSigner signer, PeerActivity activity) {
    this.peer = peer;
    this.outboxes = outboxes;
    this.trust = trust;
    this.signer = signer;
    this.activity = activity;
  }

  @Override
  public Resumption resume(ByteString lastId, List<KeyId> trusted) {
    stale = Set.copyOf(trust.roster().ownStale(trusted));
    forwarded.addAll(outboxes.forwardedOrigins(peer));
    Resumption resumption = outboxes.resume(peer, lastId, stale);
    if (resumption.gap()) {
      activity.gap("the peer");
    }
    return resumption;
  }

  @Override
  public List<String> forwarded() {
    return List.copyOf(forwarded);
  }

  @Override
  public Page after(OutboxPlace place, boolean singly) throws LinkException {
    Outboxes.Page page = outboxes.next(peer, place, singly);
    List<BatchCutter.Part> parts = open(page.queued());
    if (parts.isEmpty()) {
      return new Page(List.of(), page.end());
    }
    // A page is all stale or not at all, so that it waits for the key once at most.
    BatchCutter.Part first = parts.get(0);
    List<BatchCutter.Part> alike =
        parts.stream()
            .takeWhile(part -> isStale(part) == isStale(first))
            .takeWhile(part -> !isStale(first) || part.queued().source() == first.queued().source())
            .limit(isStale(first) ? signer.maxBundlesAtOnce() : Long.MAX_VALUE)
            .toList();
    List<Batch> batches = isStale(first) ? signAgain(alike) : cutter.cut(alike);
    noteOrigins(batches);
    return new Page(
        batches, alike.size() == parts.size() ? page.end() : batches.get(batches.size() - 1).end());
  }

  /**
   * Leaves out a run that is being passed on, if its key has lost its trust since it was published.
   */
  private List<BatchCutter.Part> open(List<Outboxes.Queued> all) throws LinkException {
    Roster roster = trust.roster();
    List<BatchCutter.Part> parts = new ArrayList<>();
    for (Outboxes.Queued queued : all) {
      try {
        BatchCutter.Part part = BatchCutter.Part.of(queued);
        if (queued.source() != Outboxes.Source.PASSED_ON
            || roster.trusts(part.cutter().origin(), part.key())) {
          parts.add(part);
        }
      } catch (MalformedException e) {
        throw new LinkException("a message in the outbox is damaged: " + e.reason());
      }
    }
    return parts;
  }

  /** A message that only has this origin is never stale: it may be the work of a key's thief. */
  private boolean isStale(BatchCutter.Part part) {
    return part.queued().isOwn() && stale.contains(part.key());
  }

  private List<Batch> signAgain(List<BatchCutter.Part> parts) {
    List<Outgoing> messages = new ArrayList<>();
    for (BatchCutter.Part part : parts) {
      for (int i = 0; i < part.count(); i++) {
        messages.add(Outgoing.of(part.cutter().forSigningAgain(i), SpliceHint.of(peer)));
      }
    }
    return BatchCutter.cutSignedAgain(parts, signer.signAndWait(messages).bundles());
  }

  /** From now on, every link to the peer brings these origins' key documents. */
  private void noteOrigins(List<Batch> batches) {
    Set<String> origins = new HashSet<>(Lists.transform(batches, Batch::origin));
    origins.remove(trust.roster().origin());
    origins.removeIf(forwarded::contains);
    if (!origins.isEmpty()) {
      outboxes.noteForwarded(peer, origins);
      forwarded.addAll(origins);
    }
  }

  @Override
  public void acknowledge(OutboxPlace place, ByteString lastId, List<Outboxes.Refusal> refusals) {
    outboxes.acknowledge(peer, place, lastId, refusals);
  }

  @Override
  public void refused(long messages, String reason) {
    activity.refuse(messages, reason);
  }
}
