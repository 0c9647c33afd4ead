package org.splicesig.splice.internal;

import org.splicesig.spi.CheckedRoot;

/** A root whose signature passed, as the cache counts it. */
final class CachedRoot {
  final CheckedRoot root;

  /** How many cached commitments it authenticates. */
  int users;

  CachedRoot(CheckedRoot root) {
    this.root = root;
  }
}
