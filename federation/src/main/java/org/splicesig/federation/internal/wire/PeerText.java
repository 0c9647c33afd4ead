package org.splicesig.federation.internal.wire;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;

/** The other side's words go to the log and to monitors, so they are cut down first. */
public final class PeerText {
  private static final int MAX_LENGTH = 300;

  private PeerText() {}

  /** Returns one short line of printable ASCII. */
  public static String printable(String text) {
    return CharMatcher.inRange(' ', '~')
        .negate()
        .replaceFrom(Ascii.truncate(text, MAX_LENGTH, "..."), '?');
  }
}
