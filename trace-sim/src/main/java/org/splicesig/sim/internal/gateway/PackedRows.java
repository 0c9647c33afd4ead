package org.splicesig.sim.internal.gateway;

/** The room that one SQLite table takes, with its rows packed into pages in the order added. */
final class PackedRows {
  private static final int PAGE = 4096;
  private static final int PAGE_HEADER = 8;

  /** A longer row runs on over pages of its own, which leaves next to nothing free. */
  private static final int LONGEST_CELL = PAGE - 35;

  /** A row's pointer, length and row id, and the length of its header. */
  private static final int ROW = 2 + 2 + 3 + 1;

  private long total;
  private long free;

  /** Adds a row whose values have so many bytes. The header has a byte for each column. */
  void add(int columns, long values) {
    long bytes = ROW + columns + values;
    long inPage = bytes <= LONGEST_CELL ? bytes : bytes % (PAGE - 4);
    if (inPage > free) {
      total += free + PAGE_HEADER;
      free = PAGE - PAGE_HEADER;
    }
    free -= inPage;
    total += bytes;
  }

  /** Adds an entry to one of its indexes, which has the row id as a further column. */
  void index(int columns, long values) {
    total += ROW + columns + values;
  }

  long total() {
    return total;
  }
}
