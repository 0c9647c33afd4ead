package org.splicesig.federation.internal.history;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.federation.internal.store.Block;
import org.splicesig.federation.internal.store.BlockEvidence;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.federation.model.FederationException;
import org.splicesig.history.ArchiveWriter;
import org.splicesig.history.SaltedMessage;
import org.splicesig.history.Seal;
import org.splicesig.history.Sequence;
import org.splicesig.history.Timestamp;

/**
 * One origin's sequence as an archive is written: each of its leaves in order, and then its seal.
 */
final class ArchivedSequence {
  private record Branch(Seal seal, Histories.Stamped stamped) {}

  private final Histories histories;
  private final Histories.SealedSequence sealed;
  private final ArchiveWriter writer;
  private final String origin;
  private final Seal seal;
  private final Sequence written = new Sequence();
  private final PriorityQueue<Branch> branches =
      new PriorityQueue<>(Comparator.comparingLong(branch -> branch.seal.size()));
  private @Nullable Block block;

  /**
   * The messages of the run that was last fetched out of its turn, and the first one's position.
   */
  private List<SaltedMessage> run = List.of();

  private long runStart;

  ArchivedSequence(Histories histories, Histories.SealedSequence sealed, ArchiveWriter writer) {
    this.histories = histories;
    this.sealed = sealed;
    this.writer = writer;
    origin = sealed.seal().seal().origin();
    seal = parse(sealed.seal());
    sealed.branches().forEach(each -> branches.add(new Branch(parse(each), each)));
  }

  private static Seal parse(Histories.Stamped stamped) {
    try {
      return Seal.parse(stamped.seal());
    } catch (MalformedException e) {
      throw new IllegalStateException("a seal in the store is damaged", e);
    }
  }

  private static @Nullable Timestamp timestamp(Histories.Stamped stamped) {
    try {
      return stamped.timestamp().isEmpty()
          ? null
          : Timestamp.parse(stamped.timestamp().get().toByteArray());
    } catch (MalformedException e) {
      throw new IllegalStateException("a timestamp in the store is damaged", e);
    }
  }

  private long ownerOf(long place) {
    return requireNonNull(sealed.owners().floorEntry(Block.numberOf(place))).getValue();
  }

  /** Returns where the seal holds a run's message, or -1. */
  long placeOf(StoredRun run, long position) {
    for (BlockEvidence evidence : run.blocks()) {
      long place = evidence.placeOf(position);
      if (place >= 0 && place < seal.size() && evidence.sequence() == ownerOf(place)) {
        return place;
      }
    }
    return -1;
  }

  /**
   * Writes at most one line, and returns whether the message at this place has now been written.
   */
  boolean writeTowards(long place, SaltedMessage message) throws IOException {
    if (written.size() < place) {
      writeFromStore();
      return false;
    }
    if (written.size() == place) {
      writer.message(origin, message);
      append(message.leafHash());
    }
    return true;
  }

  /**
   * Writes the next line that the conversation has not brought, and returns whether there are more.
   */
  boolean writeRest() throws IOException {
    if (written.size() < seal.size()) {
      writeFromStore();
      return true;
    }
    if (!seal.matches(written)) {
      throw changed();
    }
    writer.seal(sealed.seal().seal(), timestamp(sealed.seal()));
    for (Branch longer : branches) {
      // A later one would say that this archive stops short, and not that the two differ.
      if (!longer.seal.time().isAfter(seal.time())) {
        writer.branch(longer.stamped.seal(), timestamp(longer.stamped));
      }
    }
    return false;
  }

  private void writeFromStore() throws IOException {
    long place = written.size();
    if (block == null || place >= block.end()) {
      block =
          histories
              .block(ownerOf(place), Block.numberOf(place))
              .filter(it -> place < it.end())
              .orElseThrow(this::changed);
    }
    Block.Leaf leaf = block.leafAt(place);
    Optional<SaltedMessage> message = messageAt(leaf.position());
    if (message.isPresent()) {
      writer.message(origin, message.get());
    } else {
      writer.leaf(origin, leaf.hash());
    }
    append(leaf.hash());
  }

  private Optional<SaltedMessage> messageAt(long position) {
    if (position == 0) {
      return Optional.empty();
    }
    if (position < runStart || position >= runStart + run.size()) {
      Optional<StoredRun> found =
          histories
              .runAt(position)
              .filter(it -> it.hasMessages() && it.conversation().equals(seal.conversation()));
      if (found.isEmpty()) {
        return Optional.empty();
      }
      run = found.get().messages();
      runStart = found.get().positionOf(0);
    }
    return Optional.of(run.get((int) (position - runStart)));
  }

  private void append(byte[] leafHash) throws IOException {
    written.append(leafHash);
    while (!branches.isEmpty() && branches.element().seal.size() == written.size()) {
      Branch branch = branches.remove();
      if (!branch.seal.matches(written)) {
        writer.branch(branch.stamped.seal(), timestamp(branch.stamped));
      }
    }
  }

  private FederationException changed() {
    return new FederationException(
        FederationException.Reason.BUSY,
        "the sequence of " + origin + " has branched or been purged during the export; ask again");
  }
}
