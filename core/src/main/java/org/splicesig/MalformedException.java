package org.splicesig;

/** Input breaks a rule of format 1. The message names the rule, in one line. */
public final class MalformedException extends Exception {
  /** Makes one without a stack trace, since a flood of bad input should cost little. */
  public MalformedException(String reason) {
    super(reason, null, false, false);
  }

  /** Returns the rule that was broken. */
  public String reason() {
    return String.valueOf(getMessage());
  }
}
