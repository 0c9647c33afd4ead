package org.splicesig.splice.internal;

import org.splicesig.spi.CheckedRoot;

/** A root whose signature passed, as the cache counts it. */
final class Checked {
  final CheckedRoot root;

  /** How many cached commitments it authenticates. */
  int users;

  Checked(CheckedRoot root) {
    this.root = root;
  }
}
