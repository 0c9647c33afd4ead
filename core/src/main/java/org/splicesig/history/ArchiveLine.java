package org.splicesig.history;

import org.jspecify.annotations.Nullable;
import org.splicesig.KeyDocument;
import org.splicesig.SignedMessage;

/** One line of an archive, well-formed and not yet believed. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
sealed interface ArchiveLine {
  record First(String conversation, String exporter) implements ArchiveLine {}

  record Keys(KeyDocument document) implements ArchiveLine {}

  /** The next message of a sequence. */
  record Whole(String origin, byte[] salt, byte[] body) implements ArchiveLine {}

  /** The next message of a sequence, without its body. */
  record Erased(String origin, byte[] leafHash) implements ArchiveLine {}

  /** A seal, or a branch. The timestamp is still in base64: most are never looked at. */
  record Sealing(SignedMessage signed, Seal seal, boolean isBranch, @Nullable String timestamp)
      implements ArchiveLine {}

  /** A message that has only its own signature. */
  record Unsealed(SignedMessage signed) implements ArchiveLine {}

  record Last(SignedMessage signed) implements ArchiveLine {}
}
