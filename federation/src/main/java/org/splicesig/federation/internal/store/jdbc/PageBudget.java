package org.splicesig.federation.internal.store.jdbc;

/** How much more a page may read. The row that uses it up is the page's last. */
final class PageBudget {
  private long messages;
  private long bytes;

  PageBudget(long messages, long bytes) {
    this.messages = messages;
    this.bytes = bytes;
  }

  /** Counts one row, and returns whether there is room for another. */
  boolean take(long rowMessages, long rowBytes) {
    messages -= rowMessages;
    bytes -= rowBytes;
    return hasRoom();
  }

  boolean hasRoom() {
    return messages > 0 && bytes > 0;
  }

  /** Returns how many messages there is still room for. */
  long messages() {
    return messages;
  }
}
