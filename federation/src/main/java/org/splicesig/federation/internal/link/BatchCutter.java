package org.splicesig.federation.internal.link;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.Inspection;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.federation.internal.link.protocol.PeerOutbox;
import org.splicesig.federation.internal.store.Outboxes;
import org.splicesig.federation.internal.store.Piece;
import org.splicesig.federation.internal.wire.BatchId;
import org.splicesig.federation.internal.wire.Bundles;

/**
 * Makes the batches of one link from what its outbox gives. Neighbours under one root share a
 * batch, and so one copy of its signature.
 */
final class BatchCutter {
  /** Above a page of the outbox, so that a page under one root is one batch. */
  private static final int FRAME_BYTES = 3 << 19;

  /** Stands in for a run's root signature until its batch is made, as each copy would be large. */
  private static final ByteString NO_ROOT = ByteString.copyFrom(new byte[1]);

  /** What is queued, with just its own messages, hashed. */
  record Part(Outboxes.Queued queued, Cutter cutter) {
    static Part of(Outboxes.Queued queued) throws MalformedException {
      Bundle stored = Bundles.decode(queued.bundle());
      Cutter whole =
          Cutter.of(queued.rootSignature() == null ? stored : Piece.under(stored, NO_ROOT));
      return new Part(
          queued,
          queued.to() - queued.from() == whole.messages().size()
              ? whole
              : Cutter.of(whole.bundle(IntStream.range(queued.from(), queued.to()).toArray())));
    }

    int count() {
      return cutter.messages().size();
    }

    KeyId key() {
      return cutter.inspection().keyId();
    }

    String conversation() {
      return cutter.messages().get(0).context();
    }
  }

  /** The tree and size of the last batch of this node's own. */
  private String tree = "";

  private long size;

  List<PeerOutbox.Batch> cut(List<Part> parts) {
    List<PeerOutbox.Batch> batches = new ArrayList<>();
    for (int from = 0, to; from < parts.size(); from = to) {
      to = from + joinable(parts.subList(from, parts.size()));
      List<Part> group = parts.subList(from, to);
      Part first = group.get(0);
      List<Cutter> cutters = new ArrayList<>(Lists.transform(group, Part::cutter));
      if (first.queued.source() != Outboxes.Source.COPIED) {
        cutters.set(0, spliced(first));
      }
      Bundle bundle = Cutter.join(cutters);
      ByteString root = first.queued.rootSignature();
      bundle = root == null ? bundle : Piece.under(Piece.withoutRoot(bundle), root);
      batches.add(batch(bundle, first, group.get(group.size() - 1), 0));
    }
    return batches;
  }

  /**
   * Returns how many of the first fit one bundle, which has its messages in the order of leaves.
   */
  private static int joinable(List<Part> parts) {
    Part first = parts.get(0);
    if (first.queued.rootSignature() == null) {
      return 1;
    }
    Map<String, Long> lastLeaves = new HashMap<>();
    long messages = 0;
    long bytes = 0;
    int count = 0;
    for (Part part : parts) {
      List<Long> leaves = part.cutter.inspection().leaves();
      Long before = lastLeaves.put(part.conversation(), leaves.get(leaves.size() - 1));
      messages += part.count();
      bytes += part.queued.bundle().size();
      if (count > 0
          && (messages > Bundles.MAX_MESSAGES
              || bytes > FRAME_BYTES
              || (before != null && before >= leaves.get(0))
              || part.queued.source() != first.queued.source()
              || !Objects.equals(part.queued.rootSignature(), first.queued.rootSignature())
              || !part.cutter
                  .inspection()
                  .checkpoint()
                  .equals(first.cutter.inspection().checkpoint()))) {
        break;
      }
      count++;
    }
    return count;
  }

  /**
   * A run has the splices of all its peers. A receiver follows the newest, so each gets its own.
   */
  private Cutter spliced(Part part) {
    if (part.queued.source() != Outboxes.Source.SENT) {
      return part.cutter.withoutSplices();
    }
    Inspection next = part.cutter.inspection();
    boolean isKnown = next.treeId().equals(tree);
    long last = size;
    tree = next.treeId();
    size = next.treeSize();
    if (!isKnown) {
      return part.cutter;
    }
    return next.splices().contains(last)
        ? part.cutter.withOnlySplice(last)
        : part.cutter.withoutSplices();
  }

  /**
   * Makes the batches for parts whose messages have been signed again, in order, as these bundles.
   */
  static List<PeerOutbox.Batch> cutSignedAgain(List<Part> parts, List<Bundle> bundles) {
    record Place(Part part, int index) {}
    List<Place> places = new ArrayList<>();
    parts.forEach(
        part -> IntStream.range(0, part.count()).forEach(i -> places.add(new Place(part, i))));
    List<PeerOutbox.Batch> batches = new ArrayList<>();
    int done = 0;
    for (Bundle whole : bundles) {
      for (Bundle bundle :
          Bundles.forFrames(Cutter.ofWellFormed(whole), 0, whole.messages().size())) {
        Place first = places.get(done);
        done += bundle.messages().size();
        Place last = places.get(done - 1);
        batches.add(batch(bundle, first.part, last.part, last.part.count() - 1 - last.index));
      }
    }
    return batches;
  }

  /** Describes a bundle that ends so many messages short of the end of its last part. */
  private static PeerOutbox.Batch batch(Bundle bundle, Part first, Part last, int after) {
    BatchId end = last.queued.end();
    var id = new BatchId(end.end().minus(after), end.tag());
    PeerOutbox.Runs runs = null;
    if (first.queued.source() == Outboxes.Source.SENT) {
      runs = new PeerOutbox.Runs(first.queued.end().end().through(), end.end().through());
    }
    return new PeerOutbox.Batch(
        id.bytes(),
        id.end(),
        bundle.origin(),
        Bundles.encode(bundle),
        bundle.messages().size(),
        runs);
  }
}
