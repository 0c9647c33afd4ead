package org.splicesig.gateway.internal.directory;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.splicesig.KeyId;

/** {@code keys.json}: oldest first. Which key is current is for {@code signing.pub} to say. */
record KeyHistory(List<OwnKey> keys) {
  KeyHistory {
    keys = List.copyOf(keys);
  }

  Optional<OwnKey> find(KeyId id) {
    return keys.stream().filter(key -> key.publicKey().id().equals(id)).findFirst();
  }

  /** Adds {@code key}, or puts it in the place of the entry with its id. */
  KeyHistory with(OwnKey key) {
    List<OwnKey> all = new ArrayList<>(keys);
    find(key.publicKey().id())
        .ifPresentOrElse(old -> all.set(all.indexOf(old), key), () -> all.add(key));
    return new KeyHistory(all);
  }
}
