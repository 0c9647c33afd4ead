package org.splicesig.gateway.internal.api;

/** How a reply gives signatures. */
enum Format {
  /** Each message has its own. */
  MESSAGES,
  /** Neighbours share a proof, and each root signature is there once. */
  BUNDLES
}
