package org.splicesig.gateway.server;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import java.util.Optional;
import org.splicesig.KeyDocument;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.trust.KeyLineage;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;

/**
 * A key document as it came from a peer's URL. <b>Anybody may have written it.</b> A fingerprint
 * vouches for one key in it, and so for what that key has signed: not for the origin's name, the
 * other keys, or any key's status.
 */
public record FetchedKeys(String url, KeyDocument document) {
  /**
   * Returns the peers with the key that has this fingerprint pinned, and with its signed
   * successors.
   *
   * @param origin whose key the operator says that it is. Without one the document's word is taken
   * @param isUpdate whether the operator means to change an origin that is known here. Otherwise a
   *     stranger's join command could name a peer, and be trusted or dialled in its place
   * @throws IllegalArgumentException with the cause, if nothing may be pinned
   */
  public PeerList pin(
      PeerList peers,
      KeyFingerprint fingerprint,
      Optional<String> origin,
      boolean isUpdate,
      List<String> prefixes) {
    String claimed = document.origin();
    KeyDocument.ListedKey listed = find(fingerprint);
    KeyId id = listed.key().id();
    checkArgument(
        origin.map(Contexts::origin).orElse(claimed).equals(claimed),
        "%s says that it is %s, not %s",
        url,
        claimed,
        origin.orElse(""));
    checkArgument(
        listed.status() != KeyDocument.Status.REVOKED,
        "%s says that key %s is revoked; ask for the current key's fingerprint",
        url,
        id);

    PeerList pinned;
    try {
      pinned =
          peers
              .with(new Peer(claimed, url, prefixes, List.of(listed.key())))
              .learn(claimed, document.endorsements(), document.revocations());
    } catch (MalformedException e) {
      throw new IllegalArgumentException("the key document is refused: " + e.reason(), e);
    }
    checkArgument(
        listed.status() == KeyDocument.Status.CURRENT
            || pinned.lineage(pinned.find(claimed).orElseThrow()).standing(id)
                == KeyLineage.Standing.RETIRED,
        "%s says that key %s is retired, and it has endorsed no successor; ask for the current key's fingerprint",
        url,
        id);
    checkArgument(
        (isUpdate && origin.isPresent()) || !isKnown(peers, claimed) || pinned.equals(peers),
        "%s says that it is %s, which is known here; only if the URL and fingerprint came from %s itself, give --origin and --update",
        url,
        claimed,
        claimed);
    return pinned;
  }

  private KeyDocument.ListedKey find(KeyFingerprint fingerprint) {
    return document.keys().stream()
        .filter(listed -> KeyFingerprint.of(listed.key()).equals(fingerprint))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "no key at " + url + " has that fingerprint, so nothing is pinned"));
  }

  private static boolean isKnown(PeerList peers, String origin) {
    return peers.find(origin).isPresent()
        || peers.revoked().stream().anyMatch(it -> it.origin().equals(origin));
  }
}
