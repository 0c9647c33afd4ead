package org.splicesig.internal.verify;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.splicesig.Group;
import org.splicesig.KeyStatus;
import org.splicesig.MalformedException;
import org.splicesig.Pending;
import org.splicesig.Signed;
import org.splicesig.Submitter;
import org.splicesig.Verdict;
import org.splicesig.VerifyingKey;
import org.splicesig.internal.format.Checkpoint;
import org.splicesig.internal.format.TreeName;
import org.splicesig.internal.tree.Roots;
import org.splicesig.internal.tree.Splice;
import org.splicesig.internal.value.Labels;
import org.splicesig.internal.value.Proof;
import org.splicesig.internal.value.SignedValue;
import org.splicesig.internal.value.Witness;
import org.splicesig.spi.CheckedRoot;
import org.splicesig.spi.ConsistencyProof;
import org.splicesig.spi.HeldMessage;
import org.splicesig.spi.Settler;
import org.splicesig.spi.TreeRoot;

/** A message or bundle in a verifying queue. Its links are for the settler that holds it. */
public final class Entry extends HeldMessage implements Pending, Turn {
  /** An entry's own objects, and those of a commitment, as if it shared them with no other. */
  private static final int ENTRY_BYTES = 1000;

  /** An edge and the commitment that it leads to, beside the hashes of the splice. */
  private static final int SPLICE_BYTES = 450;

  private static final int GROUP_BYTES = 240;

  final Object queue;
  final CompletableFuture<Verdict> result = new CompletableFuture<>();

  /** An upper estimate of the memory that it keeps in use until its verdict. */
  final long weight;

  // Copied from the proof, since following it costs cache misses by the time of the verdict.
  private final int count;
  private final @Nullable TreeName tree;

  private final Signed signed;
  private final @Nullable Proof proof;

  long sequence;
  long arrivedAt;
  Backlog.@Nullable Place places;

  /** The shares that it is charged to: the whole queue's, and its submitter's if it has one. */
  @Nullable Share whole;

  @Nullable Share share;

  private boolean inLine;
  boolean forced;
  boolean awaitingKey;
  boolean countedValid;

  /** What a resolver said of its key. The trusted keys come first. */
  KeyLookups.@Nullable Resolved resolved;

  @Nullable Verdict outcome;

  private Entry(Object queue, Signed signed, @Nullable Proof proof, long labelBytes) {
    this.queue = queue;
    this.signed = signed;
    SignedValue value = SignedValue.of(signed);
    this.proof = proof;
    count = value.count();
    tree = proof == null ? null : proof.tree();
    weight = value.weight() + labelBytes + (proof == null ? 300 : weigh(proof));
  }

  /**
   * Decodes and hashes, which is most of what a message costs, and needs no lock. The entry is made
   * last, so that it lies in memory beside its places, which are read with it.
   */
  static Entry of(Object queue, Signed signed, long labelBytes) {
    try {
      Proof proof = Proof.of(SignedValue.of(signed));
      return new Entry(queue, signed, proof, labelBytes);
    } catch (MalformedException e) {
      Entry malformed = new Entry(queue, signed, null, labelBytes);
      malformed.outcome = new Verdict.Malformed(e.reason());
      return malformed;
    }
  }

  /** Returns what an entry's submitter and groups add to its weight. */
  static long weighLabels(@Nullable Submitter submitter, List<Group> groups) {
    long bytes = submitter == null ? 0 : Labels.weigh(submitter.key());
    for (int i = 0; i < groups.size(); i++) {
      bytes += GROUP_BYTES + Labels.weigh(groups.get(i).key());
    }
    return bytes;
  }

  /** Returns an upper estimate of what a proof holds in a graph, beside its message. */
  private static long weigh(Proof proof) {
    Roots roots = proof.roots();
    return ENTRY_BYTES
        + proof.tree().origin().length()
        + 64L * proof.count()
        + proof.fields().rootSignatureLength()
        + (long) SPLICE_BYTES * roots.splices().size()
        + roots.spliceBytes();
  }

  /** Returns the proof of an entry that is not malformed. */
  Proof proof() {
    return requireNonNull(proof);
  }

  @Override
  public boolean isSettled() {
    return outcome != null;
  }

  @Override
  public TreeRoot root() {
    return proof().claim();
  }

  @Override
  public int rootByte() {
    return proof().roots().root()[0] & 0xff;
  }

  @Override
  public byte[] rootSignature() {
    return proof().rootSignature();
  }

  @Override
  public boolean hasRootSignature(byte[] signature) {
    return proof().fields().hasRootSignature(signature);
  }

  @Override
  public int spliceCount() {
    return proof().roots().splices().size();
  }

  @Override
  public TreeRoot olderRoot(int index) {
    return new Checkpoint(tree(), splice(index).from(), proof().roots().olderRoot(index));
  }

  @Override
  public Splice splice(int index) {
    return proof().roots().splices().get(index);
  }

  @Override
  public boolean hasSameRootsAs(HeldMessage other) {
    Proof ours = proof();
    Proof theirs = ((Entry) other).proof();
    return ours.roots().isSameAs(theirs.roots())
        && ours.treeSize() == theirs.treeSize()
        && ours.tree().equals(theirs.tree());
  }

  @Override
  public long proofWeight() {
    return weigh(proof());
  }

  @Override
  public RootCheck check(VerifyingKey key, byte[] signature) {
    return new RootCheck(key, proof().claim(), signature);
  }

  @Override
  public CheckedRoot passed(Settler.Check check) {
    return proof().witness(((RootCheck) check).anchor());
  }

  @Override
  public Verdict.Valid valid(CheckedRoot checked, @Nullable ConsistencyProof bridge) {
    return new ValidVerdict(proof(), ((Witness) checked).anchor(), (Splice) bridge);
  }

  @Override
  public Verdict.Invalid invalid() {
    return new Verdict.Invalid(tree().origin(), tree().keyId());
  }

  boolean isReady() {
    return outcome == null && !awaitingKey;
  }

  void chargeHeld(long bytes) {
    requireNonNull(whole).heldBytes += bytes;
    if (share != null) {
      share.heldBytes += bytes;
    }
  }

  void chargeSettled(long bytes) {
    requireNonNull(whole).settledBytes += bytes;
    if (share != null) {
      share.settledBytes += bytes;
    }
  }

  int count() {
    return count;
  }

  TreeName tree() {
    return requireNonNull(tree);
  }

  /** Returns its tree, or null if it is malformed. */
  @Nullable TreeName treeIfAny() {
    return tree;
  }

  /** Returns how its key stands with the trusted keys, or else with the resolver. */
  KeyStatus keyStatus(KeyTable.Reader keys) {
    KeyStatus status = keys.status(tree());
    return status == KeyStatus.Untrusted.UNKNOWN && resolved != null ? resolved.status : status;
  }

  @Override
  public @Nullable Entry due() {
    return isReady() ? this : null;
  }

  @Override
  public boolean inLine(boolean now) {
    boolean before = inLine;
    inLine = now;
    return before;
  }

  @Override
  public Signed signed() {
    return signed;
  }

  @Override
  public CompletionStage<Verdict> verdict() {
    // While it can still be changed, a copy: one caller's timeout must not cost another the
    // verdict.
    return result.isDone() ? result : result.copy();
  }

  @Override
  public Optional<Verdict> verdictNow() {
    return result.isDone() && !result.isCompletedExceptionally()
        ? Optional.of(result.join())
        : Optional.empty();
  }
}
