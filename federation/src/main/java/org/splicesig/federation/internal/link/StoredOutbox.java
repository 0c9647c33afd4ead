package org.splicesig.federation.internal.link;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.PeekingIterator;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.Outgoing;
import org.splicesig.SpliceHint;
import org.splicesig.federation.internal.link.protocol.LinkException;
import org.splicesig.federation.internal.link.protocol.PeerOutbox;
import org.splicesig.federation.internal.send.NodeSigner;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.Outboxes;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivity;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.internal.wire.BatchId;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.federation.internal.wire.OutboxPlace;
import org.splicesig.federation.internal.wire.RefusedRuns;
import org.splicesig.federation.internal.wire.Resumption;

/**
 * A peer's outbox in the store, for one link. What the peer would not take, because its key is
 * revoked or is not trusted there, is <em>stale</em>, and is signed again as the link gets to it.
 */
final class StoredOutbox implements PeerOutbox {
  /** The batches of an answer are not acknowledged, so their ids say nothing. */
  private static final BatchId UNUSED = new BatchId(OutboxPlace.START, 0);

  private final String peer;
  private final Outboxes outboxes;
  private final Histories histories;
  private final LiveTrust trust;
  private final NodeSigner signer;
  private final PeerActivity activity;
  private final SealRequests sealRequests;
  private final BatchCutter cutter = new BatchCutter();
  private final Set<String> forwarded = new LinkedHashSet<>();
  private Set<KeyId> stale = Set.of();
  private boolean takesNotes;

  StoredOutbox(
      String peer,
      Store store,
      LiveTrust trust,
      NodeSigner signer,
      PeerActivity activity,
      SealRequests sealRequests) {
    this.peer = peer;
    outboxes = store.outboxes();
    histories = store.histories();
    this.trust = trust;
    this.signer = signer;
    this.activity = activity;
    this.sealRequests = sealRequests;
  }

  @Override
  public boolean recognises(ByteString lastId) {
    boolean isKnown = outboxes.recognises(peer, lastId);
    if (!isKnown && !lastId.isEmpty()) {
      sealRequests.onStrangeId();
    }
    return isKnown;
  }

  @Override
  public Resumption resume(Frame.Proof proof) {
    takesNotes = proof.knowsSeals();
    stale = Set.copyOf(trust.roster().ownStale(proof.trusted()));
    forwarded.addAll(outboxes.forwardedOrigins(peer));
    Resumption resumption = outboxes.resume(peer, proof.lastId(), stale);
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
    List<Batch> batches = new ArrayList<>();
    OutboxPlace end = page.end();
    PeekingIterator<Outboxes.Queued> rest = Iterators.peekingIterator(page.queued().iterator());
    while (rest.hasNext()) {
      if (!addMessages(rest, batches)) {
        end = batches.get(batches.size() - 1).end();
        break;
      }
      List<Outboxes.Notice> notices = new ArrayList<>();
      while (rest.hasNext() && rest.peek() instanceof Outboxes.Notice notice) {
        notices.add(notice);
        rest.next();
      }
      if (takesNotes && !notices.isEmpty()) {
        batches.add(BatchCutter.ofNotes(notices));
      }
    }
    noteOrigins(batches.stream().flatMap(batch -> batch.origins().stream()));
    return new Page(batches, end);
  }

  /**
   * Adds batches for the messages up to the next note, and returns false if it has stopped short.
   * It does once it has waited for the key, so that a page waits for that once at most.
   */
  private boolean addMessages(PeekingIterator<Outboxes.Queued> rest, List<Batch> batches)
      throws LinkException {
    Roster roster = trust.roster();
    List<BatchCutter.Part> parts = new ArrayList<>();
    while (rest.hasNext() && !(rest.peek() instanceof Outboxes.Notice)) {
      Outboxes.Queued next = rest.next();
      if (next instanceof Outboxes.Messages messages) {
        parts.addAll(BatchCutter.Part.of(messages, roster));
      } else if (next instanceof Outboxes.Copy copy) {
        try {
          parts.add(BatchCutter.Part.of(copy));
        } catch (MalformedException e) {
          throw new LinkException("a message in the outbox is damaged: " + e.reason());
        }
      }
    }
    List<BatchCutter.Part> good = parts.stream().takeWhile(part -> !isStale(part)).toList();
    batches.addAll(cutter.cut(good));
    if (good.size() == parts.size()) {
      return true;
    }
    boolean isSent = parts.get(good.size()).isSent();
    batches.addAll(
        signAgain(
            parts.subList(good.size(), parts.size()).stream()
                .takeWhile(part -> isStale(part) && part.isSent() == isSent)
                .limit(signer.maxBundlesAtOnce())
                .toList()));
    return false;
  }

  /** A message that only has this origin is never stale: it may be the work of a key's thief. */
  private boolean isStale(BatchCutter.Part part) {
    return part.isOwn() && stale.contains(part.key());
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
  private void noteOrigins(Stream<String> all) {
    String own = trust.roster().origin();
    Set<String> origins =
        all.filter(it -> !it.equals(own) && !forwarded.contains(it)).collect(Collectors.toSet());
    if (!origins.isEmpty()) {
      outboxes.noteForwarded(peer, origins);
      forwarded.addAll(origins);
    }
  }

  @Override
  public Reply answer(Frame.Want want) {
    if (want.kind() == Frame.Want.Kind.SEAL) {
      sealRequests.onRequest(peer, want);
    }
    Roster roster = trust.roster();
    Histories.Found found = histories.find(peer, want, roster);
    List<BatchCutter.Part> parts = new ArrayList<>();
    for (Histories.Slice slice : found.messages()) {
      parts.addAll(
          BatchCutter.Part.of(new Outboxes.Messages(UNUSED, slice, /* isSent= */ false), roster));
    }
    List<ByteString> bundles =
        cutter.cut(parts).stream().map(batch -> batch.frame().bundle()).toList();
    Set<String> origins = new HashSet<>(Lists.transform(found.notes(), Note::origin));
    parts.forEach(part -> origins.add(part.cutter().origin()));
    noteOrigins(origins.stream());
    return new Reply(new Frame.Answer(found.notes(), bundles, found.more()), origins);
  }

  @Override
  public void acknowledge(OutboxPlace place, ByteString lastId, List<RefusedRuns> refusals) {
    outboxes.acknowledge(peer, place, lastId, refusals);
  }

  @Override
  public void refused(long messages, String reason) {
    activity.refuse(messages, reason);
  }
}
