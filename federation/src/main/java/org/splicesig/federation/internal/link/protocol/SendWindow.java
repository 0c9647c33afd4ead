package org.splicesig.federation.internal.link.protocol;

import com.google.common.collect.Comparators;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.protobuf.ByteString;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.OutboxPlace;
import org.splicesig.federation.internal.wire.RefusedRuns;

/**
 * The batches of one link that await an answer, and what the answers have said.
 *
 * <p>A peer may say only how many messages it has refused, and not which. If that leaves a receipt
 * in doubt, the window goes back, and has the batches sent again one conversation at a time.
 */
final class SendWindow {
  /** Only ids are held for these; the sink's room bounds the bytes. */
  private static final int MAX_IN_FLIGHT = 65_536;

  private record Sent(
      ByteString id, OutboxPlace end, int messages, PeerOutbox.@Nullable Runs runs) {}

  private final PeerOutbox outbox;
  private final Deque<Sent> inFlight = new ArrayDeque<>();
  private final List<RefusedRuns> refusals = new ArrayList<>();
  private OutboxPlace sent;
  private OutboxPlace answered;
  private OutboxPlace recorded;
  private ByteString lastId = ByteString.EMPTY;

  /** Up to here, one batch goes at a time. */
  private OutboxPlace singlyThrough = OutboxPlace.START;

  /** Whether the answers that are still to come are to be passed over. */
  private boolean goingBack;

  SendWindow(PeerOutbox outbox, OutboxPlace start) {
    this.outbox = outbox;
    sent = start;
    answered = start;
    recorded = start;
  }

  /** Returns the place after the last batch that has been taken. */
  OutboxPlace sent() {
    return sent;
  }

  /** Returns the batches that may go now, which then count as sent. */
  List<PeerOutbox.Batch> take() throws LinkException {
    boolean singly = sent.compareTo(singlyThrough) < 0;
    boolean inDoubt = answered.compareTo(singlyThrough) < 0;
    if (goingBack || inFlight.size() >= (inDoubt ? 1 : MAX_IN_FLIGHT)) {
      return List.of();
    }
    PeerOutbox.Page page = outbox.after(sent, singly);
    for (PeerOutbox.Batch batch : page.batches()) {
      inFlight.add(new Sent(batch.frame().id(), batch.end(), batch.messages(), batch.runs()));
    }
    sent = page.end();
    answered = inFlight.isEmpty() ? sent : answered;
    return page.batches();
  }

  void answer(Frame.Ack ack) throws LinkException {
    Map<ByteString, Sent> covered = new LinkedHashMap<>();
    Sent last;
    do {
      last = inFlight.poll();
      if (last == null) {
        throw new LinkException("an acknowledgement names no batch that is in flight");
      }
      covered.put(last.id, last);
    } while (!last.id.equals(ack.id()));

    if (!goingBack && !noteRefusals(ack, covered)) {
      goingBack = true;
      singlyThrough = Comparators.max(singlyThrough, sent);
    }
    if (goingBack) {
      goingBack = !inFlight.isEmpty();
      sent = answered;
      return;
    }
    answered = inFlight.isEmpty() ? sent : last.end;
    lastId = last.id;
    if (ack.refused() > 0) {
      outbox.refused(ack.refused(), ack.reason());
    }
  }

  /** Returns false, having noted nothing, if the answer leaves a receipt in doubt. */
  private boolean noteRefusals(Frame.Ack ack, Map<ByteString, Sent> covered) throws LinkException {
    if (ack.refusals() != null) {
      // Each costs a write for every run that it names, so a repeat is passed over.
      Set<ByteString> whole = new HashSet<>();
      SetMultimap<ByteString, String> named = HashMultimap.create();
      for (Frame.Refusal refusal : ack.refusals()) {
        Sent batch = covered.get(refusal.id());
        if (batch == null) {
          throw new LinkException("a refusal names no batch that its acknowledgement covers");
        }
        List<String> names =
            refusal.conversations().stream().filter(name -> named.put(batch.id, name)).toList();
        if (refusal.conversations().isEmpty() ? whole.add(batch.id) : !names.isEmpty()) {
          refuse(batch, names, refusal.reason());
        }
      }
      return true;
    }
    Collection<Sent> batches = covered.values();
    if (ack.refused() == 0 || batches.stream().allMatch(batch -> batch.runs == null)) {
      return true;
    }
    boolean all = ack.refused() >= batches.stream().mapToLong(Sent::messages).sum();
    boolean alone = answered.compareTo(singlyThrough) < 0;
    if (all || alone) {
      batches.forEach(batch -> refuse(batch, List.of(), ack.reason()));
    }
    return all || alone;
  }

  private void refuse(Sent batch, List<String> conversations, String reason) {
    if (batch.runs != null) {
      refusals.add(new RefusedRuns(batch.runs.first(), batch.runs.last(), conversations, reason));
    }
  }

  /** Tells the outbox what has been answered since the last time. */
  void record() {
    if (answered.compareTo(recorded) > 0) {
      outbox.acknowledge(answered, lastId, List.copyOf(refusals));
      refusals.clear();
      recorded = answered;
    }
  }
}
