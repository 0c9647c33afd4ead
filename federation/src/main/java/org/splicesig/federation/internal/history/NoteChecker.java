package org.splicesig.federation.internal.history;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.Sets;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.Inspection;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.SignedMessage;
import org.splicesig.Verdict;
import org.splicesig.Verifier;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.internal.verify.InboxPublisher;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.federation.internal.wire.PeerText;
import org.splicesig.federation.model.HistoryStatus;

/**
 * Checks the seals and erasures that peers have brought, and logs what they show. For one thread.
 */
public final class NoteChecker {
  private static final Logger LOG = LoggerFactory.getLogger(NoteChecker.class);
  private static final long LOG_NANOS = SECONDS.toNanos(1);
  private static final int ROUND_MESSAGES = 4096;

  /** What makes two notes' signatures stand or fall together. */
  private record Root(KeyId key, String checkpoint, ByteString signature) {}

  private final Histories histories;
  private final LiveTrust trust;
  private final InboxPublisher publisher;
  private final PeerActivities activities;
  private final Histories.Policy policy;
  private final LongSupplier nanos;
  private final Verifier verifier;
  private long rosterSeen;
  private long loggedAt;
  private Set<HistoryStatus.Trouble> logged = Set.of();

  public NoteChecker(
      Histories histories,
      LiveTrust trust,
      InboxPublisher publisher,
      PeerActivities activities,
      Histories.Policy policy,
      LongSupplier nanos) {
    this.histories = histories;
    this.trust = trust;
    this.publisher = publisher;
    this.activities = activities;
    this.policy = policy;
    this.nanos = nanos;
    verifier = Verifier.of(trust.keys());
    loggedAt = nanos.getAsLong();
  }

  /** Does a part of what is due, and returns whether more should follow at once. */
  public boolean step() {
    Roster roster = trust.roster();
    if (histories.prepare(roster)) {
      return true;
    }
    if (roster.version() != rosterSeen) {
      histories.retryNotes();
      rosterSeen = roster.version();
    }
    boolean worked = checkNotes(roster);
    worked |= histories.compact(trust.roster());
    if (nanos.getAsLong() - loggedAt >= LOG_NANOS) {
      logTroubles();
      loggedAt = nanos.getAsLong();
    }
    return worked;
  }

  private boolean checkNotes(Roster roster) {
    List<Histories.Checked> checked = new ArrayList<>();
    Set<String> behind = new LinkedHashSet<>();
    Map<Root, Verdict> verdicts = new HashMap<>();
    for (Histories.Waiting waiting : histories.notes()) {
      if (activities.of(waiting.peer()).isCutOff()) {
        continue;
      }
      if (waiting.isBehindMessages()) {
        behind.add(waiting.conversation());
      } else {
        checked.add(new Histories.Checked(waiting, check(waiting, roster, verdicts)));
      }
    }
    if (!checked.isEmpty()) {
      histories
          .settle(checked, policy, roster)
          .forEach(peer -> activities.of(peer).strike(1, "it sent leaves that are not a seal's"));
    }
    boolean worked = !checked.isEmpty();
    for (String conversation : behind) {
      worked |= publisher.forReader(Selection.of(conversation), ROUND_MESSAGES).worked();
    }
    return worked;
  }

  /** Gives the standalone check, once for all the notes that have one root signature. */
  private Histories.Check check(
      Histories.Waiting waiting, Roster roster, Map<Root, Verdict> verdicts) {
    Note note = waiting.note();
    if (!roster.isPeer(waiting.peer())
        || roster.objection(waiting.peer(), note.origin(), waiting.conversation()).isPresent()) {
      return Histories.Check.DROPPED;
    }
    SignedMessage signed = note.signed();
    Verdict verdict;
    try {
      Inspection claimed = signed.inspect();
      var root = new Root(claimed.keyId(), claimed.checkpoint(), note.rootSignature());
      verdict = verdicts.computeIfAbsent(root, unused -> verifier.verify(signed));
    } catch (MalformedException e) {
      verdict = new Verdict.Malformed(e.reason());
    }
    if (verdict.isValid()) {
      return Histories.Check.VALID;
    } else if (verdict instanceof Verdict.UnknownKey) {
      return Histories.Check.UNKNOWN_KEY;
    } else if (!(verdict instanceof Verdict.Revoked)) {
      activities
          .of(waiting.peer())
          .strike(1, "a seal or erasure is " + verdict.name() + ": " + verdict.reason());
    }
    return Histories.Check.DROPPED;
  }

  private void logTroubles() {
    Set<HistoryStatus.Trouble> now =
        Set.copyOf(histories.status(/* settledOnly= */ true).troubles());
    // One line, so that no origin can flood the log.
    Set<HistoryStatus.Trouble> news = Sets.difference(now, logged);
    news.stream()
        .findFirst()
        .ifPresent(
            first ->
                LOG.error(
                    "the seals of {} in \"{}\" show {}; the status lists this and {} more",
                    first.origin(),
                    PeerText.printable(first.conversation()),
                    describe(first),
                    news.size() - 1));
    logged = now;
  }

  private static String describe(HistoryStatus.Trouble trouble) {
    List<String> kinds = new ArrayList<>();
    if (trouble.missing() > 0) {
      kinds.add("a gap of " + trouble.missing() + " messages");
    }
    if (trouble.branches() > 0) {
      kinds.add("a branch, as if it had been restored, cloned or robbed of its key");
    }
    return String.join(" and ", kinds);
  }
}
