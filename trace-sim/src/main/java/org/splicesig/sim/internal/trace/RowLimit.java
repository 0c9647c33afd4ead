package org.splicesig.sim.internal.trace;

import java.io.IOException;
import java.io.Reader;
import org.apache.commons.io.input.ProxyReader;

/** Stops a row that never ends, as after a stray quote, before it fills the heap. */
final class RowLimit extends ProxyReader {
  private static final int MAX_CHARS = 20 << 20;

  private long sinceRow;

  RowLimit(Reader in) {
    super(in);
  }

  void rowEnded() {
    sinceRow = 0;
  }

  @Override
  protected void afterRead(int chars) throws IOException {
    sinceRow += Math.max(0, chars);
    if (sinceRow > MAX_CHARS) {
      throw new IOException("a row has more than " + MAX_CHARS + " characters");
    }
  }
}
