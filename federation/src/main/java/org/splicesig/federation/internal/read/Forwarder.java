package org.splicesig.federation.internal.read;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.SignedMessage;
import org.splicesig.Verdict;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.ForwardProgress;
import org.splicesig.federation.model.ReadFrom;

/** Queues messages for peers under their writers' own signatures. Its methods block. */
public final class Forwarder {
  private static final int PAGE = 4096;

  /** The leaves of one merged bundle, whose proof then fits a frame however deep its tree. */
  private static final int MAX_MERGED = 256;

  private final Store store;
  private final ConversationReader reader;

  public Forwarder(Store store, ConversationReader reader) {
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
    queue(batches, to);
  }

  /** Queues a conversation, a page in each transaction. It throws only if it has queued nothing. */
  public ForwardProgress history(String conversation, ReadFrom from, List<String> to) {
    List<String> verdicts = new ArrayList<>();
    Store.Start start = reader.start(conversation, from);
    try {
      while (verdicts.size() < ForwardProgress.MAX_MESSAGES) {
        StoredExcerpt page = reader.page(conversation, start, PAGE);
        if (page.isEmpty()) {
          return new ForwardProgress(List.copyOf(verdicts), page.next(), page.isBehind());
        }
        verdicts.addAll(queue(page, to));
        start = reader.start(conversation, ReadFrom.after(page.next()));
      }
    } catch (FederationException e) {
      if (verdicts.isEmpty()) {
        throw e;
      }
    }
    return new ForwardProgress(List.copyOf(verdicts), start.after().orElseThrow(), true);
  }

  private List<String> queue(StoredExcerpt page, List<String> to) {
    List<String> verdicts = new ArrayList<>();
    List<Bundle> batches = new ArrayList<>();
    for (StoredExcerpt.Part part : page.parts()) {
      // The evidence was checked when it was published, so only its key can have changed.
      String verdict =
          switch (part.key()) {
            case TRUSTED, RETIRED -> "valid";
            case REVOKED -> "revoked";
            case DROPPED, UNKNOWN -> "unknown-key";
          };
      if (verdict.equals("valid")) {
        batches.addAll(Bundles.forFrames(part.run(), part.from(), part.to()));
      }
      verdicts.addAll(Collections.nCopies(part.to() - part.from(), verdict));
    }
    queue(batches, to);
    return verdicts;
  }

  private void queue(List<Bundle> batches, List<String> to) {
    if (!batches.isEmpty()) {
      store.requireRoom();
      store.forward(batches, to);
    }
  }
}
