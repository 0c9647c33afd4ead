package org.splicesig.history;

import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.splicesig.KeyId;

/** What an {@link Audit} found. */
public sealed interface AuditReport {
  /** Returns {@code sealed}, {@code unsealed} or {@code invalid}. */
  String verdict();

  /** Returns whether every message is held by a seal that counts, and no origin has a branch. */
  default boolean isSealed() {
    return false;
  }

  /**
   * The archive proves nothing, to an auditor with these keys.
   *
   * @param line the line, from 1, that is at fault or at which the fault showed
   * @param cause one line of printable ASCII, whose wording may change
   */
  record Invalid(long line, String cause) implements AuditReport {
    @Override
    public String verdict() {
      return "invalid";
    }

    /** Returns the line's number and the cause. */
    public String reason() {
      return "line " + line + ": " + cause;
    }
  }

  /**
   * Every message in the archive is its origin's own.
   *
   * @param digest SHA-256, in hex, of the lines that the exporter signed
   * @param origins each origin that has a message, in the order of their names
   */
  record Genuine(String conversation, String exporter, String digest, Map<String, Part> origins)
      implements AuditReport {
    /** Copies {@code origins}. */
    public Genuine {
      origins = Collections.unmodifiableMap(new TreeMap<>(origins));
    }

    @Override
    public String verdict() {
      return isSealed() ? "sealed" : "unsealed";
    }

    @Override
    public boolean isSealed() {
      return origins.values().stream().allMatch(part -> part.unsealed() + part.branches() == 0);
    }

    /** Returns the number of branches of all origins. */
    public long branches() {
      return origins.values().stream().mapToLong(Part::branches).sum();
    }
  }

  /**
   * What the archive has of one origin.
   *
   * @param erased how many messages of the sequence have no body
   * @param unsealed how many messages are outside the sequence, with only their own signatures
   * @param branches how many seals that count contradict the sequence
   * @param longerBranches how many of those are longer than the sequence. Nothing in the archive
   *     shows whether such a seal differs from the sequence, or goes on where the exporter stopped.
   * @param ignoredBranches how many more would be branches, if their keys were trusted
   * @param sealed what vouches for the sequence; nothing if the origin has only unsealed messages
   */
  record Part(
      long erased,
      long unsealed,
      long branches,
      long longerBranches,
      long ignoredBranches,
      Optional<Voucher> sealed) {
    /** Returns the size of the sequence. */
    public long messages() {
      return sealed.map(voucher -> voucher.seal().size()).orElse(0L);
    }
  }

  /**
   * A seal that counts.
   *
   * @param stamped if its key is trusted only before some time, when an authority saw the seal
   */
  record Voucher(Seal seal, KeyId keyId, Optional<Instant> stamped) {}
}
