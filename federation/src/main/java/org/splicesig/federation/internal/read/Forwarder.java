package org.splicesig.federation.internal.read;

import java.util.ArrayList;
import java.util.List;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.SignedMessage;
import org.splicesig.Verdict;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.ForwardProgress;
import org.splicesig.federation.model.MemberChange;
import org.splicesig.federation.model.Members;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.federation.trust.KeyLineage;

/** Queues messages for peers under their writers' own signatures. Its methods block. */
public final class Forwarder {
  private static final int PAGE = 4096;

  /** The leaves of one merged bundle, whose proof then fits a frame however deep its tree. */
  private static final int MAX_MERGED = 256;

  private final Store store;
  private final ConversationReader reader;
  private final LiveTrust trust;

  public Forwarder(Store store, ConversationReader reader, LiveTrust trust) {
    this.trust = trust;
    this.store = store;
    this.reader = reader;
  }

  /** Queues the evidence of the valid ones, all or none. Neighbours travel as one bundle. */
  public void forward(List<Verdict> verdicts, List<String> to) {
    List<SignedMessage> evidence = new ArrayList<>();
    for (Verdict verdict : verdicts) {
      if (verdict instanceof Verdict.Valid valid) {
        evidence.addAll(valid.splitEvidence());
      }
    }
    List<Bundle> batches = new ArrayList<>();
    for (Bundle merged : Bundle.merge(evidence, MAX_MERGED)) {
      batches.addAll(Bundles.forFrames(Cutter.ofWellFormed(merged), 0, merged.messages().size()));
    }
    if (!batches.isEmpty()) {
      store.requireRoom();
      store.outboxes().forward(batches, to, trust.roster());
    }
  }

  /** Queues a stretch of a conversation. The link leaves out what this calls not valid. */
  public ForwardProgress history(
      String client, String conversation, ReadFrom from, List<String> to) {
    store.requireRoom();
    Selection selection = Selection.of(conversation);
    List<String> verdicts = new ArrayList<>();
    StoredExcerpt page = reader.page(client, selection, reader.start(selection, from), PAGE);
    Cursor start = page.start();
    while (true) {
      // The evidence was checked when it was published, so only its key can have changed.
      page.keys().forEach(key -> verdicts.add(verdict(key)));
      if (page.isEmpty() || verdicts.size() >= ForwardProgress.MAX_MESSAGES) {
        break;
      }
      page =
          reader.page(
              client, selection, reader.start(selection, ReadFrom.after(page.next())), PAGE);
    }
    store.outboxes().forward(conversation, start, page.next(), to, trust.roster());
    return new ForwardProgress(
        List.copyOf(verdicts), page.next(), !page.isEmpty() || page.isBehind());
  }

  private static String verdict(KeyLineage.Standing key) {
    return switch (key) {
      case TRUSTED, RETIRED -> "valid";
      case REVOKED -> "revoked";
      case DROPPED, UNKNOWN -> "unknown-key";
    };
  }

  /**
   * Changes a conversation's members. What has arrived is published first, so that it is part of a
   * history, and is not relayed to those who join after it came.
   */
  public Members changeMembers(String conversation, MemberChange change) {
    reader.catchUp(Selection.of(conversation));
    return store.conversations().changeMembers(conversation, change, trust.roster());
  }
}
