package org.splicesig.federation.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;

/**
 * The conversations that a reader follows: one, or all whose names start with a prefix.
 *
 * @param hasChanges whether it also has what is erased, and each change to a message at a new place
 */
public record Selection(String name, boolean isPrefix, boolean hasChanges) {
  /** The {@link Cursor#stream} of every list of conversations. */
  public static final int LIST = 1;

  public static Selection of(String conversation) {
    return new Selection(conversation, /* isPrefix= */ false, /* hasChanges= */ false);
  }

  public static Selection under(String prefix) {
    return new Selection(prefix, /* isPrefix= */ true, /* hasChanges= */ false);
  }

  /** Returns the {@link Cursor#stream} of its messages. Users store it, so it must not change. */
  public int stream() {
    int hash = Hashing.murmur3_32_fixed(isPrefix ? 1 : 0).hashString(name, UTF_8).asInt();
    return hash == 0 || hash == LIST ? LIST + 1 : hash;
  }

  public Selection withChanges() {
    return new Selection(name, isPrefix, /* hasChanges= */ true);
  }
}
