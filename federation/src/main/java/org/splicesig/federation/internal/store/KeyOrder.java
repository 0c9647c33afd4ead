package org.splicesig.federation.internal.store;

import com.google.common.collect.SetMultimap;
import org.splicesig.KeyId;
import org.splicesig.federation.trust.KeyLineage;

/** What is known of each origin's keys, as far as it decides which seal or signature counts. */
public interface KeyOrder {
  KeyLineage.Standing standing(String origin, KeyId key);

  /** Returns above 0 if {@code one} has taken over from {@code other}, and 0 if nothing says. */
  int compareKeys(String origin, KeyId one, KeyId other);

  /** Returns the keys that are revoked or dropped, by origin. */
  SetMultimap<String, KeyId> voidKeys();

  /** Returns whether what a key has signed is valid. */
  default boolean trusts(String origin, KeyId key) {
    return rank(origin, key) > 1;
  }

  /** Returns whether a key is revoked or dropped. One of an origin that was removed is not. */
  default boolean isVoid(String origin, KeyId key) {
    return rank(origin, key) == 0;
  }

  /** Returns a number that is higher for the key whose signature is the better evidence. */
  default int rank(String origin, KeyId key) {
    return switch (standing(origin, key)) {
      case REVOKED, DROPPED -> 0;
      case UNKNOWN -> 1;
      case RETIRED -> 2;
      case TRUSTED -> 3;
    };
  }
}
