package org.splicesig.history;

import org.splicesig.MessageJson;

/** What the writer keeps to, and the audit refuses to go past. */
final class ArchiveLimits {
  static final int MAX_MESSAGE_BYTES = MessageJson.DEFAULT_MAX_MESSAGE_BYTES;

  /** Room for the longest message in base64, with a signature. */
  static final int MAX_LINE_BYTES = 24 << 20;

  private ArchiveLimits() {}
}
