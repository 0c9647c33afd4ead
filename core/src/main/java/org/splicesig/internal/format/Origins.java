package org.splicesig.internal.format;

import com.google.common.base.Ascii;

/** The rule for origins. */
public final class Origins {
  /** Does not quote the origin, which is anybody's text. */
  public static final String RULE = "an origin must be 1 to 255 of a-z 0-9 . - _ :";

  private Origins() {}

  /** Returns whether an origin, already folded to lower case, keeps the rule. */
  public static boolean isValid(String origin) {
    if (origin.isEmpty() || origin.length() > Limits.MAX_ORIGIN) {
      return false;
    }
    for (int i = 0; i < origin.length(); i++) {
      char c = origin.charAt(i);
      if (!((c >= 'a' && c <= 'z') || (c >= '0' && c <= ':') || c == '.' || c == '-' || c == '_')) {
        return false;
      }
    }
    return true;
  }

  /** Returns the origin in lower case, or throws {@link IllegalArgumentException}. */
  public static String require(String origin) {
    String folded = Ascii.toLowerCase(origin);
    if (!isValid(folded)) {
      throw new IllegalArgumentException(RULE);
    }
    return folded;
  }
}
