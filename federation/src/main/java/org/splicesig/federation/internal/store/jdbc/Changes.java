package org.splicesig.federation.internal.store.jdbc;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** What one write has touched, for those who wait for it. */
final class Changes {
  /** Conversations. */
  final Set<String> news = new HashSet<>();

  // Peers.
  final Set<String> queued = new HashSet<>();
  final Set<String> answered = new HashSet<>();
  final Set<String> toRelay = new HashSet<>();
  final Set<String> wanted = new HashSet<>();

  void tell(Set<String> some, Consumer<Set<String>> listener) {
    if (!some.isEmpty()) {
      listener.accept(some);
    }
  }
}
