package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.splicesig.federation.model.FederationException;

/** The room in each outbox during one transaction. An empty outbox takes a request of any size. */
final class OutboxQuotas {
  private final OutboxTable outbox;
  private final long quota;
  private final Map<String, Long> used = new HashMap<>();

  OutboxQuotas(OutboxTable outbox, long quota) {
    this.outbox = outbox;
    this.quota = quota;
  }

  /** Charges each peer its bytes, or charges none and returns the refusal. */
  Optional<FederationException> charge(Map<String, Long> bytes) throws SQLException {
    Map<String, Long> after = new HashMap<>();
    for (Map.Entry<String, Long> wanted : bytes.entrySet()) {
      String peer = wanted.getKey();
      Long known = used.get(peer);
      long before = known == null ? outbox.totals(peer).bytes() : known;
      if (before > 0 && before + wanted.getValue() > quota) {
        return Optional.of(
            new FederationException(
                FederationException.Reason.OUTBOX_FULL, "the outbox for " + peer + " is full"));
      }
      after.put(peer, before + wanted.getValue());
    }
    used.putAll(after);
    return Optional.empty();
  }

  /** Drops as many acknowledged batches as it takes to make room for what was charged. */
  void makeRoom() throws SQLException {
    for (String peer : used.keySet()) {
      outbox.trim(peer, quota, Long.MIN_VALUE);
    }
  }
}
