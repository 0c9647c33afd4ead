package org.splicesig.history;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.history.AuditReport.Voucher;

/** One origin's lines in an archive, as far as they have been read. */
final class OriginAudit {
  private final String origin;
  private final Sequence sequence = new Sequence();
  private @Nullable String audience;

  /** The longest seal that counts, and of those the latest. */
  private @Nullable Voucher voucher;

  /** The first line of the sequence after that seal; 0 if there is none. */
  private long firstUnheldLine;

  /** Why the last seal since that line does not count. */
  private @Nullable String whyUnheld;

  /** Set by a branch that is longer than the sequence, which must come after all of that. */
  private boolean closed;

  private long erased;
  private long unsealed;
  private long branches;
  private long longerBranches;
  private long ignoredBranches;

  OriginAudit(String origin) {
    this.origin = origin;
  }

  void message(long line, byte[] leafHash, boolean hasBody) throws MalformedException {
    requireOpen();
    sequence.append(leafHash);
    erased += hasBody ? 0 : 1;
    if (firstUnheldLine == 0) {
      firstUnheldLine = line;
      whyUnheld = null;
    }
  }

  void unsealed() {
    unsealed++;
  }

  void seal(long line, Seal seal, AuditTrust.Standing standing) throws MalformedException {
    requireOpen();
    requireAudience(seal);
    if (seal.size() != sequence.size()) {
      throw new MalformedException(
          "a message of %s is missing or was added: this seal holds %s, and %s stand before it"
              .formatted(origin, seal.size(), sequence.size()));
    }
    if (!seal.matches(sequence)) {
      throw new MalformedException(
          "a message of %s was changed or moved: those above are not what this seal holds"
              .formatted(origin));
    }
    if (standing instanceof AuditTrust.Ignored ignored) {
      whyUnheld = "the seal in line " + line + " does not count: " + ignored.why();
    } else if (standing instanceof AuditTrust.Counts counts) {
      if (voucher == null || firstUnheldLine != 0 || seal.time().isAfter(voucher.seal().time())) {
        voucher = counts.voucher();
      }
      firstUnheldLine = 0;
    }
  }

  void branch(Seal branch, AuditTrust.Standing standing) throws MalformedException {
    requireAudience(branch);
    if (branch.size() < sequence.size()) {
      throw new MalformedException("the branch does not stand where the sequence has its size");
    }
    if (branch.matches(sequence)) {
      throw new MalformedException("this is no branch: it agrees with the sequence");
    }
    if (branch.size() > sequence.size()) {
      // Only a seal that counts has a time to believe: the exporter can make any other.
      if (voucher == null || firstUnheldLine != 0) {
        throw new MalformedException(
            "a branch that is longer than the sequence must follow a seal that counts");
      }
      if (branch.time().isAfter(voucher.seal().time())) {
        throw new MalformedException(
            "this is no branch: it is a later and longer seal, whose messages are missing");
      }
      closed = true;
    }
    // Anybody can make a seal that does not count, so it accuses nobody.
    if (standing instanceof AuditTrust.Counts) {
      branches++;
      longerBranches += branch.size() > sequence.size() ? 1 : 0;
    } else {
      ignoredBranches++;
    }
  }

  private void requireOpen() throws MalformedException {
    if (closed) {
      throw new MalformedException(
          "the sequence of " + origin + " goes on after a branch that is longer than it");
    }
  }

  private void requireAudience(Seal seal) throws MalformedException {
    if (audience != null && !audience.equals(seal.audience())) {
      throw new MalformedException("the seals of " + origin + " have two audiences");
    }
    audience = seal.audience();
  }

  /** Returns the fault if the sequence, were it to end here, has a line that no seal holds. */
  Optional<AuditReport.Invalid> unheld() {
    String cause = "no seal that counts holds this message of " + origin;
    return firstUnheldLine == 0
        ? Optional.empty()
        : Optional.of(
            new AuditReport.Invalid(
                firstUnheldLine, whyUnheld == null ? cause : cause + "; " + whyUnheld));
  }

  AuditReport.Part part() {
    return new AuditReport.Part(
        erased, unsealed, branches, longerBranches, ignoredBranches, Optional.ofNullable(voucher));
  }
}
