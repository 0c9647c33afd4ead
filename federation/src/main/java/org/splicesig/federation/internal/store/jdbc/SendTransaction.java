package org.splicesig.federation.internal.store.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableIntArray;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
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
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.FederationException;

/**
 * Stores one signed batch of requests. Each request is taken whole or not at all. A leaf that is
 * not taken, as a repeat's is not, stays a hash in the signer's tree whose salt nobody has.
 */
final class SendTransaction {
  private final Tables tables;
  private final List<List<Draft>> requests;
  private final List<Draft> drafts;
  private final SignedBatch batch;
  private final OutboxQuotas quotas;

  /** The indexes in {@link #drafts} of those that will be written. */
  private final BitSet taken = new BitSet();

  private final Map<String, SentIdTable.FirstAnswer> newIds = new LinkedHashMap<>();

  SendTransaction(Tables tables, long quota, List<List<Draft>> requests, SignedBatch batch) {
    this.tables = tables;
    this.requests = requests;
    this.batch = batch;
    drafts = requests.stream().flatMap(List::stream).toList();
    quotas = new OutboxQuotas(tables.outbox, quota);
  }

  List<Store.Sent> run() throws SQLException {
    List<Store.Sent> outcomes = new ArrayList<>();
    int from = 0;
    for (List<Draft> request : requests) {
      outcomes.add(judge(from, from + request.size()));
      from += request.size();
    }
    write();
    return outcomes;
  }

  /** Judges the request whose drafts are {@code [from, to)}. */
  private Store.Sent judge(int from, int to) throws SQLException {
    List<Supplier<SignedMessage>> replies = new ArrayList<>(to - from);
    Map<String, SentIdTable.FirstAnswer> ids = new LinkedHashMap<>();
    Map<String, Long> bytes = new HashMap<>();
    ImmutableIntArray.Builder fresh = ImmutableIntArray.builder(to - from);
    SignedBatch signed = batch; // So that the replies do not keep this transaction in memory.
    for (int i = from; i < to; i++) {
      int index = i;
      Draft draft = drafts.get(i);
      String id = draft.id();
      if (id != null) {
        SentIdTable.FirstAnswer unwritten = ids.getOrDefault(id, newIds.get(id));
        Optional<SentIdTable.FirstAnswer> first =
            unwritten != null ? Optional.of(unwritten) : tables.sentIds.find(id);
        if (first.isEmpty()) {
          ids.put(id, SentIdTable.FirstAnswer.of(draft, signed.cut(i)));
        } else if (first.get().isFor(draft)) {
          replies.add(() -> first.get().around(draft.message()));
          continue;
        } else {
          return new Store.Refused(
              new FederationException(
                  FederationException.Reason.ID_REUSED,
                  "messages[%s]: this id was used for another message, conversation or \"to\""
                      .formatted(i - from)));
        }
      }
      replies.add(() -> signed.cut(index));
      fresh.add(i);
      long weight = Bundles.weight(draft.message());
      draft.to().forEach(peer -> bytes.merge(peer, weight, Long::sum));
    }
    Optional<FederationException> full = quotas.charge(bytes);
    if (full.isPresent()) {
      return new Store.Refused(full.get());
    }
    fresh.build().forEach(taken::set);
    newIds.putAll(ids);
    return new Store.Accepted(
        Collections.unmodifiableList(Lists.transform(replies, Supplier::get)));
  }

  /** Writes what was taken, in leaf order: this node's own copy, the ids, and the outboxes. */
  private void write() throws SQLException {
    PrimitiveIterator.OfInt all = IntStream.range(0, drafts.size()).iterator();
    for (Bundle bundle : batch.bundles()) {
      tables.conversations.publishOwn(Cutter.ofWellFormed(bundle), takenOf(bundle, all));
    }
    tables.sentIds.add(newIds);
    Map<SpliceHint, IntStream.Builder> addressed = new HashMap<>();
    Map<SpliceHint, String> peers = new HashMap<>();
    for (int i = 0; i < drafts.size(); i++) {
      for (String peer : drafts.get(i).to()) {
        SpliceHint hint = SpliceHint.of(peer);
        addressed.computeIfAbsent(hint, unused -> IntStream.builder()).add(i);
        peers.putIfAbsent(hint, peer);
      }
    }
    for (Map.Entry<SpliceHint, List<Bundle>> hint : batch.bundlesByHint().entrySet()) {
      String peer = requireNonNull(peers.get(hint.getKey()));
      PrimitiveIterator.OfInt theirs =
          requireNonNull(addressed.get(hint.getKey())).build().iterator();
      for (Bundle bundle : hint.getValue()) {
        Cutter whole = Cutter.ofWellFormed(bundle);
        for (Bundle frame : Bundles.forFrames(whole, takenOf(bundle, theirs))) {
          tables.outbox.append(peer, frame, whole.inspection().keyId());
        }
      }
    }
    quotas.makeRoom();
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
