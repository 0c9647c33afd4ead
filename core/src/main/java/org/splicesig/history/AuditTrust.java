package org.splicesig.history;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import org.splicesig.KeyDocument;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.SignedMessage;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.Verifier;
import org.splicesig.VerifyingKey;

/** Which signatures count in one audit: the auditor's keys, less what the archive revokes. */
final class AuditTrust {
  /** A key is trusted only for seals that one of these authorities saw before this time. */
  record Deadline(Instant time, TimestampAuthorities authorities) {}

  /** How a seal whose signature is not damaged stands. */
  sealed interface Standing {}

  record Counts(AuditReport.Voucher voucher) implements Standing {}

  record Ignored(String why) implements Standing {}

  private final SetMultimap<String, VerifyingKey> given;
  private final SetMultimap<String, KeyId> revoked;
  private final Map<KeyId, Deadline> deadlines;

  /** Knows of no revocation, since a timestamp can outweigh one. */
  private final Verifier verifier;

  AuditTrust(
      SetMultimap<String, VerifyingKey> given,
      SetMultimap<String, KeyId> revoked,
      Map<KeyId, Deadline> deadlines) {
    this.given = given;
    this.revoked = HashMultimap.create(revoked);
    this.deadlines = deadlines;
    TrustedKeys keys = TrustedKeys.empty();
    given.entries().forEach(each -> keys.add(each.getKey(), each.getValue()));
    verifier = Verifier.of(keys);
  }

  boolean hasKeyOf(String origin) {
    return given.containsKey(origin);
  }

  /** Takes a document's revocations and nothing else: a thief could have written the rest. */
  void learn(KeyDocument document) {
    for (VerifyingKey key : given.get(document.origin())) {
      if (document.revoked().contains(key.id())) {
        revoked.put(document.origin(), key.id());
      }
    }
  }

  /** Throws if the seal's signature is damaged. */
  Standing judge(ArchiveLine.Sealing line) throws MalformedException {
    Verdict verdict = verify(line.signed());
    if (!(verdict instanceof Verdict.Valid valid)) {
      return new Ignored(verdict.reason());
    }
    Deadline deadline = deadlines.get(valid.keyId());
    if (deadline == null) {
      return isRevoked(valid)
          ? new Ignored(revocation(valid))
          : new Counts(new AuditReport.Voucher(line.seal(), valid.keyId(), Optional.empty()));
    }
    try {
      Instant stamped = stampedBefore(deadline, line);
      return new Counts(new AuditReport.Voucher(line.seal(), valid.keyId(), Optional.of(stamped)));
    } catch (MalformedException e) {
      return new Ignored(limit(valid, deadline) + ", and " + e.reason());
    }
  }

  private static Instant stampedBefore(Deadline deadline, ArchiveLine.Sealing line)
      throws MalformedException {
    if (line.timestamp() == null) {
      throw new MalformedException("the seal has no timestamp");
    }
    byte[] token;
    try {
      token = Base64.getDecoder().decode(line.timestamp());
    } catch (IllegalArgumentException e) {
      throw new MalformedException("the timestamp is not standard base64");
    }
    Instant time =
        deadline.authorities().check(Timestamp.parse(token), Timestamp.imprint(line.signed()));
    if (!time.isBefore(deadline.time())) {
      throw new MalformedException("the timestamp is of " + time);
    }
    return time;
  }

  /**
   * Throws unless a message that is no seal is valid. It has no timestamp, so under a key with a
   * deadline it may be a thief's.
   */
  void requireValid(SignedMessage signed, String what) throws MalformedException {
    Verdict verdict = verify(signed);
    String problem;
    if (verdict instanceof Verdict.Valid valid) {
      Deadline deadline = deadlines.get(valid.keyId());
      if (deadline == null && !isRevoked(valid)) {
        return;
      }
      problem =
          deadline == null
              ? revocation(valid)
              : limit(valid, deadline) + ", and only a seal has a timestamp";
    } else {
      problem = verdict.reason();
    }
    throw new MalformedException(what + " is not valid: " + problem);
  }

  /** Returns a verdict that is valid, or that the key is unknown. */
  private Verdict verify(SignedMessage signed) throws MalformedException {
    Verdict verdict = verifier.verify(signed);
    if (verdict instanceof Verdict.Malformed || verdict instanceof Verdict.Invalid) {
      throw new MalformedException("the signature is damaged: " + verdict.reason());
    }
    return verdict;
  }

  private boolean isRevoked(Verdict.Valid valid) {
    return revoked.containsEntry(valid.origin(), valid.keyId());
  }

  private static String revocation(Verdict.Valid valid) {
    return new Verdict.Revoked(valid.origin(), valid.keyId()).reason();
  }

  private static String limit(Verdict.Valid valid, Deadline deadline) {
    return "key " + valid.keyId() + " is trusted only before " + deadline.time();
  }
}
