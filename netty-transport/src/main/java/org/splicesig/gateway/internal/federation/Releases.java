package org.splicesig.gateway.internal.federation;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;

/**
 * Brings back the pieces that were set aside for want of a key, once that key is known or may work
 * again. For one thread at a time, but any may ask {@link #isDue}.
 */
final class Releases {
  private static final long RETRY_NANOS = Duration.ofMinutes(1).toNanos();

  /** Trusted keys that gave no answer, and when the first of them did so. */
  private record Retry(long since, Set<KeyId> keys) {}

  private final Services services;
  private final Map<String, Retry> retries = new ConcurrentHashMap<>();

  /** For each peer, the keys that have become known and may still have pieces set aside. */
  private final Map<String, Deque<KeyId>> due = new ConcurrentHashMap<>();

  Releases(Services services) {
    this.services = services;
  }

  /** Notes the keys that a roster has gained; at the start, with none before it, that is all. */
  void note(@Nullable Roster before, Roster roster) {
    for (String peer : services.database.read(tables -> tables.inbox.peers())) {
      if (roster.peer(peer).isPresent()
          && services.database.read(tables -> tables.inbox.backlog(peer)).setAside() > 0) {
        // A peer that comes back has had all its pieces set aside, whatever their keys.
        Set<Roster.Known> known =
            before == null || before.peer(peer).isEmpty() ? Set.of() : before.known();
        List<KeyId> fresh =
            Sets.difference(roster.known(), known).stream().map(Roster.Known::key).toList();
        if (!fresh.isEmpty()) {
          due.computeIfAbsent(peer, unused -> new ArrayDeque<>()).addAll(fresh);
        }
      }
    }
  }

  /** Has a peer's pieces under a key brought back within a minute. */
  void retryLater(String peer, KeyId key) {
    retries
        .computeIfAbsent(peer, unused -> new Retry(services.nanos.getAsLong(), new HashSet<>()))
        .keys()
        .add(key);
  }

  boolean isDue(String peer) {
    return due.containsKey(peer) || isRetryDue(peer);
  }

  private boolean isRetryDue(String peer) {
    Retry retry = retries.get(peer);
    return retry != null && services.nanos.getAsLong() - retry.since() >= RETRY_NANOS;
  }

  /** Brings back one transaction's worth of a peer's pieces, and returns whether any were due. */
  boolean step(String peer) {
    if (isRetryDue(peer)) {
      Set<KeyId> failed = requireNonNull(retries.remove(peer)).keys();
      due.computeIfAbsent(peer, unused -> new ArrayDeque<>()).addAll(failed);
    }
    Deque<KeyId> keys = due.get(peer);
    if (keys == null) {
      return false;
    }
    Set<String> conversations = new HashSet<>();
    services.database.note(
        tables -> {
          while (conversations.isEmpty() && !keys.isEmpty()) {
            conversations.addAll(tables.inbox.release(peer, keys.element()));
            if (conversations.isEmpty()) {
              keys.remove();
            }
          }
        });
    if (keys.isEmpty()) {
      due.remove(peer);
    }
    services.bell.ring(conversations);
    return true;
  }
}
