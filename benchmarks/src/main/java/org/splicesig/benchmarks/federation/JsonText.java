package org.splicesig.benchmarks.federation;

import static com.google.common.base.Preconditions.checkState;

import java.util.regex.Pattern;

/**
 * Searches a gateway's answers, which is cheaper than to parse them on the cores that it shares.
 */
final class JsonText {
  private JsonText() {}

  /** Returns the first string that has a member's name, and no escapes. */
  static String first(String json, String member) {
    String opening = '"' + member + "\":\"";
    int at = json.indexOf(opening);
    checkState(at >= 0, "the answer has no %s", member);
    return json.substring(at + opening.length(), json.indexOf('"', at + opening.length()));
  }

  static long count(String json, String text) {
    return Pattern.compile(text, Pattern.LITERAL).matcher(json).results().count();
  }
}
