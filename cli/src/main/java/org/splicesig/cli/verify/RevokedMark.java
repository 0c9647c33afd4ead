package org.splicesig.cli.verify;

import org.splicesig.Verdict;

/**
 * The {@code "revoked":true} that a gateway adds to a message whose key it has stopped trusting.
 * Nobody signs the mark, so it lowers the verdict of its own line, and changes nothing else.
 */
final class RevokedMark {
  private RevokedMark() {}

  static Verdict apply(boolean marked, Verdict verdict) {
    return marked && verdict instanceof Verdict.Valid valid
        ? new Verdict.Revoked(valid.origin(), valid.keyId())
        : verdict;
  }
}
