package org.splicesig.federation.internal.link;

import org.splicesig.federation.internal.wire.Frame;

/** Hears what links learn that may call for a seal. Its methods may block on the store. */
public interface SealRequests {
  /** A peer would like an origin to seal its news in a conversation. */
  void onRequest(String peer, Frame.Want want);

  /** A peer has named a batch that this store never sent, as if the store had been restored. */
  void onStrangeId();
}
