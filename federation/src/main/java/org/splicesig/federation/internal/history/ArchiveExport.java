package org.splicesig.federation.internal.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.Outgoing;
import org.splicesig.federation.internal.send.NodeSigner;
import org.splicesig.federation.internal.store.Conversations;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.model.Cursor;
import org.splicesig.history.ArchiveWriter;
import org.splicesig.history.SaltedMessage;

/**
 * Writes one archive, a part at a time, with one page and one block for each origin in memory. For
 * one thread at a time. Its methods block.
 *
 * <p>It goes through the conversation in the order that readers saw. Before a message it writes
 * what that origin's sequence has earlier and the conversation does not: a leaf with no message, or
 * a message that came late.
 */
public final class ArchiveExport {
  private static final int PART_BYTES = 256 << 10;
  private static final int PART_STEPS = 8192;
  private static final int PAGE = 1024;

  /** One message of the conversation. */
  private record Next(StoredRun run, int index, List<SaltedMessage> all) {
    long position() {
      return run.positionOf(index);
    }
  }

  private final Store store;
  private final Roster roster;
  private final NodeSigner signer;
  private final String conversation;
  private final long unsealedThrough;
  private final long through;

  /** A key that the auditor is to trust only with a timestamp, which no message has. */
  private final Optional<KeyId> doubted;

  private final Map<String, ArchivedSequence> sequences = new TreeMap<>();
  private final Set<String> introduced = new HashSet<>();
  private final ByteArrayOutputStream part = new ByteArrayOutputStream();
  private final ArchiveWriter writer;
  private final Deque<Next> page = new ArrayDeque<>();
  private Optional<Cursor> after = Optional.empty();
  private boolean hasReadAll;
  private boolean hasEnded;

  /**
   * What comes after {@code unsealedThrough} is left out unless it is sealed: it came while this
   * waited.
   */
  ArchiveExport(
      Store store,
      Roster roster,
      NodeSigner signer,
      String conversation,
      long unsealedThrough,
      Histories.View view) {
    this.store = store;
    this.roster = roster;
    this.signer = signer;
    this.conversation = conversation;
    this.unsealedThrough = unsealedThrough;
    doubted = view.before().flatMap(unused -> view.key());
    try {
      writer = new ArchiveWriter(part, conversation, roster.origin());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (Histories.SealedSequence each : store.histories().sequences(conversation, view, roster)) {
      sequences.put(
          each.seal().seal().origin(), new ArchivedSequence(store.histories(), each, writer));
    }
    through = store.histories().unsealed().through();
  }

  /** Returns the next bytes, which may be none, or nothing once the last line has been given. */
  public Optional<byte[]> next() {
    if (hasEnded) {
      return Optional.empty();
    }
    try {
      for (int steps = 0; !hasEnded && part.size() < PART_BYTES && steps < PART_STEPS; steps++) {
        step();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] bytes = part.toByteArray();
    part.reset();
    return Optional.of(bytes);
  }

  private void step() throws IOException {
    if (!page.isEmpty()) {
      write(page.element());
    } else if (!hasReadAll) {
      readPage();
    } else if (!sequences.isEmpty()) {
      String origin = sequences.keySet().iterator().next();
      introduce(origin);
      if (!requireNonNull(sequences.get(origin)).writeRest()) {
        sequences.remove(origin);
      }
    } else {
      writer.end(lines -> signer.signAndWait(List.of(Outgoing.of(lines))).cut(0));
      hasEnded = true;
    }
  }

  private void readPage() {
    Conversations.Runs runs =
        store
            .conversations()
            .read(
                Selection.of(conversation),
                new Conversations.Start(after, /* mustBeKept= */ false),
                PAGE);
    for (Conversations.Run run : runs.runs()) {
      List<SaltedMessage> all = run.stored().messages();
      IntStream.range(run.from(), run.to()).forEach(i -> page.add(new Next(run.stored(), i, all)));
    }
    after = Optional.of(runs.end());
    hasReadAll = runs.runs().isEmpty() || runs.end().position() >= through;
  }

  /** Writes one line on the way to a message, and takes that off the page once it is behind. */
  private void write(Next next) throws IOException {
    String origin = next.run.origin();
    ArchivedSequence sequence = sequences.get(origin);
    long place = sequence == null ? -1 : sequence.placeOf(next.run, next.position());
    if (sequence != null && place >= 0) {
      introduce(origin);
      if (!sequence.writeTowards(place, next.all.get(next.index))) {
        return;
      }
    } else if (next.position() <= unsealedThrough) {
      // The whole run's evidence is found at once, so all that the page has of it goes at once.
      writeUnsealed(next, sequence);
      return;
    }
    page.remove();
  }

  private void writeUnsealed(Next first, @Nullable ArchivedSequence sequence) throws IOException {
    StoredRun run = first.run;
    int to = first.index;
    while (!page.isEmpty()
        && page.element().position() == run.positionOf(to)
        && to < run.count()
        && (sequence == null || sequence.placeOf(run, run.positionOf(to)) < 0)) {
      page.remove();
      to++;
    }
    for (StoredRun.Part part : run.parts(first.index, to, roster, /* withRoots= */ true)) {
      if (!roster.isVoid(run.origin(), part.key()) && !doubted.equals(Optional.of(part.key()))) {
        introduce(run.origin());
        for (int index : part.indexes().toArray()) {
          writer.signed(part.cutter().withoutSplices().cut(index));
        }
      }
    }
  }

  private void introduce(String origin) throws IOException {
    if (introduced.add(origin)) {
      Optional<String> document = roster.keyDocument(origin);
      if (document.isPresent()) {
        writer.keys(document.get().getBytes(UTF_8));
      }
    }
  }
}
