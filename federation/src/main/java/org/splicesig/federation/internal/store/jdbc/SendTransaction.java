package org.splicesig.federation.internal.store.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableIntArray;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.federation.internal.store.LeafOrder;
import org.splicesig.federation.internal.store.MemberRules;
import org.splicesig.federation.internal.store.Piece;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.FederationException;

/**
 * Stores one signed batch of requests. Each request is taken whole or not at all. A leaf that is
 * not taken, as a repeat's is not, stays a hash in the signer's tree whose salt nobody has.
 */
final class SendTransaction {
  /** Drafts that are stored together: the {@code round}th group of each of their conversations. */
  private record Stretch(int round, List<String> to) {}

  private final Tables tables;
  private final Routing routing;
  private final List<List<Draft>> requests;
  private final List<Draft> drafts;
  private final LeafOrder order;
  private final SignedBatch batch;

  /** Where each draft goes that will be written, by its index in {@link #drafts}. */
  private final Map<Integer, List<String>> taken = new HashMap<>();

  private final Map<String, List<String>> membersOf = new HashMap<>();

  /** The index of the draft that each new id is for. */
  private final Map<String, Integer> newIds = new HashMap<>();

  private final SentIdTable.Finder sentIds;

  SendTransaction(
      Tables tables,
      Routing routing,
      List<List<Draft>> requests,
      LeafOrder order,
      SignedBatch batch) {
    this.order = order;
    this.tables = tables;
    this.routing = routing;
    this.requests = requests;
    this.batch = batch;
    sentIds = tables.sentIds.finder(routing);
    drafts = requests.stream().flatMap(List::stream).toList();
  }

  List<Store.Sent> run() throws SQLException {

    sentIds.lookAhead(drafts.stream().map(Draft::id).filter(Objects::nonNull).toList());
    List<Store.Sent> outcomes = new ArrayList<>();
    int from = 0;
    for (List<Draft> request : requests) {
      outcomes.add(judge(from, from + request.size()));
      from += request.size();
    }
    int first = 0;
    for (Bundle bundle : batch.bundles()) {
      write(bundle, first);
      first += bundle.messages().size();
    }

    return outcomes;
  }

  /** Judges the request whose drafts are {@code [from, to)}. */
  private Store.Sent judge(int from, int to) throws SQLException {
    List<Supplier<SignedMessage>> replies = new ArrayList<>(to - from);
    Map<String, Integer> ids = new HashMap<>();
    Map<Integer, List<String>> fresh = new HashMap<>();
    SignedBatch signed = batch; // So that the replies do not keep this transaction in memory.
    for (int i = from; i < to; i++) {
      int leaf = order.leafOf(i);
      Draft draft = drafts.get(i);
      try {
        Optional<SentIdTable.FirstAnswer> first = firstAnswer(draft, ids);
        if (first.isPresent()) {
          replies.add(() -> first.get().around(draft.message()));
          continue;
        }
        fresh.put(i, destinations(draft));
      } catch (FederationException e) {
        return new Store.Refused(
            new FederationException(e.reason(), "messages[" + (i - from) + "]: " + e.getMessage()));
      }
      if (draft.id() != null) {
        ids.put(draft.id(), i);
      }
      replies.add(() -> signed.cut(leaf));
    }
    taken.putAll(fresh);
    newIds.putAll(ids);
    return new Store.Accepted(
        Collections.unmodifiableList(Lists.transform(replies, Supplier::get)));
  }

  /** Returns the answer that a draft has had, if it is a repeat. */
  private Optional<SentIdTable.FirstAnswer> firstAnswer(Draft draft, Map<String, Integer> ofRequest)
      throws SQLException {
    String id = draft.id();
    if (id == null) {
      return Optional.empty();
    }
    Integer unwritten = ofRequest.getOrDefault(id, newIds.get(id));
    Optional<SentIdTable.FirstAnswer> first =
        unwritten != null
            ? Optional.of(
                SentIdTable.FirstAnswer.of(
                    drafts.get(unwritten), batch.cut(order.leafOf(unwritten))))
            : sentIds.find(id);
    if (first.isPresent() && !first.get().isFor(draft)) {
      throw new FederationException(
          FederationException.Reason.ID_REUSED,
          "this id was used for another message, conversation or \"to\"");
    }
    return first;
  }

  private List<String> destinations(Draft draft) throws SQLException {
    String conversation = draft.message().context();
    MemberRules rules = tables.rules(conversation, routing);
    return draft.to() == null
        ? membersOf.computeIfAbsent(conversation, unused -> rules.destinations(null))
        : rules.destinations(draft.to());
  }

  /**
   * Writes what was taken of a bundle, which starts at the batch's leaf {@code first}. Drafts for
   * the same peers become one dispatch, as far as each conversation's order allows.
   */
  private void write(Bundle bundle, int first) throws SQLException {
    Map<String, Stretch> latest = new LinkedHashMap<>();
    Map<Stretch, ImmutableIntArray.Builder> stretches = new LinkedHashMap<>();
    for (int i = 0; i < bundle.messages().size(); i++) {
      List<String> to = taken.get(order.draftAt(first + i));
      if (to != null) {
        Stretch stretch =
            latest.compute(
                bundle.messages().get(i).context(),
                (name, last) ->
                    last != null && last.to.equals(to)
                        ? last
                        : new Stretch(last == null ? 0 : last.round + 1, to));
        stretches.computeIfAbsent(stretch, unused -> ImmutableIntArray.builder()).add(i);
      }
    }
    if (stretches.isEmpty()) {
      return;
    }
    Cutter signed = Cutter.ofWellFormed(bundle);
    OwnSeals.requireLatest(tables, routing, signed.inspection().keyId());
    Set<String> spliced = new HashSet<>();
    for (Stretch stretch :
        ImmutableList.sortedCopyOf(Comparator.comparingInt(Stretch::round), stretches.keySet())) {
      int[] indexes = requireNonNull(stretches.get(stretch)).build().toArray();
      // A peer needs the splices once for each batch, with the first run that it is sent.
      RunTable.Added runs =
          tables.runs.addOwn(
              signed, indexes, tables.audiences.id(stretch.to), spliced.addAll(stretch.to));
      if (routing.isVoid(routing.origin(), signed.inspection().keyId())) {
        RunReview.addVoid(tables, runs); // The key was revoked while it signed these.
      }
      tables.dispatches.addSent(stretch.to, runs, signed.inspection().keyId());
      if (!newIds.isEmpty()) {
        sentIds.add(
            Piece.group(bundle.messages(), indexes).stream()
                .flatMapToInt(Arrays::stream)
                .mapToObj(index -> drafts.get(order.draftAt(first + index)))
                .toList(),
            runs.last());
      }
    }
    for (String conversation : latest.keySet()) {
      tables.conversations.announce(conversation);
    }
  }
}
