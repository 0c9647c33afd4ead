package org.splicesig.splice.internal;

import org.splicesig.internal.value.Anchor;
import org.splicesig.internal.value.Witness;

/** A checkpoint that passed, with one of its messages in case a fork must be shown. */
final class Checked {
  final Anchor anchor;
  final Witness witness;

  /** How many cached commitments it authenticates. */
  int users;

  Checked(Anchor anchor, Witness witness) {
    this.anchor = anchor;
    this.witness = witness;
  }

  long weight() {
    return anchor.rootSignature().length + witness.weight();
  }
}
