package org.splicesig.kafka.internal;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.splicesig.kafka.UnboundRecords;

/**
 * What a verifier asks of a record besides a valid signature.
 *
 * @param context the one to require, or null if the user has said that any will do
 */
public record RecordPolicy(@Nullable String context, UnboundRecords unbound) {
  /** Returns why the record will not do, whoever signed it. */
  public Optional<String> objection(RecordClaim claim) {
    if (context != null && !context.equals(claim.context())) {
      return Optional.of("the context is not '" + context + "'");
    }
    if (claim.bound() || unbound == UnboundRecords.ALL) {
      return Optional.empty();
    }
    if (claim.deletes()) {
      return Optional.of(
          "the tombstone is unbound: its signature does not say which key to delete");
    }
    return unbound == UnboundRecords.NONE
        ? Optional.of("the record is unbound: its signature does not cover its key")
        : Optional.empty();
  }
}
