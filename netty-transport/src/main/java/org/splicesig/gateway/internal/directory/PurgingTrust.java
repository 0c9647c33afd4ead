package org.splicesig.gateway.internal.directory;

import java.io.IOException;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.splicesig.federation.Peers;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.federation.trust.TrustStore;

/**
 * The directory's peers and keys as a running gateway's node sees them. An origin that is to be
 * purged is no peer until it has been, even if it has been added again meanwhile. So a purge takes
 * all that the origin wrote before, and nothing that it writes after.
 */
public final class PurgingTrust implements TrustStore {
  private final Directory directory;
  private volatile Purges pending;

  public PurgingTrust(Directory directory) throws IOException {
    this.directory = directory;
    pending = directory.purges();
  }

  /** Hands the wishes to the node, and then clears them. After a crash it hands them over again. */
  void purge(Peers peers) throws IOException {
    Purges wished = directory.purges();
    if (wished.origins().isEmpty() && pending.origins().isEmpty()) {
      return;
    }
    pending = wished;
    peers.reload();
    // Another process may have done it meanwhile, and the origin be a peer again.
    Set<String> current =
        peers.list().stream().map(it -> it.peer().origin()).collect(Collectors.toSet());
    wished.origins().stream().filter(origin -> !current.contains(origin)).forEach(peers::purge);
    directory.clearPurges(wished);
    pending = Purges.NONE;
    peers.reload();
  }

  @Override
  public PeerList peers() throws IOException {
    Purges own = pending;
    PeerList all = directory.peers();
    // Any process may be the one that purges, so each goes by what has been asked of them all.
    Purges hidden = directory.isShared() ? directory.purges() : own;
    return new PeerList(
        all.peers().stream().filter(peer -> !hidden.has(peer.origin())).toList(), all.revoked());
  }

  @Override
  public void changePeers(UnaryOperator<PeerList> edit) throws IOException {
    directory.changePeers(edit);
  }

  @Override
  public KeyRing keys() throws IOException {
    return directory.keys();
  }

  @Override
  public void changeKeys(UnaryOperator<KeyRing> edit) throws IOException {
    directory.changeKeys(edit);
  }
}
