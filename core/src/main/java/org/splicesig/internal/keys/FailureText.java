package org.splicesig.internal.keys;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import java.util.regex.Pattern;

/** Makes what another program or library said fit for a one-line message. */
final class FailureText {
  private static final Pattern BREAKS = Pattern.compile("[\\p{Z}\\p{Cc}\\p{Cf}]+");

  private FailureText() {}

  /** Returns the message of the innermost cause. */
  static String root(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    return oneLine(requireNonNullElse(root.getMessage(), root.toString()));
  }

  /** Returns the text with one space for each run of spaces and control characters. */
  static String oneLine(String text) {
    return BREAKS.matcher(text).replaceAll(" ").strip();
  }
}
