package org.splicesig.federation.trust;

import java.io.IOException;
import java.util.function.UnaryOperator;

/**
 * Where a node keeps its peers and its own public keys. By default that is its store; a gateway has
 * files that its commands change. Safe for any thread. A change is atomic, and durable on return.
 */
public interface TrustStore {
  /** Returns the peers. */
  PeerList peers() throws IOException;

  /** Replaces them with what {@code edit} makes of them, unless that throws. */
  void changePeers(UnaryOperator<PeerList> edit) throws IOException;

  /** Returns the node's keys; none before its first start. */
  KeyRing keys() throws IOException;

  /** Replaces them with what {@code edit} makes of them, unless that throws. */
  void changeKeys(UnaryOperator<KeyRing> edit) throws IOException;
}
