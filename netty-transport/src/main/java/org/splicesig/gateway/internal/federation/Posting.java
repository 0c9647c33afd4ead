package org.splicesig.gateway.internal.federation;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.ImmutableIntArray;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.SpliceHint;
import org.splicesig.gateway.internal.http.Problem;
import org.splicesig.gateway.internal.protocol.Bundles;
import org.splicesig.gateway.internal.store.Receipts;
import org.splicesig.gateway.internal.store.Tables;

/**
 * The transaction for one signed batch of requests. Each request is taken whole or not at all. A
 * leaf that is not taken, as a repeat's is not, stays a hash in the tree whose salt nobody has.
 */
final class Posting {
  /** What became of a request. */
  sealed interface Outcome {}

  /** Its replies, which are written when they are asked for. */
  record Taken(List<Supplier<SignedMessage>> replies) implements Outcome {}

  record Refused(Problem problem) implements Outcome {}

  private final Tables tables;
  private final List<Draft> drafts;
  private final SignedBatch batch;
  private final Quotas quotas;
  private final BitSet taken = new BitSet();
  private final Map<Receipts.Key, Receipts.Receipt> receipts = new LinkedHashMap<>();

  /** Takes the drafts of all the requests, in the order in which {@code batch} signed them. */
  Posting(Tables tables, long quota, List<Draft> drafts, SignedBatch batch) {
    this.tables = tables;
    this.drafts = drafts;
    this.batch = batch;
    quotas = new Quotas(tables.outbox, quota);
  }

  /** Judges the request whose drafts are {@code [from, to)}. */
  Outcome judge(int from, int to) throws SQLException {
    List<Supplier<SignedMessage>> replies = new ArrayList<>(to - from);
    Map<Receipts.Key, Receipts.Receipt> issued = new LinkedHashMap<>();
    Map<String, Long> bytes = new HashMap<>();
    ImmutableIntArray.Builder fresh = ImmutableIntArray.builder(to - from);
    SignedBatch signed = batch;
    for (int i = from; i < to; i++) {
      int index = i;
      Draft draft = drafts.get(i);
      Receipts.Key id = draft.id();
      if (id != null) {
        Optional<Receipts.Receipt> first = first(id, issued);
        if (first.isPresent()) {
          if (!first.get().fingerprint().equals(draft.fingerprint())) {
            return new Refused(
                new Problem(
                    409,
                    "messages[%s]: this id was used for another message, conversation or \"to\""
                        .formatted(i - from)));
          }
          replies.add(() -> first.get().reply(draft.message()));
          continue;
        }
        issued.put(id, Receipts.Receipt.of(draft.fingerprint(), signed.cut(i)));
      }
      replies.add(() -> signed.cut(index));
      fresh.add(i);
      long weight = Bundles.weight(draft.message());
      draft.to().forEach(peer -> bytes.merge(peer, weight, Long::sum));
    }
    Optional<Problem> full = quotas.charge(bytes);
    if (full.isPresent()) {
      return new Refused(full.get());
    }
    fresh.build().forEach(taken::set);
    receipts.putAll(issued);
    return new Taken(replies);
  }

  private Optional<Receipts.Receipt> first(
      Receipts.Key id, Map<Receipts.Key, Receipts.Receipt> issued) throws SQLException {
    Receipts.Receipt unwritten = issued.getOrDefault(id, receipts.get(id));
    return unwritten != null ? Optional.of(unwritten) : tables.receipts.find(id);
  }

  /** Writes what was taken, in leaf order: the gateway's own copy, the ids, and the outboxes. */
  void write() throws SQLException {
    PrimitiveIterator.OfInt all = IntStream.range(0, drafts.size()).iterator();
    for (Bundle bundle : batch.bundles()) {
      tables.conversations.publishOwn(Cutter.ofWellFormed(bundle), takenOf(bundle, all));
    }
    tables.receipts.add(receipts);

    Map<String, IntStream.Builder> addressed = new HashMap<>();
    for (int i = 0; i < drafts.size(); i++) {
      for (String peer : drafts.get(i).to()) {
        addressed.computeIfAbsent(peer, unused -> IntStream.builder()).add(i);
      }
    }
    for (Map.Entry<SpliceHint, List<Bundle>> hint : batch.bundlesByHint().entrySet()) {
      String peer = (String) hint.getKey().key();
      PrimitiveIterator.OfInt theirs = requireNonNull(addressed.get(peer)).build().iterator();
      for (Bundle bundle : hint.getValue()) {
        Cutter whole = Cutter.ofWellFormed(bundle);
        for (Bundle frame : Bundles.forFrames(whole, takenOf(bundle, theirs))) {
          tables.outbox.append(peer, frame, whole.inspection().keyId());
        }
      }
    }
    quotas.settle();
  }

  /**
   * Returns the places in {@code bundle} of the taken drafts; it holds the next of {@code order}.
   */
  private int[] takenOf(Bundle bundle, PrimitiveIterator.OfInt order) {
    ImmutableIntArray.Builder places = ImmutableIntArray.builder();
    for (int place = 0; place < bundle.messages().size(); place++) {
      if (taken.get(order.nextInt())) {
        places.add(place);
      }
    }
    return places.build().toArray();
  }
}
