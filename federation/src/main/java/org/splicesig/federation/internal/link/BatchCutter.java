package org.splicesig.federation.internal.link;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.Inspection;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.federation.internal.link.protocol.PeerOutbox;
import org.splicesig.federation.internal.store.KeyOrder;
import org.splicesig.federation.internal.store.Outboxes;
import org.splicesig.federation.internal.store.Piece;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.federation.internal.wire.BatchId;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.Note;

/**
 * Makes the batches of one link from what its outbox gives. Neighbours under one root share a
 * batch, and so one copy of its signature.
 */
final class BatchCutter {
  /** Above a page of the outbox, so that a page under one root is one batch. */
  private static final int FRAME_BYTES = 3 << 19;

  /**
   * Some queued messages that have one signature, hashed.
   *
   * @param run the position of their run, if this node gives receipts for it; otherwise 0
   * @param isOwn whether this node is known to have written them, and so may sign them again
   * @param rootSignature what the cutter lacks; null if it is a whole bundle, which goes as it is
   */
  record Part(
      BatchId end, long run, boolean isOwn, Cutter cutter, @Nullable ByteString rootSignature) {
    static Part of(Outboxes.Copy copy) throws MalformedException {
      return new Part(copy.end(), 0, copy.isOwn(), Cutter.of(Bundles.decode(copy.bundle())), null);
    }

    /**
     * Leaves out what is only being passed on, if its key has lost its trust since it was
     * published.
     */
    static List<Part> of(Outboxes.Messages queued, KeyOrder keys) {
      StoredRun run = queued.slice().run();
      int to = queued.slice().to();
      List<Part> parts = new ArrayList<>(1);
      for (StoredRun.Part part :
          run.parts(queued.slice().from(), to, keys, /* withRoots= */ false)) {
        if (queued.isSent() || keys.trusts(run.origin(), part.key())) {
          boolean isWhole = part.to() - part.from() == part.cutter().messages().size();
          parts.add(
              new Part(
                  new BatchId(queued.end().end().minus(to - part.to()), queued.end().tag()),
                  queued.isSent() ? run.position() : 0,
                  run.isOwn(),
                  isWhole
                      ? part.cutter()
                      : Cutter.ofWellFormed(part.cutter().bundle(part.indexes().toArray())),
                  part.rootSignature()));
        }
      }
      return parts;
    }

    int count() {
      return cutter.messages().size();
    }

    KeyId key() {
      return cutter.inspection().keyId();
    }

    boolean isSent() {
      return run > 0;
    }
  }

  /** The tree and size of the last batch of this node's own. */
  private String tree = "";

  private long size;

  List<PeerOutbox.Batch> cut(List<Part> parts) {
    List<PeerOutbox.Batch> batches = new ArrayList<>();
    for (int from = 0, to; from < parts.size(); from = to) {
      to = from + joinable(parts.subList(from, parts.size()));
      Part first = parts.get(from);
      List<Cutter> cutters =
          new ArrayList<>(Lists.transform(parts.subList(from, to), Part::cutter));
      ByteString root = first.rootSignature;
      if (root != null) {
        cutters.set(0, spliced(first));
      }
      Bundle bundle = Cutter.join(cutters);
      bundle = root == null ? bundle : Piece.under(Piece.withoutRoot(bundle), root);
      batches.add(batch(bundle, first, parts.get(to - 1), 0));
    }
    return batches;
  }

  /**
   * Returns how many of the first fit one bundle, which has its messages in the order of leaves.
   */
  private static int joinable(List<Part> parts) {
    Part first = parts.get(0);
    if (first.rootSignature == null) {
      return 1;
    }
    String checkpoint = first.cutter.inspection().checkpoint();
    Map<String, Long> lastLeaves = new HashMap<>();
    long messages = 0;
    long bytes = 0;
    int count = 0;
    for (Part part : parts) {
      Inspection signature = part.cutter.inspection();
      List<Long> leaves = signature.leaves();
      Long before =
          lastLeaves.put(part.cutter.messages().get(0).context(), leaves.get(leaves.size() - 1));
      messages += part.count();
      bytes += part.cutter.messages().stream().mapToLong(Bundles::weight).sum();
      if (count > 0
          && (messages > Bundles.MAX_MESSAGES
              || bytes > FRAME_BYTES
              || (before != null && before >= leaves.get(0))
              || part.isSent() != first.isSent()
              || !first.rootSignature.equals(part.rootSignature)
              || !signature.checkpoint().equals(checkpoint))) {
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
    if (!part.isSent()) {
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
    var id = new BatchId(last.end.end().minus(after), last.end.tag());
    return new PeerOutbox.Batch(
        new Frame.Batch(id.bytes(), Bundles.encode(bundle), List.of()),
        id.end(),
        Set.of(bundle.origin()),
        bundle.messages().size(),
        first.isSent() ? new PeerOutbox.Runs(first.run, last.run) : null);
  }

  /** Makes one batch of notes. */
  static PeerOutbox.Batch ofNotes(List<Outboxes.Notice> notices) {
    BatchId end = notices.get(notices.size() - 1).end();
    List<Note> notes = notices.stream().map(Outboxes.Notice::note).toList();
    return new PeerOutbox.Batch(
        new Frame.Batch(end.bytes(), ByteString.EMPTY, notes),
        end.end(),
        Set.copyOf(Lists.transform(notes, Note::origin)),
        0,
        null);
  }
}
